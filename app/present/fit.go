package present

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"sayso/app/fault"
	"sayso/app/notify"
	"sayso/app/paging"
	"sayso/app/wire"
)

// A model reads a result whole, so a caller with a Room gets what fits, and a way to the rest.
const (
	titleRoom       = 600
	metadataRoom    = 2000
	warningsRoom    = 2000
	attachmentsRoom = 4000
	nextRoom        = 750 // next, the cursors and the marks, which are written last
	// peopleRoom holds one response and one pending person, whatever their names.
	peopleRoom = 4000
)

// sizeOf is the length of v as JSON, where a client escapes all that it may.
func sizeOf(v any) int {
	text := wire.Encode(v)
	size := len(text)
	for _, escaped := range []string{"<", ">", "&", "\u2028", "\u2029"} {
		size += (len(`\u0000`) - len(escaped)) * bytes.Count(text, []byte(escaped))
	}
	return size
}

// leading returns as many items as fit, but at least the first.
func leading[T any](items []T, room int) []T {
	for i := range items {
		room -= sizeOf(items[i]) + 1
		if room < 0 {
			return items[:max(1, i)]
		}
	}
	return items
}

func fitOverview(o *wire.Overview) {
	if title, cut := cutText(o.Title, titleRoom); cut {
		o.Title, o.Cut = title, append(o.Cut, partTitle)
	}
	if o.Metadata != nil && sizeOf(o.Metadata) > metadataRoom {
		o.Metadata, o.Cut = nil, append(o.Cut, partMetadata)
	}
}

func fitWarnings(warnings []string) []string {
	for i := range warnings {
		warnings[i] = shorten(warnings[i], warningsRoom/2)
	}
	kept := leading(warnings, warningsRoom)
	if left := len(warnings) - len(kept); left > 0 {
		return append(kept, fmt.Sprintf("And %d more warnings.", left))
	}
	return kept
}

func (pr Presenter) fitStatus(s *wire.Status) {
	if pr.Room == 0 {
		return
	}
	fitOverview(&s.Overview)
	if sizeOf(s.Attachments) > attachmentsRoom {
		s.Attachments, s.Cut = nil, append(s.Cut, partAttachments)
	}
	whole := *s
	silent := slices.SortedFunc(slices.Values(slices.Concat(s.Pending, s.Upcoming)), func(a, b wire.Pending) int { return cmp.Compare(a.Position, b.Position) })
	s.Responses, s.Pending, s.Upcoming, s.Links, s.Summary, s.Receipt, s.Warnings = nil, nil, nil, nil, nil, "", fitWarnings(s.Warnings)
	left := func() int { return pr.Room - nextRoom - sizeOf(s) }

	// What the call asked for comes before the people, who can be paged.
	spare := func() int { return left() - min(peopleRoom, sizeOf(whole.Responses)+sizeOf(silent)) }
	s.Links = leading(whole.Links, spare())
	if len(whole.Receipt) <= max(0, spare()) {
		s.Receipt = whole.Receipt
	} else {
		s.Cut = append(s.Cut, partReceipt)
	}
	summary, cut := cutSummary(whole.Summary, spare())
	s.Summary = summary
	if cut {
		s.Cut = append(s.Cut, partSummary)
	}

	room := left() - sizeOf(leading(silent, left()/5))
	s.Responses = leading(whole.Responses, room)
	if len(s.Responses) == 1 {
		cutResponse(&s.Responses[0], room)
	}
	if n := len(s.Responses); n < len(whole.Responses) {
		s.Cursor, s.More = paging.Shorten(s.Cursor, s.Responses[n-1].Number), true
	}
	listed := leading(silent, left())
	s.Pending, s.Upcoming = whole.Pending, whole.Upcoming
	if len(listed) == len(silent) {
		return
	}
	last := listed[len(listed)-1].Position
	unlisted := func(p wire.Pending) bool { return p.Position > last }
	s.Pending, s.Upcoming = slices.DeleteFunc(s.Pending, unlisted), slices.DeleteFunc(s.Upcoming, unlisted)
	s.PendingCursor = paging.Pending.Cursor(last)
}

func (pr Presenter) fitCreated(out *wire.Created) {
	if pr.Room == 0 {
		return
	}
	links := out.Links
	out.Links, out.Warnings = nil, fitWarnings(out.Warnings)
	out.Links = leading(links, pr.Room-nextRoom-sizeOf(out))
	if len(out.Links) < len(links) {
		out.PendingCursor = paging.Pending.Cursor(out.Links[len(out.Links)-1].Position)
	}
}

func (pr Presenter) fitList(out *wire.List) {
	if pr.Room == 0 {
		return
	}
	all := out.Requests
	for i := range all {
		fitOverview(&all[i])
	}
	out.Requests = leading(all, pr.Room-nextRoom)
	if len(out.Requests) < len(all) {
		out.Cursor, out.More = paging.Requests.Cursor(out.Requests[len(out.Requests)-1].Position), true
	}
}

func (pr Presenter) fitPreview(out *wire.Preview) {
	if pr.Room == 0 {
		return
	}
	outline := out.Outline
	out.Outline, out.Warnings = "", fitWarnings(out.Warnings)
	out.Outline = shorten(outline, pr.Room-sizeOf(out))
}

func (pr Presenter) fitReminded(out *wire.Reminded) {
	if pr.Room == 0 {
		return
	}
	sent, skipped := out.Sent, out.Skipped
	// Those who have responded are the least news.
	slices.SortStableFunc(skipped, func(a, b wire.Skipped) int {
		return rank(a.Reason == notify.SkipResponded) - rank(b.Reason == notify.SkipResponded)
	})
	room := pr.Room - nextRoom
	out.Skipped = leading(skipped, room-sizeOf(leading(sent, room/3)))
	out.Sent = leading(sent, room-sizeOf(out.Skipped))
	out.Unlisted = wire.Unlisted{Sent: len(sent) - len(out.Sent), Skipped: len(skipped) - len(out.Skipped)}
}

func rank(last bool) int {
	if last {
		return 1
	}
	return 0
}

// Problem returns what the caller is told of an error: as many of its faults as fit.
func (pr Presenter) Problem(e *fault.Error) fault.Problem {
	const longest = 1000 // a fault may quote its input
	p := e.Problem()
	if pr.Room == 0 {
		return p
	}
	p.Detail, p.Errors = shorten(p.Detail, 2*longest), nil
	var fields []fault.Field
	for _, f := range e.Fields {
		fields = append(fields, fault.Field{Pointer: shorten(f.Pointer, longest), Detail: shorten(f.Detail, longest)})
	}
	p.Errors = leading(fields, pr.Room-nextRoom-sizeOf(p))
	if len(p.Errors) < len(fields) {
		p.Detail += fmt.Sprintf(" Only the first %d are listed: mend those of their kind too.", len(p.Errors))
	}
	return p
}
