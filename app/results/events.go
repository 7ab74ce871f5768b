package results

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

const defaultEvents = 100

// Events returns a page of a key's events, after waiting for one if the input says so.
func (s *Service) Events(ctx context.Context, p identity.Principal, in wire.EventsInput) (out wire.Events, err error) {
	faults := in.Faults()
	after, limit := paging.Events.Place(&faults, in.Cursor), paging.Limit(&faults, in.Limit, defaultEvents)
	deadline := s.core.Clock.Now().Add(paging.Wait(&faults, in.Wait))
	if err := faults.Err(); err != nil {
		return out, err
	}
	var keySeq int64
	look := func() (left time.Duration, err error) {
		err = identity.Do(ctx, s.core, p, identity.EventsRead, func(act *identity.Act) (err error) {
			keySeq = act.Key.Seq
			out, after, err = s.events(act, after, limit)
			return err
		})
		if err != nil || len(out.Events) > 0 || out.More {
			return 0, err
		}
		return p.Within(s.core.Clock.Until(deadline), s.core.Now()), nil
	}
	if left, err := look(); err != nil || left <= 0 {
		return out, err
	}
	done, err := s.core.BeginWait(keySeq)
	if err != nil {
		return out, err
	}
	defer done()
	err = s.core.Watch(ctx, look, store.EventsTopic(keySeq), store.CredentialsTopic())
	return out, err
}

// events returns a page, and the place that it ends at.
func (s *Service) events(act *identity.Act, after paging.Place, limit int) (out wire.Events, last paging.Place, err error) {
	after, err = after.Within(act.Tx)
	if err != nil {
		return out, after, err
	}
	entries, err := entriesAfter(act.Tx, act.Key.Seq, after.Number, limit+1)
	if err != nil {
		return out, after, err
	}
	last, size := after, 0
	for i, entry := range entries {
		if i == limit || size > paging.MaxBytes {
			out.More = true
			break
		}
		last.Number = entry.Seq
		item, err := s.describeEntry(act, entry)
		if err != nil {
			return out, last, err
		}
		if item == nil {
			continue
		}
		item.ID = entry.ID
		size += len(item.Data.Metadata) + len(item.Data.Receipt)
		if item.Data.Response != nil {
			size += len(item.Data.Response.Data)
		}
		out.Events = append(out.Events, *item)
	}
	last.Branch, err = act.Tx.BranchOfEvent(last.Number)
	out.Cursor = paging.Events.PlaceCursor(last)
	return out, last, err
}

// entry is an event in a key's list, or the tombstone that has taken its place.
type entry struct {
	store.Event
	tombstone *store.Tombstone
}

// entriesAfter returns in order at least limit of those that follow a seq, or all. Only that many are sure to have no gap.
func entriesAfter(tx *store.Tx, keySeq, after int64, limit int) (entries []entry, err error) {
	tombstones, tombstonesErr := tx.Tombstones(keySeq, after, limit)
	for _, t := range tombstones {
		entries = append(entries, entry{store.Event{Seq: t.EventSeq, ID: t.EventID}, &t})
	}
	events, eventsErr := tx.Events(keySeq, after, limit)
	for _, event := range events {
		entries = append(entries, entry{Event: event})
	}
	// Until the sweep comes, both are stored. The tombstone is first, and so is the one that stays.
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.Seq, b.Seq) })
	return slices.CompactFunc(entries, func(a, b entry) bool { return a.Seq == b.Seq }), errors.Join(tombstonesErr, eventsErr)
}

// describeEntry returns nil for an event that counts as deleted.
func (s *Service) describeEntry(act *identity.Act, e entry) (*wire.Event, error) {
	if e.tombstone != nil {
		return new(DescribeTombstone(*e.tombstone)), nil
	}
	r, err := act.Tx.Request(e.RequestSeq)
	if err != nil || !act.Sees(&r) {
		return nil, err
	}
	event, err := DescribeEvent(s.core, act.Tx, &r, e.Event)
	return &event, err
}

// DescribeEvent gives the same body each time, as a request's words are fixed before its first event.
func DescribeEvent(c *core.Core, tx *store.Tx, r *store.Request, e store.Event) (wire.Event, error) {
	heading, err := tx.Heading(r.Seq)
	if err != nil {
		return wire.Event{}, err
	}
	status := wire.RequestStatus(e.Status)
	out := wire.Event{Type: wire.EventType(e.Type), Timestamp: e.At, Data: wire.EventData{
		RequestID: r.ID, Mode: wire.Mode(r.Mode), Title: heading.Title, Status: status, Metadata: wire.Stored(heading.Metadata),
		Verdict: lifecycle.VerdictAt(r, status), Unverified: r.Unverified && status.Final(),
		Counts: wire.Counts{Asked: e.Asked, Answered: e.Answered, Declined: e.Declined, Pending: e.Asked - e.Answered - e.Declined},
	}}
	out.Data.Places = places(r, out.Data.Counts)
	out.Data.Revises = r.Revises
	if r.Superseded && out.Type == wire.EventClosed {
		out.Data.RevisedBy = r.RevisedBy
	}
	out.Data.Stage = e.Stage
	if lifecycle.IsApproval(r) && status.Final() {
		err = addVerdict(c, tx, r, &out)
	}
	if err != nil || e.ResponseNumber == 0 {
		return out, err
	}
	row, err := tx.Response(r.Seq, e.ResponseNumber)
	if err != nil {
		return out, store.IgnoreMissing(err) // its sender may have been erased
	}
	responses, err := withFiles(tx, []store.Response{row})
	out.Data.Response = &responses[0]
	return out, err
}

// addVerdict completes an event of an approval that has ended.
func addVerdict(c *core.Core, tx *store.Tx, row *store.Request, event *wire.Event) error {
	r, err := lifecycle.Load(c, tx, *row)
	if err != nil {
		return err
	}
	event.Data.ChangesRequested = r.ChangesRequested()
	if event.Type != wire.EventSubmitted {
		event.Data.Receipt, err = signReceipt(c, tx, r)
	}
	return err
}
