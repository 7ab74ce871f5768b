package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/slack/slacktest"
)

const fiveMinutesOfKim = `{"title":"Now?","expiresIn":"5m","approval":{},` + toKim + `}`

func TestNoKeyStarvesAnotherAndNoFormAnApproval(t *testing.T) {
	s, _ := startWithMail(t, limitsOn)
	var last wire.Created
	for range 31 {
		last = s.create(`{"title":"a","reminders":[],` + toKim + `}`)
	}
	equal(t, last.Links[0].Email, "limit")
	other := s.as(s.newKey("other", wire.KeyInput{}))
	equal(t, other.create(fiveMinutesOfKim).Links[0].Email, "sent")
	equal(t, other.create(`{"title":"a",` + toKim + `}`).Links[0].Email, "sent")
	equal(t, s.create(fiveMinutesOfKim).Links[0].Email, "sent")
}

func TestANoticeThatCannotGoInTimeIsToldAtOnce(t *testing.T) {
	s, server := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_ADDRESS=1/2m")
	var made []wire.Created
	var told []string
	for range 4 {
		c := s.create(fiveMinutesOfKim)
		made, told = append(made, c), append(told, fmt.Sprint(c.Links[0].Email, " ", c.Links[0].TooLate))
	}
	equal(t, strings.Join(told, ", "), "sent false, limit false, limit false, limit true")
	late := made[3]
	equal(t, late.Links[0].SendAt.Sub(s.clock.Now()).Round(time.Second), 6*time.Minute)
	contains(t, late.Warnings[0], "expires before")
	contains(t, late.Next, "tooLate")
	contains(t, s.status(late).Next, "tooLate")

	extended := decode[wire.Status](s.update(late, `{"expiresIn":"10m"}`).is(200))
	equal(t, extended.Pending[0].TooLate, false)
	for _, c := range made[1:] {
		s.pass(2*time.Minute+time.Second, c)
		equal(t, s.status(c).Pending[0].EmailStatus, "sent")
	}
	equal(t, len(server.To(kim)), 4)
}

func TestAPauseThatOutlastsARequestIsToldAtOnce(t *testing.T) {
	slack := slacktest.Start(t, kim)
	s := start(t, slack.Env()...)
	slack.RateLimit(30 * time.Minute)
	for range 2 { // the first meets the pause, and the second is never tried
		c := s.create(fiveMinutesOfKim)
		equal(t, c.Links[0].SendAt.Sub(s.clock.Now()), 30*time.Minute)
		contains(t, c.Next, "tooLate")
		contains(t, s.status(c).Next, "tooLate")
	}
	contains(t, s.status(s.create(`{"title":"a",`+toKim+`}`)).Next, "no fault of their addresses")

	s.stop()
	slack.RateLimit(0)
	s.serve()
	equal(t, s.create(fiveMinutesOfKim).Links[0].Channels.Slack, "sent")
}

func TestAReminderThatCannotGoInTimeIsNotListedAsSent(t *testing.T) {
	s, _ := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_ADDRESS=1/1h")
	s.create(sentForm("", "kim"))
	reminded := s.remind(s.create(`{"title":"a","expiresIn":"10m","audience":{"recipients":[{"email":"kim@acme.example"}]}}`), "")
	equal(t, len(reminded.Sent), 0)
	contains(t, reminded.Skipped[0].Reason, "expires before")
}

func TestAGateDeniesACallThatItCannotAskAboutInTime(t *testing.T) {
	g := startGate(t, "approvers: [kim@example.com], expires_in: 10m", limitsOn, "SAYSO_LIMITS_MAILS_PER_ADDRESS=1/1h")
	g.call(wire.GatePending, "refund", `{"amount":1}`)
	contains(t, g.tryCall("refund", `{"amount":2}`).body, "would expire before it could be sent")
}

func TestALargeRequestSaysHowLongItTakesAndLetsASmallOnePass(t *testing.T) {
	s, server := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_KEY=2/2m")
	var names []string
	for i := range 42 {
		names = append(names, fmt.Sprint("p", i))
	}
	large := s.create(sentForm(`"expiresIn":"2h",`, names...))
	contains(t, large.Warnings[0], "40 more invitations by mail will take about 42m")
	small := s.create(sentForm("", "kim"))
	s.pass(time.Minute+time.Second, large)
	s.pass(time.Minute, small)
	s.pass(time.Minute, small)
	for minute := 0; slices.ContainsFunc(s.status(large).Pending, func(p wire.Pending) bool { return p.EmailStatus != "sent" }); minute++ {
		if minute == 5 {
			equal(t, len(server.To(atAcme("kim"))), 1)
		}
		equal(t, minute < 45, true)
		s.pass(time.Minute, large)
	}
}

func TestAnEndedRequestHasNoNoticeOnItsWay(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 451)
	c := s.create(`{"title":"a",` + toKim + `}`)
	contains(t, s.status(c).Next, "no fault of their addresses")
	equal(t, decode[wire.Status](s.close(c, "").is(200)).Pending[0].EmailStatus, "off")
}
