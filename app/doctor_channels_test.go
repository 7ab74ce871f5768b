package app_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/mail/mailtest"
	"sayso/delivery/mattermost/mattermosttest"
	"sayso/delivery/ntfy/ntfytest"
	"sayso/delivery/slack/slacktest"
	"sayso/delivery/teams/teamstest"
)

func TestDoctorTriesEachChannelWithNoMailServer(t *testing.T) {
	const ava, bo = "ava@acme.example", "bo@acme.example"
	slack, mattermost, teams := slacktest.Start(t, ava, bo), mattermosttest.Start(t, ava), teamstest.Start(t, ava)
	ntfy, bridge := ntfytest.Start(t, ava), bridgetest.Start(t, ava)
	teams.TellOfUnknown()
	env := slices.Concat(slack.Env(), mattermost.Env(), teams.Env(), ntfy.Env(), bridge.Env())
	s := start(t, env...)
	sent := func() int {
		return len(slices.Concat(slack.Messages(), mattermost.Messages(), teams.Messages(), ntfy.Messages(), bridge.Messages()))
	}

	s.shell(env...).doctor(0).has("skip mail").has("ok slack").has("ok mattermost").has("ok teams").has("ok ntfy").has("ok bridge")
	equal(t, sent(), 0)
	s.shell(env...).doctor(0, "--send-to", "Ava@acme.example").has("ok slack", ava).has("ok teams", ava, "run history")
	equal(t, sent(), 5)
	equal(t, bridge.Events()[0].Type, "notice.test")
	s.shell(env...).doctor(0, "--send-to", bo).has("ok slack", bo).has("warn mattermost", bo).has("warn ntfy", "channels.ntfy.topics")
	s.shell(env...).doctor(1, "--send-to", "cy@acme.example").has("fail channels", "nothing reaches cy@acme.example")

	slack.Grant("chat:write")
	ntfy.LetAnyoneRead()
	teams.Fail(http.StatusNotFound)
	f := s.shell(env...).doctor(1, "--send-to", ava).has("fail slack", "users:read").has("warn ntfy", "deny-all").has("ok ntfy", ava).has("fail teams", "channels.teams.url")
	lacks(t, strings.Join(f.lines, ""), teamstest.Signature)
}

func TestDoctorCountsMailAsKnowingEveryAddress(t *testing.T) {
	env := slices.Concat(mailtest.Start(t, mailtest.Options{}).Env(), slacktest.Start(t).Env())
	start(t, env...).shell(env...).doctor(0, "--send-to", "ava@acme.example").has("ok mail", "ava@acme.example").has("warn slack", "nobody")
}
