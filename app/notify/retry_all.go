package notify

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// retryBatch is how many deliveries one write takes on.
const retryBatch = 100

// RetryAll queues again the deliveries that have failed, and brings forward those that wait for a retry.
// It leaves alone what is queued or delivered.
func (s *Service) RetryAll(ctx context.Context, p identity.Principal, in wire.RetryAllInput) (wire.Retried, error) {
	return s.RetryAllOnce(ctx, p, in, time.Time{})
}

// RetryAllOnce is RetryAll from a page that was drawn at a time. It leaves alone what has been queued again since, even if that has failed once more.
func (s *Service) RetryAllOnce(ctx context.Context, p identity.Principal, in wire.RetryAllInput, since time.Time) (out wire.Retried, err error) {
	if err := p.Permit(identity.DeliveriesRetry); err != nil {
		return out, err
	}
	faults := in.Faults()
	checkKind(&faults, in.Kind)
	if err := faults.Err(); err != nil {
		return out, err
	}
	for before := int64(0); ; {
		jobs, err := s.nextRetryBatch(ctx, p, in, before)
		if err != nil || len(jobs) == 0 {
			return out, err
		}
		before = jobs[len(jobs)-1].Seq
		var batch wire.Retried
		err = identity.DoBatch(ctx, s.core, p, identity.DeliveriesRetry, func(act *identity.Act) (err error) {
			batch, err = requeueAll(act, jobs, since)
			if out.Queued == 0 && batch.Queued > 0 { // one entry, in the first write that changes anything
				act.OnRecord = true
				act.Done(cmp.Or(in.RequestID, string(in.Kind), "all"))
			}
			return err
		})
		if err != nil {
			return out, err
		}
		out.Queued += batch.Queued
		out.PassedOver += batch.PassedOver
	}
}

// nextRetryBatch is read apart from the write, which others wait for.
func (s *Service) nextRetryBatch(ctx context.Context, p identity.Principal, in wire.RetryAllInput, before int64) (jobs []store.Job, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		jobs, err = TroubledJobs(act, in, before, retryBatch)
		return err
	})
	return jobs, err
}

// TroubledJobs returns the newest that RetryAll would take on: those that have failed, for good or so far. before is a seq, or 0.
func TroubledJobs(act *identity.Act, in wire.RetryAllInput, before int64, limit int) ([]store.Job, error) {
	filter := store.JobFilter{Keys: act.Keys, Kind: string(in.Kind), Before: before, Limit: limit}
	if in.RequestID != "" {
		r, err := act.Request(in.RequestID)
		if err != nil {
			return nil, err
		}
		filter.RequestSeq = r.Seq
	}
	return act.Tx.NewestJobs(filter.Troubled())
}

// requeueAll counts neither way a job that the principal cannot see, or that has moved on since it was listed.
func requeueAll(act *identity.Act, jobs []store.Job, since time.Time) (out wire.Retried, err error) {
	for _, listed := range jobs {
		err := requeueIfOfUse(act, listed.Seq, since)
		switch {
		case err == nil:
			out.Queued++
		case fault.Is(err, fault.Conflict):
			out.PassedOver++
		case !errors.Is(err, store.ErrNotFound):
			return out, err
		}
	}
	return out, nil
}

func requeueIfOfUse(act *identity.Act, seq int64, since time.Time) error {
	job, err := act.Tx.Job(seq)
	if err != nil {
		return err
	}
	if state := deliveryState(job); state != wire.DeliveryFailed && state != wire.DeliveryRetrying || sentSince(job, since) {
		return store.ErrNotFound
	}
	if job.RequestSeq == 0 {
		if act.ByKey() { // it was listed as one of the principal's keys, but an agent has no more to do with a deleted request
			return store.ErrNotFound
		}
		return requeue(act, job)
	}
	r, err := requestOf(act, job)
	if err != nil {
		return err
	}
	useless, err := asksInVain(act, &r, job)
	if err != nil {
		return err
	}
	if useless {
		return fault.New(fault.Conflict, "Its recipient can no longer answer.")
	}
	return requeue(act, job)
}

// asksInVain reports whether a job would bring a link or a code to someone who has no more use for it.
func asksInVain(act *identity.Act, r *store.Request, job store.Job) (bool, error) {
	ended := r.Ended != "" || r.Overdue(act.Now)
	if !outbox.IsToRecipient(job) {
		return ended && job.Purpose == outbox.DraftLink, nil
	}
	if ended {
		return true, nil
	}
	p, err := act.Tx.Recipient(job.SubjectSeq)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	return p.Responded, err
}
