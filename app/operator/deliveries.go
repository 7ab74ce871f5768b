package operator

import (
	"cmp"
	"context"

	"sayso/app/identity"
	"sayso/app/notify"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Delivery is a webhook or a notice, with what an admin needs to recognise it.
type Delivery struct {
	wire.Delivery
	Title string // of its request
	// To is a recipient or a webhook's host. It is empty for a notice to a key's owner or to an admin.
	To        string
	Retryable bool
}

// Deliveries returns a page of them. The cursor is empty on the last page.
func (s *Service) Deliveries(ctx context.Context, p identity.Principal, in wire.DeliveriesInput) (list []Delivery, cursor string, err error) {
	if err := p.Permit(identity.DeliveriesList); err != nil {
		return nil, "", err
	}
	page, err := s.notify.Deliveries(ctx, p, in)
	if err != nil {
		return nil, "", err
	}
	err = identity.Do(ctx, s.core, p, identity.DeliveriesList, func(act *identity.Act) error {
		for _, d := range page.Deliveries {
			out, err := describeDelivery(act.Tx, d)
			if err == nil {
				list = append(list, out)
			} else if store.IgnoreMissing(err) != nil {
				return err
			}
		}
		return nil
	})
	return list, page.Cursor, err
}

func describeDelivery(tx *store.Tx, d wire.Delivery) (Delivery, error) {
	job, err := tx.JobByID(d.ID)
	if err != nil {
		return Delivery{}, err
	}
	request, err := tx.ListedRequest(job.RequestSeq)
	if err != nil {
		return Delivery{}, err
	}
	out := Delivery{Delivery: d, Title: request.Title, Retryable: notify.CheckRetry(job) == nil && d.State != wire.DeliveryQueued}
	switch {
	case job.Kind == store.JobWebhook:
		out.To = outbox.WebhookHost(job)
	case outbox.IsToRecipient(job):
		p, err := tx.Recipient(job.SubjectSeq)
		out.To = cmp.Or(p.Email, p.Name)
		return out, store.IgnoreMissing(err)
	}
	return out, nil
}

// DeliveryChoices are what a list of deliveries can offer.
type DeliveryChoices struct {
	Kinds []string // that are set up, or have deliveries
	// Troubled says that some delivery of the list's request and kind has failed, for good or so far.
	Troubled bool
}

// DeliveryChoices returns what the list for an input can offer.
func (s *Service) DeliveryChoices(ctx context.Context, p identity.Principal, in wire.DeliveriesInput) (out DeliveryChoices, err error) {
	err = identity.Do(ctx, s.core, p, identity.DeliveriesList, func(act *identity.Act) error {
		troubled, err := notify.TroubledJobs(act, wire.RetryAllInput{RequestID: in.RequestID, Kind: in.Kind}, 0, 1)
		if err != nil {
			return err
		}
		out.Troubled = len(troubled) > 0
		out.Kinds, err = act.Tx.KindsInUse(act.Keys)
		return err
	})
	return out, err
}
