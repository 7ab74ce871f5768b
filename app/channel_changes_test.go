package app_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/slack/slacktest"
)

// restartWith serves again with other settings.
func (s *site) restartWith(env ...string) {
	s.t.Helper()
	s.stop()
	s.configure(env...)
	s.serve()
}

func TestNoticesMoveFromAChannelThatIsGoneToOneThatHasCome(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(atAcme("kim"), 451)
	invited := s.create(`{"reminders":["2d"],` + staged("", "kim")[1:])
	held := s.create(`{"title":"a","approval":{},"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	confirmation := decode[wire.Confirmation](s.answer(held.Links[0].URL, `{"decision":"approved"}`).is(202))

	chat := bridgetest.Start(t, atAcme("kim"))
	s.restartWith(chat.Env()...)
	s.pass(time.Minute, invited)
	s.pass(0, held)
	pending := s.status(invited).Pending[0]
	equal(t, reach(pending.EmailStatus, pending.Channels), `off {"bridge":"sent"}`)
	equal(t, len(pending.RemindersDue), 1)
	equal(t, s.status(held).Pending[0].CodeStatus, "sent")
	for _, event := range chat.Events() {
		if event.Data.Code != "" {
			s.enter(held.Links[0].URL, confirmation.ConfirmationID, event.Data.Code).is(201)
		}
	}
	equal(t, s.status(held).Verdict, "approved")

	s.pass(2*day, invited)
	contains(t, s.message(chat.Service, "kim", 3).Text, "still waiting")
}

func TestAChannelThatIsGoneKeepsNobodyWaitingAndRepeatsNothing(t *testing.T) {
	slack := slacktest.Start(t)
	slack.Fail(503)
	s, chat := startWithBridge(t, []string{"kim"}, slices.Concat(slack.Env(), []string{"SAYSO_REMINDERS_MIN_GAP=1s"})...)
	c := s.create(sentForm(`"reminders":["1d"],`, "kim", "lea"))

	s.restartWith(append(chat.Env(), "SAYSO_REMINDERS_MIN_GAP=1s")...)
	s.pass(time.Minute, c)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Pending[0].Channels.List(), status.Pending[1].Channels.List()), "[{bridge sent}] [{bridge unknown}]")
	contains(t, status.Next, "could not be sent")
	s.pass(day, c)
	equal(t, len(chat.Messages()), 2)
	equal(t, len(s.deliveries(c)), 8)
}
