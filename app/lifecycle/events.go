package lifecycle

import (
	"cmp"
	"time"

	"sayso/app/keyring"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

func eventOf(end wire.RequestStatus) wire.EventType {
	switch end {
	case wire.StatusExpired:
		return wire.EventExpired
	case wire.StatusClosed:
		return wire.EventClosed
	default:
		return wire.EventCompleted
	}
}

// announce records events, with the webhooks and the owner's notice that they cause.
func (r *Request) announce(at time.Time, cause *store.Response, types ...wire.EventType) error {
	event := store.Event{
		KeySeq: r.KeySeq, RequestSeq: r.Seq, At: at, Status: string(StatusOf(&r.Request, at)), Asked: r.Asked, Answered: r.Answered, Declined: r.Declined,
		Stage: r.Stage(),
	}
	if cause != nil {
		event.ResponseNumber = cause.Number
	}
	for _, eventType := range types {
		event.ID, event.Type = keyring.NewOrderedID("evt", at), string(eventType)
		if err := r.tx.InsertEvent(&event); err != nil {
			return err
		}
		if err := outbox.QueueWebhook(r.tx, cmp.Or(r.WebhookURL, r.Key.WebhookURL), &event, eventType != wire.EventSubmitted); err != nil {
			return err
		}
	}
	// One notice, even where a response also ends the request. Whoever closes one knows of it, but a restore is not the owner's doing.
	when := wire.NotifyWhen(r.NotifyEmail)
	ended := r.Ended != ""
	wanted := when == wire.NotifyEach && (ended || cause != nil) || when == wire.NotifyComplete && ended
	if !wanted || r.Key.Owner == "" || event.Type == string(wire.EventClosed) && r.Obstacle != Restored {
		return nil
	}
	site, err := r.tx.Site()
	if err != nil {
		return err
	}
	return outbox.Queue(r.tx, &r.Request, outbox.MailOrElse(site), outbox.OwnerNotice, event.Seq, r.Now)
}
