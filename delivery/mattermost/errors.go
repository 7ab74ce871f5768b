package mattermost

import (
	"errors"
	"net/http"
	"regexp"
	"sync"
	"time"

	"sayso/delivery"
	"sayso/delivery/carrier"
)

// The ids of the server's errors. A status alone would not do: a wrong URL gives a 404 too.
const (
	noSuchUser      = "user.missing_account.const" // the end of it, which is the same in all versions
	noSuchPost      = "app.post.get.app_error"
	noSuchPath      = "api.context.404.app_error"
	badParameter    = "api.context.invalid_url_param.app_error"
	notPermitted    = "api.context.permissions.app_error"
	hiddenAddresses = "api.user.get_user_by_email.permissions.app_error"
	tooLateToEdit   = "api.post.update_post.permissions_time_limit.app_error"
	tooLong         = "model.post.is_valid.message_length.app_error"
)

var errHiddenAddresses = errors.New("the bot of channels.mattermost.token may not see addresses: turn on Show Email Address in Mattermost's System Console, or make the bot a system admin")

// errorID is what the ids look like. Anything else is not repeated, since it might be personal.
var errorID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(api|app|model|store)\.[a-z0-9_.]{1,100}$`) })

func (c *Channel) refusal(reply carrier.Reply, id string, now time.Time) delivery.Outcome {
	switch {
	case reply.Status == http.StatusUnauthorized:
		return reply.Failed("Mattermost refused the token: put an active bot's token in channels.mattermost.token")
	case reply.Status == http.StatusTooManyRequests, id == noSuchPath, !errorID().MatchString(id):
		return c.client.Unexpected(reply, now)
	case id == hiddenAddresses:
		return reply.Failed("%w", errHiddenAddresses)
	case id == tooLong:
		return reply.Refused("Mattermost refused the message as too long")
	case reply.Status == http.StatusForbidden:
		return reply.Failed("Mattermost answered %s: the bot of channels.mattermost.token must be allowed to see people, send them direct messages and edit its own", id)
	}
	return reply.Failed("Mattermost answered %d, %s", reply.Status, id)
}
