package notify

import (
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Retry sends a delivery again at once, under the same id and with a new round of retries.
func (s *Service) Retry(ctx context.Context, p identity.Principal, in wire.RetryInput) (wire.Delivery, error) {
	out, _, err := s.RetryOnce(ctx, p, in, time.Time{})
	return out, err
}

// RetryOnce is Retry from a page that was drawn at a time. It reports false, and does nothing, if the delivery has been queued again or delivered since.
func (s *Service) RetryOnce(ctx context.Context, p identity.Principal, in wire.RetryInput, since time.Time) (out wire.Delivery, queued bool, err error) {
	err = identity.Do(ctx, s.core, p, identity.DeliveriesRetry, func(act *identity.Act) error {
		job, err := act.Tx.JobByID(in.ID)
		if err != nil {
			return err
		}
		out, err = describeJob(act, job)
		if err != nil {
			return err
		}
		if sentSince(job, since) {
			return nil
		}
		if err := requeue(act, job); err != nil {
			return err
		}
		out.State, out.NextAttemptAt = wire.DeliveryQueued, time.Time{}
		act.Done(job.ID)
		queued = true
		return nil
	})
	if errors.Is(err, store.ErrNotFound) {
		return out, false, fault.New(fault.NotFound, "There is no such delivery. Use an id from a list of deliveries.")
	}
	return out, queued, err
}

// sentSince reports whether a job has been queued again, or has got through, since a page was drawn. The zero time stands for no page.
func sentSince(job store.Job, drawn time.Time) bool {
	gotThrough := job.State == store.JobDone && job.TriedAt.After(drawn)
	return !drawn.IsZero() && (gotThrough || !job.RequeuedAt.Before(drawn))
}

// requeue returns a Conflict, and changes nothing, if a job cannot be sent again.
func requeue(act *identity.Act, job store.Job) error {
	if err := CheckRetry(job); err != nil {
		return err
	}
	if err := forgiveFailure(act.Tx, job); err != nil {
		return err
	}
	job.Requeue(act.Now)
	return act.Tx.UpdateJob(&job)
}

// CheckRetry returns a Conflict for a job that its state keeps from being retried.
func CheckRetry(job store.Job) error {
	state := deliveryState(job)
	switch {
	case job.Kind == store.JobWebhook || state == wire.DeliveryRetrying:
		return nil
	case job.Purpose == outbox.Ended:
		return fault.New(fault.Conflict, "The update of a chat message can be retried only while it is retrying.")
	case state != wire.DeliveryFailed:
		return fault.New(fault.Conflict, "Only a notice that has failed is sent again. To write to someone once more, remind them.")
	}
	return nil
}
