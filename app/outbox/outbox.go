// Package outbox queues notices and webhooks as jobs, in the transaction of the change that causes them.
package outbox

import (
	"net/url"
	"strconv"
	"strings"

	"sayso/store"
)

// QueueWebhook queues an event for an address, unless that is empty. A last event does not overtake the responses before it.
func QueueWebhook(tx *store.Tx, address string, event *store.Event, last bool) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return err
	}
	return tx.InsertJob(&store.Job{
		ID: event.ID, Lane: WebhookLane(event.KeySeq, u), Purpose: event.Type, RequestSeq: event.RequestSeq, SubjectSeq: event.Seq,
		CreatedAt: event.At, DueAt: store.AtOnce(), Chain: event.RequestSeq, Follows: last,
	})
}

// WebhookHost returns the host that a webhook's job was queued for.
func WebhookHost(job store.Job) string {
	_, host, _ := strings.Cut(job.Destination, " ")
	return host
}

// WebhookLane returns the lane of a key's webhooks to an address.
// Keys may share a host, and one key's dead path there must not hold up the others.
func WebhookLane(keySeq int64, address *url.URL) store.Lane {
	return store.Lane{Kind: store.JobWebhook, Destination: strconv.FormatInt(keySeq, 10) + " " + address.Host}
}
