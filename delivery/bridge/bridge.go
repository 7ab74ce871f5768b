// Package bridge carries notices as signed webhooks to the operator's own program, which passes them on by SMS or to a pager.
package bridge

import (
	"context"
	"net/http"

	"sayso/delivery"
	"sayso/delivery/carrier"
	"sayso/delivery/webhook"
)

// Channel is one bridge.
type Channel struct {
	client      *carrier.Client
	url, secret string
}

// New returns a Channel.
func New(o carrier.Options, url, secret string) *Channel {
	return &Channel{carrier.NewClient(o, "the bridge", "channels.webhook.url"), url, secret}
}

// Limits are those of any webhook's receiver.
func (c *Channel) Limits() delivery.Limits {
	return delivery.Limits{Connections: webhook.PerDestination}
}

// Close drops the connections that are kept for reuse.
func (c *Channel) Close() { c.client.Close() }

// Check tries only the connection.
func (c *Channel) Check(ctx context.Context) error { return c.client.Reach(ctx, c.url) }

// Send gives the notice's ID as the webhook's, and as the handle.
func (c *Channel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	m := webhook.Message{ID: n.ID, Time: n.Time, Body: carrier.JSON(newEvent(n)), Secrets: []string{c.secret}}
	header := http.Header{}
	if err := m.Sign(header); err != nil {
		return delivery.Outcome{Err: err}
	}
	reply, err := c.client.Do(ctx, carrier.Call{Method: http.MethodPost, URL: c.url, Header: header, Body: m.Body, Repeatable: true})
	if err != nil {
		return delivery.Outcome{Err: err}
	}
	unknown := reply.SaysUnknown()
	switch {
	case n.Type == delivery.NoticeEnded && (unknown || reply.OK()):
		return delivery.Outcome{Code: reply.Status}
	case unknown:
		return delivery.Outcome{Code: reply.Status, Unknown: true}
	case reply.OK():
		return delivery.Outcome{Code: reply.Status, Handle: n.ID}
	case reply.Status == http.StatusUnauthorized, reply.Status == http.StatusForbidden:
		return reply.Failed("the bridge answered %d: check that it has the same secret as channels.webhook.secret, and the right time", reply.Status)
	}
	return c.client.Unexpected(reply, n.Time)
}
