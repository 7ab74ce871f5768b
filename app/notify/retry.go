package notify

import (
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// Retry sends a delivery again at once, under the same id and with a new round of retries.
func (s *Service) Retry(ctx context.Context, p identity.Principal, in wire.RetryInput) (out wire.Delivery, err error) {
	err = identity.Do(ctx, s.core, p, identity.DeliveriesRetry, func(act *identity.Act) error {
		job, err := act.Tx.JobByID(in.ID)
		if err != nil {
			return err
		}
		out, err = describeJob(act, job)
		if err != nil {
			return err
		}
		if !Retryable(out) {
			return fault.New(fault.Conflict, "Only a mail that has failed is sent again. To write to someone once more, remind them.")
		}
		if err := forgiveFailure(act.Tx, job); err != nil {
			return err
		}
		job.Requeue(act.Now)
		out.State, out.NextAttemptAt = wire.DeliveryQueued, time.Time{}
		act.Done(job.ID)
		return act.Tx.UpdateJob(&job)
	})
	if errors.Is(err, store.ErrNotFound) {
		return out, fault.New(fault.NotFound, "There is no such delivery. Use an id from a list of deliveries.")
	}
	return out, err
}

// Retryable reports whether Retry takes a delivery.
func Retryable(d wire.Delivery) bool {
	return d.Kind == store.JobWebhook || d.State == wire.DeliveryFailed || d.State == wire.DeliveryRetrying
}
