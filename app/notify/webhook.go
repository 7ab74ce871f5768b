package notify

import (
	"cmp"
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/delivery/webhook"
	"sayso/store"
)

const skipDeleted = "it has been deleted"

func (s *Sender) post(ctx context.Context, job store.Job) delivery.Outcome {
	var message webhook.Message
	var skip string
	err := s.Core.Read(ctx, func(tx *store.Tx) (err error) {
		message, skip, err = s.webhookOf(tx, job)
		return err
	})
	switch {
	case errors.Is(err, store.ErrNotFound):
		return delivery.Outcome{Skip: skipDeleted}
	case err != nil:
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	case skip != "":
		return delivery.Outcome{Skip: skip}
	}
	return s.Webhooks.Send(ctx, message)
}

// webhookOf builds a job's webhook with the URL and the secrets that hold now, or says why it is not to be sent after all.
func (s *Sender) webhookOf(tx *store.Tx, job store.Job) (message webhook.Message, skip string, err error) {
	r, err := tx.Request(job.RequestSeq)
	if err != nil {
		return message, "", err
	}
	key, keyErr := tx.Key(r.KeySeq)
	event, eventErr := tx.Event(job.SubjectSeq)
	address, now := cmp.Or(r.WebhookURL, key.WebhookURL), s.Core.Now()
	switch err := errors.Join(keyErr, eventErr); {
	case err != nil:
		return message, "", err
	case r.Gone(now):
		return message, skipDeleted, nil
	case address == "":
		return message, "the key no longer has a webhook URL", nil
	case key.Revoked() && event.Type != string(wire.EventClosed) && event.Type != string(wire.EventExpired):
		return message, "the key has been revoked, so it gets no more answers", nil
	}
	secrets := []string{s.Core.Keyring.WebhookSecret(key.ID, key.Rotations)}
	if now.Before(key.OverlapEnds) {
		secrets = append(secrets, s.Core.Keyring.WebhookSecret(key.ID, key.RotationsBefore))
	}
	body, err := results.DescribeEvent(s.Core, tx, &r, event)
	return webhook.Message{URL: address, ID: job.ID, Time: now, Body: wire.Encode(body), Secrets: secrets}, "", err
}
