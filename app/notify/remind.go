package notify

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// remindBatch is how many people one write reminds.
const remindBatch = 100

// reminder is one person's, with its job on each channel.
type reminder struct {
	recipientID, name string
	jobIDs            []string
}

// reminding is a call to Remind, under way.
type reminding struct {
	*Service
	out        wire.Reminded
	requestSeq int64
	expiresAt  time.Time
	queued     []reminder
	since      time.Time
}

// Remind sends a reminder to those who are silent and may get one.
func (s *Service) Remind(ctx context.Context, p identity.Principal, in wire.RemindInput) (wire.Reminded, error) {
	return s.RemindOnce(ctx, p, in, time.Time{})
}

// SkipRemindedSince is why RemindOnce passes someone over.
const SkipRemindedSince = "they have just been reminded"

// RemindOnce is Remind from a page that was drawn at a time. Nobody who has been reminded since gets another, whatever reminders.min_gap allows.
func (s *Service) RemindOnce(ctx context.Context, p identity.Principal, in wire.RemindInput, since time.Time) (wire.Reminded, error) {
	call := &reminding{Service: s, since: since, out: wire.Reminded{RequestID: in.RequestID}}
	var chosen []int64
	err := identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		r, err := lifecycle.FindOpen(s.core, act, in.RequestID)
		if err != nil {
			return err
		}
		chosen, err = chooseRecipients(act.Tx, r, in)
		return err
	})
	if err != nil {
		return call.out, err
	}
	for batch := range slices.Chunk(chosen, remindBatch) {
		if err := identity.DoBatch(ctx, s.core, p, identity.RequestsRemind, func(act *identity.Act) error { return call.queue(act, batch) }); err != nil {
			return call.out, err
		}
	}
	if len(call.queued) == 0 {
		return call.out, nil
	}
	awaitRequest(ctx, s.core, call.requestSeq, outbox.Reminder)
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error { return call.sortByOutcome(act.Tx) })
	return call.out, err
}

// chooseRecipients returns the seqs of those whom a reminder is asked for.
func chooseRecipients(tx *store.Tx, r *lifecycle.Request, in wire.RemindInput) (chosen []int64, err error) {
	if r.Open {
		return nil, fault.New(fault.Conflict, "This request has an open link, so there is nobody to remind. Share its url again.")
	}
	seqs, err := tx.RecipientSeqs(r.Seq)
	if err != nil {
		return nil, err
	}
	faults := in.Faults()
	for i, id := range in.RecipientIDs {
		if seqs[id] == 0 {
			faults.Add(fmt.Sprintf("/recipientIds/%d", i), "The request has no such recipient. Use a recipientId from pending in its status.")
		}
		chosen = append(chosen, seqs[id])
	}
	if len(in.RecipientIDs) == 0 {
		chosen = slices.Collect(maps.Values(seqs))
	}
	slices.Sort(chosen)
	return slices.Compact(chosen), faults.Err()
}

// queue reminds some people, or notes why not. One audit entry stands for the whole call.
func (call *reminding) queue(act *identity.Act, seqs []int64) error {
	r, err := lifecycle.FindOpen(call.core, act, call.out.RequestID)
	if err != nil {
		return err
	}
	site, err := act.Tx.Site()
	if err != nil {
		return err
	}
	call.requestSeq, call.expiresAt = r.Seq, r.ExpiresAt
	for _, seq := range seqs {
		if err := call.queueOne(act, site, r, seq); store.IgnoreMissing(err) != nil { // they may have been removed since
			return err
		}
	}
	return nil
}

func (call *reminding) queueOne(act *identity.Act, site store.Site, r *lifecycle.Request, seq int64) error {
	p, err := act.Tx.Recipient(seq)
	if err != nil {
		return err
	}
	waiting, err := waitingFor(act.Tx, seq, outbox.Reminder)
	if err != nil {
		return err
	}
	channels, reason := newReminderRules(call.core, r).channelsFor(site, &p, waiting)
	if call.isRepeat(&p, waiting) {
		channels, reason = nil, SkipRemindedSince
	}
	if len(channels) == 0 {
		call.out.Skipped = append(call.out.Skipped, wire.Skipped{RecipientID: p.ID, Name: p.Name, Reason: reason})
		return nil
	}
	queued := reminder{recipientID: p.ID, name: p.Name}
	for _, channel := range channels {
		job := outbox.Notice(&r.Request, channel, outbox.Reminder, seq, r.Now)
		if err := act.Tx.InsertJob(job); err != nil {
			return err
		}
		queued.jobIDs = append(queued.jobIDs, job.ID)
	}
	if len(call.queued) == 0 {
		act.Done(r.ID)
	}
	call.queued = append(call.queued, queued)
	return nil
}

func (call *reminding) isRepeat(p *store.Recipient, waiting []store.Job) bool {
	if call.since.IsZero() {
		return false
	}
	queuedSince := slices.ContainsFunc(waiting, func(job store.Job) bool { return !job.CreatedAt.Before(call.since) })
	return queuedSince || !lifecycle.RemindedAt(p).Before(call.since)
}

// sortByOutcome lists as sent those whose reminder has gone or will on some channel, and the others as skipped.
func (call *reminding) sortByOutcome(tx *store.Tx) error {
	for _, queued := range call.queued {
		sent, reason := wire.Mailed{RecipientID: queued.recipientID, Name: queued.name, EmailStatus: wire.EmailOff}, ""
		for _, id := range queued.jobIDs {
			job, err := tx.JobByID(id)
			if store.IgnoreMissing(err) != nil {
				return err
			}
			if job.State == store.JobWaiting && !job.DueAt.Before(call.expiresAt) {
				reason = "the request expires before their reminder can be sent"
				continue
			}
			reason = cmp.Or(reason, job.Detail)
			limited := job.Attempts == 0 && job.DueAt.After(job.CreatedAt)
			sent.Set(wire.DeliveryKind(job.Kind), statusAfter(job, limited))
		}
		if best := sent.Best(); best == wire.EmailSent || best.OnItsWay() {
			call.out.Sent = append(call.out.Sent, sent)
		} else {
			call.out.Skipped = append(call.out.Skipped, wire.Skipped{RecipientID: sent.RecipientID, Name: sent.Name, Reason: cmp.Or(reason, skipDeleted)})
		}
	}
	return nil
}
