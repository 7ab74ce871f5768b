package notify

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/outbox"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

const defaultDeliveries = 100

func deliveryState(job store.Job) wire.DeliveryState {
	switch {
	case job.State == store.JobDone:
		return wire.DeliveryDelivered
	case job.State == store.JobFailed:
		return wire.DeliveryFailed
	case job.State == store.JobSkipped:
		return wire.DeliverySkipped
	case job.Attempts > 0:
		return wire.DeliveryRetrying
	}
	return wire.DeliveryQueued
}

// WebhookState returns the worst state among a request's webhooks, or nil before any was tried.
func WebhookState(tx *store.Tx, requestSeq int64) (*wire.Webhook, error) {
	for _, state := range []string{store.JobFailed, store.JobWaiting, store.JobDone} {
		if job, err := tx.TriedWebhook(requestSeq, state); !errors.Is(err, store.ErrNotFound) {
			return &wire.Webhook{State: deliveryState(job), LastError: job.Detail}, err
		}
	}
	return nil, nil
}

// Deliveries returns a page of webhooks and notices, with what came of each attempt.
func (s *Service) Deliveries(ctx context.Context, p identity.Principal, in wire.DeliveriesInput) (out wire.Deliveries, err error) {
	faults := in.Faults()
	limit := paging.Limit(&faults, in.Limit, defaultDeliveries)
	filter := readFilter(&faults, in)
	filter.Limit = limit + 1
	if err := faults.Err(); err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error {
		filter.Keys = act.Keys
		if in.RequestID != "" || act.ByKey() {
			r, err := act.Request(in.RequestID)
			if err != nil {
				return err
			}
			filter.RequestSeq = r.Seq
		}
		jobs, err := act.Tx.NewestJobs(filter)
		jobs, out.Cursor, out.More = paging.Cut(paging.Deliveries, jobs, limit, func(j store.Job) int64 { return j.Seq })
		for _, job := range jobs {
			if delivery, err := describeJob(act, job); err == nil {
				out.Deliveries = append(out.Deliveries, delivery)
			} else if !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
		return err
	})
	return out, err
}

func readFilter(faults *fault.List, in wire.DeliveriesInput) store.JobFilter {
	filter := store.JobFilter{Kind: string(in.Kind), Before: paging.Deliveries.Position(faults, in.Cursor)}
	checkKind(faults, in.Kind)
	switch in.State {
	case "":
	case wire.DeliveryQueued:
		filter.States, filter.Untried = []string{store.JobWaiting}, true
	case wire.DeliveryRetrying:
		filter.States, filter.Tried = []string{store.JobWaiting}, true
	case wire.DeliveryDelivered:
		filter.States = []string{store.JobDone}
	case wire.DeliveryFailed:
		filter.States = []string{store.JobFailed}
	case wire.DeliverySkipped:
		filter.States = []string{store.JobSkipped}
	default:
		faults.Add("/state", "Use one of queued, retrying, delivered, failed, skipped.")
	}
	return filter
}

func checkKind(faults *fault.List, kind wire.DeliveryKind) {
	if kind != "" && !slices.Contains(store.JobKinds(), string(kind)) {
		faults.Add("/kind", "Use one of %s.", strings.Join(store.JobKinds(), ", "))
	}
}

// requestOf returns ErrNotFound for a job that the principal may not see.
func requestOf(act *identity.Act, job store.Job) (store.Request, error) {
	r, err := act.Tx.Request(job.RequestSeq)
	if err != nil {
		return r, err
	}
	// An agent is told neither of a report nor that someone has saved a draft.
	notForAgents := job.Purpose == outbox.AbuseReport || job.Purpose == outbox.DraftLink
	if !act.Sees(&r) || notForAgents && act.ByKey() {
		return r, store.ErrNotFound
	}
	return r, nil
}

// describeJob returns ErrNotFound for a job that the principal may not see.
func describeJob(act *identity.Act, job store.Job) (out wire.Delivery, err error) {
	r, err := requestOf(act, job)
	if err != nil {
		return out, err
	}
	out = wire.Delivery{
		ID: job.ID, RequestID: r.ID, Kind: wire.DeliveryKind(job.Kind), Type: wire.DeliveryType(job.Purpose),
		State: deliveryState(job), Detail: job.Detail, CreatedAt: job.CreatedAt,
	}
	if job.State == store.JobWaiting && job.DueAt.After(job.CreatedAt) {
		out.NextAttemptAt = job.DueAt
	}
	if outbox.IsToRecipient(job) {
		p, err := act.Tx.Recipient(job.SubjectSeq)
		if store.IgnoreMissing(err) != nil {
			return out, err
		}
		out.RecipientID = p.ID
	}
	attempts, err := act.Tx.Attempts(job.Seq)
	for _, a := range attempts {
		outcome := wire.DeliveryDelivered
		if a.Error != "" {
			outcome = wire.DeliveryFailed
		}
		out.Attempts = append(out.Attempts, wire.Attempt{At: a.At, Outcome: outcome, Status: a.Code, Error: a.Error})
	}
	return out, err
}
