package web

import (
	"slices"

	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/jsontree"
	"sayso/store"
)

// changesSince compares what the link's approval says with what an earlier version of it did.
func (v *visit) changesSince(was store.Content) render.Changes {
	t, now := v.locale.T, v.link.Content
	changes := render.Changes{
		Attachments: v.attachmentChanges(lifecycle.AttachmentsOnRecord(was), lifecycle.AttachmentsOnRecord(now)),
		Questions:   !sameJSON(was.Schema, now.Schema) || !sameJSON(was.Sections, now.Sections),
	}
	changes.AddText(t("approval.update.title"), was.Title, now.Title)
	changes.AddText(t("page.from"), was.Requester, now.Requester)
	changes.AddText(t("approval.update.description"), was.Description, now.Description)
	changes.AddText(t("approval.update.reason"), was.Reason, now.Reason)
	changes.AddValue(t("revision.details"), jsontree.Stored(was.Details), jsontree.Stored(now.Details))
	return changes
}

func sameJSON(a, b string) bool { return jsontree.Stored(a).Equal(jsontree.Stored(b)) }

// attachmentChanges words what became of each attachment that is not as it was.
func (v *visit) attachmentChanges(before, after []wire.ReceiptAttachment) (changes []render.AttachmentChange) {
	gone := slices.Clone(before)
	var come []wire.ReceiptAttachment
	for _, a := range after {
		if i := slices.Index(gone, a); i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		} else {
			come = append(come, a)
		}
	}
	for _, a := range come {
		change := render.AttachmentChange{Name: a.Name, What: v.locale.T("revision.file.added")}
		if i := slices.IndexFunc(gone, func(g wire.ReceiptAttachment) bool { return g.Name == a.Name }); i >= 0 {
			gone, change.What = slices.Delete(gone, i, i+1), v.locale.T("revision.file.replaced")
		}
		changes = append(changes, change)
	}
	for _, a := range gone {
		changes = append(changes, render.AttachmentChange{Name: a.Name, What: v.locale.T("revision.file.removed")})
	}
	return changes
}
