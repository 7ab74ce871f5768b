package web

import (
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render"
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
		v.w.Header().Set("Link", "<"+v.origin()+v.linkPath(onward.Token)+`>; rel="successor-version"`)
	}
}

// history returns what a revised approval shows of the requests before it, or nil.
func (v *visit) history() *render.History {
	l, h := v.link, v.link.History
	if h == nil {
		return nil
	}
	out := &render.History{Since: v.moment(h.MadeAt), Decided: h.Decided, Changes: v.changesSince(h.Version)}
	out.Changes.AddValue(v.locale.T("revision.values"), lifecycle.Prefill(h.Version, h.Prefill), l.Prefill())
	for _, d := range h.Comments {
		out.Comments = append(out.Comments, v.earlierDecision(d))
	}
	return out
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
