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
	// Keys may share a host, and one key's dead path there must not hold up the others.
	lane := store.Lane{Kind: store.JobWebhook, Destination: strconv.FormatInt(event.KeySeq, 10) + " " + u.Host}
	return tx.InsertJob(&store.Job{
		ID: event.ID, Lane: lane, Purpose: event.Type, RequestSeq: event.RequestSeq, SubjectSeq: event.Seq,
		CreatedAt: event.At, DueAt: store.AtOnce(), Chain: event.RequestSeq, Follows: last,
	})
}

// WebhookHost returns the host that a webhook's job was queued for.
func WebhookHost(job store.Job) string {
	_, host, _ := strings.Cut(job.Destination, " ")
	return host
}
