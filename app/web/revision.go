package web

import (
	"slices"

	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/jsontree"
)

// leadOn makes the end page of a link tell that its holder is asked again, if they are.
func (v *visit) leadOn(page *render.EndPage) {
	onward := v.link.Onward
	if onward == nil {
		return
	}
	text := "end.revised.elsewhere"
	if onward.Token != "" {
		text = "end.revised.text"
		page.Link, page.LinkFor = v.linkPath(onward.Token), page.T("end.revised.open")
	}
	page.Tone, page.Headline, page.Text = render.Over, page.T("end.revised"), page.T(text, "Requester", render.Isolate(page.Requester))
}

// announceSuccessor is leadOn for a custom interface, in a header that both a page and a problem can have (RFC 5829).
func (v *visit) announceSuccessor() {
	if onward := v.link.Onward; onward != nil && onward.Token != "" {
		v.w.Header().Set("Link", "<"+v.BaseURL.Scheme+"://"+v.BaseURL.Host+v.linkPath(onward.Token)+`>; rel="successor-version"`)
	}
}

// history returns what a revised approval shows of the requests before it, or nil.
func (v *visit) history() *render.History {
	l, h := v.link, v.link.History
	if h == nil {
		return nil
	}
	was, now := h.Version, l.Content
	out := &render.History{
		Since: v.moment(h.MadeAt), Decided: h.Decided, QuestionsChanged: !sameJSON(was.Schema, now.Schema) || !sameJSON(was.Sections, now.Sections),
		Attachments: v.attachmentChanges(lifecycle.AttachmentsOnRecord(was), lifecycle.AttachmentsOnRecord(now)),
	}
	text := jsontree.NewString
	for _, part := range []render.RevisedPart{
		{Label: v.locale.T("approval.update.title"), Before: text(was.Title), After: text(now.Title)},
		{Label: v.locale.T("page.from"), Before: text(was.Requester), After: text(now.Requester)},
		{Label: v.locale.T("approval.update.description"), Before: text(was.Description), After: text(now.Description)},
		{Label: v.locale.T("approval.update.reason"), Before: text(was.Reason), After: text(now.Reason)},
		{Label: v.locale.T("revision.details"), Before: jsontree.Stored(was.Details), After: jsontree.Stored(now.Details)},
		{Label: v.locale.T("revision.values"), Before: lifecycle.Prefill(was, h.Prefill), After: l.Prefill()},
	} {
		if !part.Before.Equal(part.After) {
			out.Parts = append(out.Parts, part)
		}
	}
	for _, d := range h.Comments {
		out.Comments = append(out.Comments, v.earlierDecision(d))
	}
	return out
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

// describeRevision adds to a link's JSON what its page shows of the requests before it.
func (v *visit) describeRevision(page *wire.Page) {
	if c := v.link.Correction; c != nil {
		page.Correction, page.Editable = true, c.Editable
	}
	h := v.link.History
	if h == nil {
		return
	}
	was := h.Version
	page.EarlierComments = h.Comments
	page.Earlier = &wire.EarlierVersion{
		CreatedAt: h.MadeAt, Decided: h.Decided, Title: was.Title, Requester: was.Requester, Description: was.Description, Reason: was.Reason,
		Details: wire.Stored(was.Details), Prefill: lifecycle.Prefill(was, h.Prefill).JSON(), Attachments: lifecycle.AttachmentsOnRecord(was),
	}
}
