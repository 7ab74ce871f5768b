package slack

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"sayso/delivery"
	"sayso/delivery/webhook"
)

// errorName is what Slack's errors look like. Anything else is not repeated, since it might be personal.
var errorName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z_]{1,60}$`) })

// refusal reads an answer whose ok is false.
func (c *Channel) refusal(a answer, now time.Time) delivery.Outcome {
	switch a.Error {
	case "ratelimited", "rate_limited":
		return c.client.Limited(a.reply, webhook.RetryAfter(a.reply.Header, now))
	case "not_authed", "invalid_auth", "token_revoked", "token_expired", "account_inactive", "not_allowed_token_type":
		return a.reply.Failed("Slack refused the token (%s): put the bot's token in channels.slack.token", a.Error)
	case "missing_scope", "no_permission":
		return a.reply.Failed("Slack answered %s: channels.slack.token needs the scopes %s", a.Error, strings.Join(scopes, ", "))
	case "messages_tab_disabled":
		return a.reply.Failed("Slack answered %s: turn on the Messages tab, under App Home, for the app of channels.slack.token", a.Error)
	case "invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long", "no_text", "cant_update_message", "cant_delete_message", "is_inactive":
		return a.reply.Refused("Slack refused the message (%s)", a.Error)
	}
	if !errorName().MatchString(a.Error) {
		return c.client.Unexpected(a.reply, now)
	}
	return a.reply.Failed("Slack answered %s", a.Error)
}
