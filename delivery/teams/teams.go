// Package teams carries notices to a Workflows flow, which posts each as a card in its person's chat with the flow bot.
package teams

import (
	"context"
	"net/http"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// PerMinute is the flow bot's 25 posts in five minutes. Past them a flow still accepts a request, and then fails unseen.
const PerMinute = 5

// Channel is one flow.
type Channel struct {
	client *carrier.Client
	url    string
}

// New returns a Channel.
func New(o carrier.Options, url string) *Channel {
	return &Channel{carrier.NewClient(o, "the Teams flow", "channels.teams.url"), url}
}

// Limits say how much the service takes.
func (c *Channel) Limits() delivery.Limits {
	return delivery.Limits{Connections: 2, PerMinute: PerMinute}
}

// Close drops the connections that are kept for reuse.
func (c *Channel) Close() { c.client.Close() }

// Check tries only the connection, since any request would run the flow.
func (c *Channel) Check(ctx context.Context) error { return c.client.Reach(ctx, c.url) }

// Send gives no handle, since a flow answers before it has posted.
func (c *Channel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	if n.Type == delivery.NoticeEnded {
		return delivery.Outcome{Skip: "a card in Teams cannot be changed"}
	}
	reply, err := c.client.Do(ctx, carrier.Call{Method: http.MethodPost, URL: c.url, Body: carrier.JSON(newRequest(n))})
	switch {
	case err != nil:
		return delivery.Outcome{Err: err}
	case reply.SaysUnknown():
		return delivery.Outcome{Code: reply.Status, Unknown: true}
	case reply.OK():
		return delivery.Outcome{Code: reply.Status}
	}
	switch reply.Status {
	case http.StatusUnauthorized, http.StatusForbidden:
		return reply.Failed("the Teams flow answered %d: let anyone trigger it, and put its whole address, with sig, in channels.teams.url", reply.Status)
	case http.StatusBadRequest, http.StatusNotFound, http.StatusGone:
		return reply.Failed("the Teams flow answered %d: check that it is turned on, and that channels.teams.url is its present address", reply.Status)
	case http.StatusRequestEntityTooLarge:
		return reply.Refused("the Teams flow refused the message as too large")
	}
	return c.client.Unexpected(reply, n.Time)
}
