package notify

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"sayso/app/fault"
	"sayso/app/outbox"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/delivery/webhook"
	"sayso/store"
)

const skipDeleted = "it has been deleted"

// outgoingWebhook is a job's message with the lane that it belongs in, or why it is not to be sent after all.
type outgoingWebhook struct {
	message webhook.Message
	lane    store.Lane
	skip    string
}

func (s *Sender) post(ctx context.Context, job store.Job) delivery.Outcome {
	outcome := s.tryPost(ctx, job)
	if outcome.Record == nil {
		outcome.Record = forgetAddress
	}
	return outcome
}

// forgetAddress deletes the webhook URL of a deleted request, in the write that ends the last job that needs it.
func forgetAddress(tx *store.Tx, job store.Job) error {
	if job.RequestSeq != 0 || job.State == store.JobWaiting {
		return nil
	}
	return tx.DropTombstoneURL(job.SubjectSeq)
}

func (s *Sender) tryPost(ctx context.Context, job store.Job) delivery.Outcome {
	var post outgoingWebhook
	err := s.Core.Read(ctx, func(tx *store.Tx) (err error) {
		post, err = s.webhookOf(tx, job)
		return err
	})
	switch {
	case errors.Is(err, store.ErrNotFound):
		return delivery.Outcome{Skip: skipDeleted}
	case err != nil:
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	case post.skip != "":
		return delivery.Outcome{Skip: post.skip}
	case post.lane != job.Lane: // the key's URL has changed, so it takes its turn at the new host
		move := func(tx *store.Tx, job store.Job) error { return tx.MoveJob(job.Seq, post.lane.Destination) }
		return delivery.Outcome{Postpone: job.DueAt, Record: move}
	}
	return s.Webhooks.Send(ctx, post.message)
}

// webhookOf builds a job's webhook with the URL and the secrets that hold now.
func (s *Sender) webhookOf(tx *store.Tx, job store.Job) (post outgoingWebhook, err error) {
	subject, err := s.subjectOf(tx, job)
	if err != nil {
		return post, err
	}
	key, err := tx.Key(subject.keySeq)
	address, now := cmp.Or(subject.ownURL, key.WebhookURL), s.Core.Now()
	switch {
	case err != nil:
		return post, err
	case address == "":
		return outgoingWebhook{skip: "the key no longer has a webhook URL"}, nil
	case key.Revoked() && subject.body.Type != wire.EventClosed && subject.body.Type != wire.EventExpired:
		return outgoingWebhook{skip: "the key has been revoked, so it gets no more answers"}, nil
	}
	target, err := url.Parse(address)
	if err != nil {
		return post, errors.New("the stored webhook URL cannot be read") // err would quote it
	}
	secrets := []string{s.Core.Keyring.WebhookSecret(key.ID, key.Rotations)}
	if now.Before(key.OverlapEnds) {
		secrets = append(secrets, s.Core.Keyring.WebhookSecret(key.ID, key.RotationsBefore))
	}
	message := webhook.Message{URL: address, ID: job.ID, Time: now, Body: wire.Encode(subject.body), Secrets: secrets}
	return outgoingWebhook{message: message, lane: outbox.WebhookLane(key.Seq, target)}, nil
}

// webhookSubject is an event, with its key and its request's own webhook URL.
type webhookSubject struct {
	body   wire.Event
	keySeq int64
	ownURL string
}

// subjectOf returns store.ErrNotFound for an event that has been deleted and has left no tombstone.
func (s *Sender) subjectOf(tx *store.Tx, job store.Job) (webhookSubject, error) {
	r, err := tx.Request(job.RequestSeq)
	if errors.Is(err, store.ErrNotFound) || err == nil && r.Gone(s.Core.Now()) {
		t, err := tx.Tombstone(job.SubjectSeq)
		return webhookSubject{results.DescribeTombstone(t), t.KeySeq, t.WebhookURL}, err
	}
	if err != nil {
		return webhookSubject{}, err
	}
	event, err := tx.Event(job.SubjectSeq)
	if err != nil {
		return webhookSubject{}, err
	}
	body, err := results.DescribeEvent(s.Core, tx, &r, event)
	return webhookSubject{body, r.KeySeq, r.WebhookURL}, err
}
