// Package mattermost carries notices as a bot's direct messages.
package mattermost

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// PerMinute fits a server whose rate limit is on, at its default of 10 calls a second. A message takes three.
const PerMinute = 200

// Channel is a bot on one server.
type Channel struct {
	client     *carrier.Client
	url, token string
	bot        atomic.Pointer[user] // nil until the first message
}

// New returns a Channel.
func New(o carrier.Options, serverURL, token string) *Channel {
	return &Channel{client: carrier.NewClient(o, "Mattermost", "channels.mattermost.url"), url: serverURL + "/api/v4/", token: token}
}

// Limits say how much the service takes.
func (c *Channel) Limits() delivery.Limits {
	return delivery.Limits{Connections: 4, PerMinute: PerMinute}
}

// Close drops the connections that are kept for reuse.
func (c *Channel) Close() { c.client.Close() }

// created is what is read of a channel or a post.
type created struct {
	ID string `json:"id"`
}

type user struct {
	ID       string `json:"id"`
	Email    string `json:"email"`
	DeleteAt int64  `json:"delete_at"`
	IsBot    bool   `json:"is_bot"`
}

// post has no unsafe_links among its props, since with it the apps show Sayso's own link as dead text.
// The server fetches no preview all the same: it does that only for a bare URL.
type post struct {
	ChannelID string `json:"channel_id,omitempty"`
	Message   string `json:"message"`
	// PendingID makes the server answer a repeat with the first post, for 30 seconds.
	PendingID string `json:"pending_post_id,omitempty"`
}

// Send looks the person up each time, since an address can pass to another account.
func (c *Channel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	if n.Type == delivery.NoticeEnded {
		return c.update(ctx, n)
	}
	person, outcome := c.lookUp(ctx, n.Address, n.Time)
	if outcome.Err != nil || outcome.Unknown {
		return outcome
	}
	bot, outcome := c.self(ctx, n.Time)
	if outcome.Err != nil {
		return outcome
	}
	var channel, posted created
	_, outcome = c.call(ctx, request{http.MethodPost, "channels/direct", []string{bot.ID, person.ID}, &channel}, n.Time)
	if outcome.Err != nil {
		return outcome
	}
	_, outcome = c.call(ctx, request{http.MethodPost, "posts", post{channel.ID, markdown(n), bot.ID + ":" + n.ID}, &posted}, n.Time)
	outcome.Handle = posted.ID
	return outcome
}

func (c *Channel) lookUp(ctx context.Context, address string, now time.Time) (person user, outcome delivery.Outcome) {
	fault, outcome := c.call(ctx, request{http.MethodGet, "users/email/" + url.PathEscape(address), nil, &person}, now)
	switch {
	case strings.HasSuffix(fault, noSuchUser), fault == badParameter:
		return user{}, delivery.Outcome{Code: outcome.Code, Unknown: true}
	case outcome.Err != nil:
		return user{}, outcome
	case person.Email == "":
		return user{}, delivery.Outcome{Code: outcome.Code, Err: errHiddenAddresses}
	}
	// A database's collation can take two addresses for the same, such as rene@ and rené@.
	outcome.Unknown = person.DeleteAt != 0 || person.IsBot || strings.ToLower(person.Email) != strings.ToLower(address) //nolint:staticcheck // as wire.ParseAddress folds it
	return person, outcome
}

func (c *Channel) self(ctx context.Context, now time.Time) (user, delivery.Outcome) {
	if known := c.bot.Load(); known != nil {
		return *known, delivery.Outcome{}
	}
	var bot user
	_, outcome := c.call(ctx, request{http.MethodGet, "users/me", nil, &bot}, now)
	if outcome.Err == nil {
		c.bot.Store(&bot)
	}
	return bot, outcome
}

func (c *Channel) update(ctx context.Context, n delivery.Notice) delivery.Outcome {
	path := "posts/" + url.PathEscape(n.Replaces)
	fault, outcome := c.call(ctx, request{http.MethodPut, path + "/patch", post{Message: markdown(n)}, &created{}}, n.Time)
	switch fault {
	case tooLateToEdit:
		fault, outcome = c.call(ctx, request{method: http.MethodDelete, path: path}, n.Time)
	case notPermitted: // which it also says of a post that is gone
		fault, _ = c.call(ctx, request{http.MethodGet, path, nil, &created{}}, n.Time)
	}
	if fault == noSuchPost {
		return delivery.Outcome{Code: outcome.Code}
	}
	return outcome
}

// Check tries the token, and whether it may find people by their address.
func (c *Channel) Check(ctx context.Context) error {
	bot, outcome := c.self(ctx, time.Time{})
	if outcome.Err == nil {
		_, outcome = c.lookUp(ctx, "nobody@sayso.invalid", time.Time{})
	}
	if outcome.Err == nil && !bot.IsBot {
		return carrier.Caution("channels.mattermost.token is not a bot's, so whoever signs in to its account can read every link")
	}
	return outcome.Err
}

// request is a call of the API. A reply that is decoded into its result must have an id.
type request struct {
	method, path string
	body, result any
}

// call returns the id of the server's error, if that is about the request. When its database fails,
// the server answers 500 with the same id as for a user or a post that is not there.
func (c *Channel) call(ctx context.Context, r request, now time.Time) (fault string, outcome delivery.Outcome) {
	call := carrier.Call{Method: r.method, URL: c.url + r.path, Token: c.token, Repeatable: true}
	if r.body != nil {
		call.Body = carrier.JSON(r.body)
	}
	reply, err := c.client.Do(ctx, call)
	if err != nil {
		return "", delivery.Outcome{Err: err}
	}
	var answer created // an error has an id too
	reply.Decode(&answer)
	switch {
	case reply.Status >= http.StatusInternalServerError:
		return "", c.refusal(reply, answer.ID, now)
	case !reply.OK():
		return answer.ID, c.refusal(reply, answer.ID, now)
	case r.result != nil && (answer.ID == "" || !reply.Decode(r.result)):
		return "", c.client.Unexpected(reply, now)
	}
	return "", delivery.Outcome{Code: reply.Status}
}
