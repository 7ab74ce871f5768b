package slack

import (
	"encoding/json"
	"html"
	"strings"
	"testing"

	"sayso/delivery/carrier"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/slack/slacktest"
)

func start(t *testing.T, token string) (*slacktest.Server, *Channel) {
	server := slacktest.Start(t, carriertest.Kim)
	return server, New(carrier.Options{}, server.URL, token)
}

func TestNobodyReadsABotsOrALeaversMessages(t *testing.T) {
	server, channel := start(t, slacktest.Token)
	for _, p := range []slacktest.Person{{Address: "gone@acme.example", Deactivated: true}, {Address: "bot@acme.example", Bot: true}} {
		server.Add(p)
		n := carriertest.Invitation()
		n.Address = p.Address
		if o := channel.Send(t.Context(), n); !o.Unknown || o.Err != nil || len(server.Messages()) > 0 {
			t.Errorf("%+v: got %+v", p, o)
		}
	}
}

func TestSlacksErrorsAreToldApart(t *testing.T) {
	server, channel := start(t, slacktest.Token)
	for _, c := range []struct {
		name, says   string
		final, pause bool
	}{
		{name: "token_revoked", says: "channels.slack.token"},
		{name: "missing_scope", says: "users:read.email"},
		{name: "messages_tab_disabled", says: "App Home"},
		{name: "internal_error", says: "internal_error"},
		{name: "channel_not_found", says: "channel_not_found"},
		{name: carriertest.Kim, says: "not as its API does"},
		{name: "rate_limited", says: "rate limit", pause: true},
		{name: "msg_blocks_too_long", says: "refused the message", final: true},
	} {
		server.Refuse("chat.postMessage", c.name)
		o := channel.Send(t.Context(), carriertest.Invitation())
		if o.Err == nil || !strings.Contains(o.Err.Error(), c.says) || o.Final != c.final || (o.Pause > 0) != c.pause || o.Unknown || o.Handle != "" {
			t.Errorf("%s: got %+v", c.name, o)
		}
	}
}

func TestAMessageThatIsTooOldToEditIsDeleted(t *testing.T) {
	server, channel := start(t, slacktest.Token)
	ending := carriertest.Ending(channel.Send(t.Context(), carriertest.Invitation()).Handle)
	server.Refuse("chat.update", "edit_window_closed")
	for range 2 { // the second time it is gone already
		if o := channel.Send(t.Context(), ending); o.Err != nil || !server.Messages()[0].Deleted {
			t.Errorf("got %+v", o)
		}
	}
}

func TestCheckNamesWhatIsWrongWithTheToken(t *testing.T) {
	for token, says := range map[string]string{"xoxb-wrong": "invalid_auth", slacktest.PersonToken: "a person's token", slacktest.Token: "lacks users:read.email:"} {
		server, channel := start(t, token)
		server.Grant("chat:write", "users:read")
		if err := channel.Check(t.Context()); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", token, err)
		}
	}
}

func TestAPostAsksForNoMarkupOrPreview(t *testing.T) {
	var fields map[string]any
	err := json.Unmarshal(carrier.JSON(newPost("U0", carriertest.Invitation())), &fields)
	if err != nil || fields["mrkdwn"] != false || fields["unfurl_links"] != false || fields["unfurl_media"] != false || fields["parse"] != "none" ||
		fields["text"] != "Night shift asks for your approval.\nRestart the database\nAnswer by: 4 March, 03:30 UTC\nThis link is only for you." {
		t.Errorf("got %v, %v", fields, err)
	}
}

func FuzzTheNotificationsText(f *testing.F) {
	for _, seed := range carriertest.Tricks() {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		text := newPost("U0", carriertest.Saying(words)).Text
		if strings.ContainsAny(text, "<>") || strings.Contains(text, "://") || len(text) > maxText || escaper.Replace(html.UnescapeString(text)) != text {
			t.Errorf("%q became %q", words, text)
		}
	})
}
