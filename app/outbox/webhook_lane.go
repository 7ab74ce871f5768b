package outbox

import (
	"net/url"
	"strconv"

	"sayso/store"
)

// WebhookLane returns the lane of a key's webhooks to an address.
// Keys may share a host, and one key's dead path there must not hold up the others.
func WebhookLane(keySeq int64, address *url.URL) store.Lane {
	return store.Lane{Kind: store.JobWebhook, Destination: strconv.FormatInt(keySeq, 10) + " " + address.Host}
}
