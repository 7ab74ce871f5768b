// Package slack carries notices as a bot's direct messages.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

const defaultURL = "https://slack.com/api"

var scopes = []string{"chat:write", "users:read", "users:read.email"}

// PerMinute is that of tier 3, which the look-up and an update are in.
const PerMinute = 50

// Channel is a bot in one workspace.
type Channel struct {
	client     *carrier.Client
	url, token string
}

// New returns a Channel. An empty apiURL is Slack's own.
func New(o carrier.Options, apiURL, token string) *Channel {
	return &Channel{carrier.NewClient(o, "Slack", "channels.slack.url"), cmp.Or(apiURL, defaultURL), token}
}

// Limits say how much the service takes.
func (c *Channel) Limits() delivery.Limits {
	return delivery.Limits{Connections: 4, PerMinute: PerMinute}
}

// Close drops the connections that are kept for reuse.
func (c *Channel) Close() { c.client.Close() }

// Send looks the person up each time, since an address can pass to another account.
func (c *Channel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	if n.Type == delivery.NoticeEnded {
		return c.update(ctx, n)
	}
	user, outcome := c.lookUp(ctx, n)
	if user == "" {
		return outcome
	}
	posted, outcome := c.call(ctx, "chat.postMessage", carrier.Call{Body: carrier.JSON(newPost(user, n))}, n.Time)
	var message struct{ Channel, TS string }
	if outcome.Err == nil && posted.reply.Decode(&message) {
		outcome.Handle = message.Channel + " " + message.TS
	}
	return outcome
}

// lookUp returns the person's ID, or else the outcome of the attempt.
func (c *Channel) lookUp(ctx context.Context, n delivery.Notice) (string, delivery.Outcome) {
	found, outcome := c.call(ctx, "users.lookupByEmail", form(url.Values{"email": {n.Address}}), n.Time)
	var account struct {
		User struct {
			ID      string `json:"id"`
			Deleted bool   `json:"deleted"`
			IsBot   bool   `json:"is_bot"`
		} `json:"user"`
	}
	found.reply.Decode(&account)
	switch user := account.User; {
	case found.Error == "users_not_found", user.Deleted, user.IsBot:
		return "", delivery.Outcome{Code: outcome.Code, Unknown: true}
	case outcome.Err != nil:
		return "", outcome
	case user.ID == "":
		return "", c.client.Unexpected(found.reply, n.Time)
	}
	return account.User.ID, outcome
}

func (c *Channel) update(ctx context.Context, n delivery.Notice) delivery.Outcome {
	channel, ts, _ := strings.Cut(n.Replaces, " ")
	updated, outcome := c.call(ctx, "chat.update", carrier.Call{Body: carrier.JSON(newUpdate(channel, ts, n)), Repeatable: true}, n.Time)
	if updated.Error == "edit_window_closed" {
		deletion := url.Values{"channel": {channel}, "ts": {ts}}
		updated, outcome = c.call(ctx, "chat.delete", form(deletion), n.Time)
	}
	if updated.Error == "message_not_found" || updated.Error == "channel_not_found" {
		return delivery.Outcome{Code: outcome.Code}
	}
	return outcome
}

// Check tries the token, and reads its scopes from the reply's header.
func (c *Channel) Check(ctx context.Context) error {
	tested, outcome := c.call(ctx, "auth.test", form(nil), time.Time{})
	if outcome.Err != nil {
		return outcome.Err
	}
	var owner struct {
		BotID string `json:"bot_id"`
	}
	if !tested.reply.Decode(&owner) || owner.BotID == "" {
		return errors.New("channels.slack.token is a person's token, so they could read every link: use the bot's, which begins with xoxb-")
	}
	granted := strings.Split(strings.ReplaceAll(tested.reply.Header.Get("X-Oauth-Scopes"), " ", ""), ",")
	missing := slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return slices.Contains(granted, scope) })
	if len(missing) > 0 {
		return fmt.Errorf("channels.slack.token lacks %s: add that to the bot's scopes, and install the app again", strings.Join(missing, " and "))
	}
	return nil
}

// answer is what every method says of how it went.
type answer struct {
	OK    bool   `json:"ok"`
	Error string `json:"error"`

	reply carrier.Reply
}

// form is a call that may be repeated. Its arguments are in the body, which a proxy does not log.
func form(values url.Values) carrier.Call {
	return carrier.Call{Header: http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, Body: []byte(values.Encode()), Repeatable: true}
}

func (c *Channel) call(ctx context.Context, method string, call carrier.Call, now time.Time) (answer, delivery.Outcome) {
	call.Method, call.URL, call.Token = http.MethodPost, c.url+"/"+method, c.token
	reply, err := c.client.Do(ctx, call)
	if err != nil {
		return answer{}, delivery.Outcome{Err: err}
	}
	a := answer{reply: reply}
	if !reply.OK() || !reply.Decode(&a) {
		return answer{}, c.client.Unexpected(reply, now)
	}
	if !a.OK {
		return a, c.refusal(a, now)
	}
	return a, delivery.Outcome{Code: reply.Status}
}
