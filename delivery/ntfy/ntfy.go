// Package ntfy carries notices as push notifications, to a topic for each person.
package ntfy

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// The server's own codes for its errors.
const (
	codeTopicNotAllowed = 40010
	codeNoSuchPath      = 40401
	codeTooManyRequests = 42901
	codeDailyQuota      = 42908
	codeTooManyLogins   = 42909
)

const (
	// refill is how often a server allows one more request, by default. It sends no Retry-After.
	refill     = 5 * time.Second
	quotaPause = 15 * time.Minute
	// checkedTopics keeps a check from using up the requests that messages need.
	checkedTopics = 10
)

// PerMinute is the burst that a server allows by default. Its 429 sets the pace after that.
const PerMinute = 60

// Channel is one server.
type Channel struct {
	client     *carrier.Client
	url, token string
	topics     map[string]string
}

// New returns a Channel. topics are by address, in lower case.
func New(o carrier.Options, serverURL, token string, topics map[string]string) *Channel {
	return &Channel{carrier.NewClient(o, "ntfy", "channels.ntfy.url"), serverURL, token, topics}
}

// Limits say how much the service takes.
func (c *Channel) Limits() delivery.Limits {
	return delivery.Limits{Connections: 4, PerMinute: PerMinute}
}

// Close drops the connections that are kept for reuse.
func (c *Channel) Close() { c.client.Close() }

// Send deletes a notification that has ended. An update would ring again on an app that knows no sequences.
func (c *Channel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	if n.Type == delivery.NoticeEnded {
		return c.call(ctx, carrier.Call{Method: http.MethodDelete, URL: c.url + "/" + n.Replaces}, n.Time)
	}
	topic, known := c.topics[strings.ToLower(n.Address)]
	if !known {
		return delivery.Outcome{Unknown: true}
	}
	m := newMessage(topic, n)
	outcome := c.call(ctx, carrier.Call{Method: http.MethodPost, URL: c.url + "/", Body: carrier.JSON(m)}, n.Time)
	if outcome.Err == nil {
		outcome.Handle = topic + "/" + m.SequenceID
	}
	return outcome
}

// answer has a field of each kind of reply: a message or its deletion, an account, and an error.
type answer struct {
	Event    string `json:"event"`
	Username string `json:"username"`
	Code     int    `json:"code"`
}

func (c *Channel) call(ctx context.Context, call carrier.Call, now time.Time) delivery.Outcome {
	call.Token, call.Repeatable = c.token, true
	reply, err := c.client.Do(ctx, call)
	if err != nil {
		return delivery.Outcome{Err: err}
	}
	var a answer
	reply.Decode(&a)
	switch {
	case reply.OK() && a.Event+a.Username != "":
		return delivery.Outcome{Code: reply.Status}
	case reply.Status == http.StatusUnauthorized, a.Code == codeTooManyLogins:
		return reply.Failed("ntfy refused the token: check channels.ntfy.token")
	case reply.Status == http.StatusForbidden:
		return reply.Failed("ntfy answered 403: the user of channels.ntfy.token needs write access to each of channels.ntfy.topics")
	case a.Code == codeTopicNotAllowed:
		return reply.Failed("ntfy keeps this person's topic for itself: give them another in channels.ntfy.topics")
	case a.Code == codeNoSuchPath && call.Method == http.MethodDelete:
		return reply.Failed("ntfy cannot delete a notification: channels.ntfy.url must be a server of version 2.16 or later")
	case a.Code == codeTooManyRequests:
		return c.client.Limited(reply, refill)
	case a.Code == codeDailyQuota:
		return c.client.Limited(reply, quotaPause)
	case reply.Status == http.StatusRequestEntityTooLarge:
		return reply.Refused("ntfy refused the message as too large")
	}
	return c.client.Unexpected(reply, now)
}

// Check tries the token, and whether the first topics can be read without one.
func (c *Channel) Check(ctx context.Context) error {
	outcome := c.call(ctx, carrier.Call{Method: http.MethodGet, URL: c.url + "/v1/account"}, time.Time{})
	if outcome.Err != nil {
		return outcome.Err
	}
	addresses := slices.Sorted(maps.Keys(c.topics))
	for _, address := range addresses[:min(len(addresses), checkedTopics)] {
		reply, err := c.client.Do(ctx, carrier.Call{Method: http.MethodGet, URL: c.url + "/" + c.topics[address] + "/auth"})
		if err != nil {
			return err
		}
		if reply.OK() {
			return carrier.Caution(fmt.Sprintf("anyone who knows the topic of %s can read it, and so answer in their name: set ntfy's auth-default-access to deny-all", address))
		}
	}
	return nil
}
