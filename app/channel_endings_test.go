package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/delivery/bridge"
	"sayso/delivery/carrier/carriertest"
	"sayso/delivery/slack/slacktest"
)

// ended waits until someone's nth message has been changed, and returns what it says.
func (s *site) ended(service *carriertest.Service, name string, nth int) string {
	s.t.Helper()
	s.eventually("the message to "+name+" to change", func() bool { return s.message(service, name, nth).Edits > 0 })
	m := s.message(service, name, nth)
	equal(s.t, len(m.Links), 0)
	return m.Text
}

func TestEachMessageSaysHowItsLinkEnded(t *testing.T) {
	s, chat := startWithBridge(t, []string{"kim", "lee", "max", "ana", "bo", "cy"})
	c := s.create(staged(`"policy":"any"`, "kim", "lee", "max", "ana in 2", "bo in 2"))
	s.answer(s.message(chat.Service, "max", 1).Link(), delegateTo(atAcme("cy"))).is(200)
	contains(t, s.ended(chat.Service, "max", 1), "no longer needed")

	s.answer(s.message(chat.Service, "kim", 1).Link(), `{"decision":"approved"}`).is(201)
	contains(t, s.ended(chat.Service, "kim", 1), "response has been sent")
	contains(t, s.ended(chat.Service, "lee", 1), "no longer needed")

	s.message(chat.Service, "ana", 1)
	s.update(c, `{"reissue":[{"recipientId":"`+c.Links[3].RecipientID+`"}]}`).is(200)
	contains(t, s.ended(chat.Service, "ana", 1), "was replaced")

	s.message(chat.Service, "bo", 1)
	s.answer(s.message(chat.Service, "ana", 2).Link(), `{"decision":"approved"}`).is(201)
	settled := s.ended(chat.Service, "bo", 1)
	contains(t, settled, "settled")
	contains(t, settled, "Buy 12 laptops?")
	lacks(t, settled, "pproved")
}

func TestSomeoneWhoHasLeftLearnsNothingNew(t *testing.T) {
	s, chat := startWithBridge(t, []string{"kim", "lee", "max"})
	c := s.create(sentForm("", "kim"))
	reissue := func(more string) string {
		return `"reissue":[{"recipientId":"` + c.Links[0].RecipientID + `"` + more + `}]}`
	}
	s.update(c, `{`+reissue(`,"email":"lee@acme.example"`)).is(200)
	equal(t, s.ended(chat.Service, "kim", 1), "Your response is no longer needed:\nLunch?")

	s.pass(0, c)
	chat.Fail(503)
	s.update(c, `{"title":"A secret",`+reissue(`,"email":"max@acme.example"`)).is(200)
	s.update(c, `{`+reissue("")).is(200)
	s.pass(0, c)
	chat.Fail(0)
	s.pass(time.Minute, c)
	equal(t, s.ended(chat.Service, "lee", 1), "Your response is no longer needed:\nLunch?")
	lacks(t, string(s.message(chat.Service, "lee", 1).Body), "max@")
}

func TestAnInvitationAndItsReminderEndTogetherOnSlack(t *testing.T) {
	slack := slacktest.Start(t, atAcme("kim"))
	s := start(t, slack.Env()...)
	c := s.create(`{"title":"Dates?","sendEmail":true,"expiresIn":"3d","reminders":["1d"],"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	s.pass(day, c)
	s.clock.Advance(2 * day)
	equal(t, s.status(c).Status, wire.StatusExpired)
	contains(t, s.ended(slack.Service, "kim", 1), "has expired")
	s.pass(2*time.Second, c) // Slack's pace
	contains(t, s.ended(slack.Service, "kim", 2), "has expired")
}

func TestAMessageThatWasOnItsWayEndsToo(t *testing.T) {
	for query, want := range map[string]string{"": "was closed", "?erase=true": "no longer available"} {
		s, chat := startWithBridge(t, []string{"kim"})
		release := chat.Hold()
		creating := background(func() wire.Created { return s.create(staged("", "kim")) })
		s.eventually("the attempt", func() bool { return chat.Calls() == 1 })
		s.waiters(1)
		s.clock.Advance(3 * time.Second)
		s.close(creating(), query).is(200)
		release()
		contains(t, s.ended(chat.Service, "kim", 1), want)
	}
}

func TestErasingLeavesNothingInAChatOrHere(t *testing.T) {
	erasures := map[string]func(*site, wire.Created){
		"the request": func(s *site, c wire.Created) { s.close(c, "?erase=true").is(200) },
		"the person": func(s *site, _ wire.Created) {
			must(s.Retention.ErasePerson(s.t.Context(), operator, atAcme("kim")))(s.t)
		},
	}
	for name, erase := range erasures {
		t.Run(name, func(t *testing.T) {
			s, chat := startWithBridge(t, []string{"kim", "lee"})
			c := s.create(sentForm("", "kim", "lee"))
			handle := s.message(chat.Service, "kim", 1).ID
			chat.Fail(503)
			erase(s, c)
			s.eventually("the first attempt", func() bool { return strings.Contains(s.log.String(), "delivery failed") })
			s.stop()
			chat.Fail(0)
			s.clock.Advance(time.Minute)
			s.serve()

			lacks(t, s.ended(chat.Service, "kim", 1), "Lunch")
			events := chat.Events()
			ending := events[slices.IndexFunc(events, func(e bridge.Event) bool { return e.Data.Replaces == handle })].Data
			equal(t, fmt.Sprint(ending.Reason, " ", ending.RecipientID, ending.Email, ending.Title), "deleted "+c.Links[0].RecipientID)
			s.eventually("the message to be forgotten", func() bool {
				s.purge()
				return s.lacksMarker(c.Links[0].RecipientID)
			})
		})
	}
}

func TestAMessageIsForgottenThoughItsChannelIsGone(t *testing.T) {
	s, _ := startWithBridge(t, []string{"kim"})
	c := s.create(sentForm("", "kim"))
	s.stop()
	s.configure()
	s.serve()
	s.close(c, "?erase=true").is(200)
	s.purge()
	equal(t, s.lacksMarker(c.Links[0].RecipientID), false)
	s.clock.Advance(day)
	s.forgets(c.Links[0].RecipientID)
}

func TestAllOfALargeRequestsMessagesEnd(t *testing.T) {
	var names []string
	for i := range 210 { // more than its end queues
		names = append(names, fmt.Sprint("p", i))
	}
	s, chat := startWithBridge(t, names)
	s.close(s.create(sentForm(`"reminders":[],`, names...)), "").is(200)
	s.eventually("every message to end", func() bool {
		return !slices.ContainsFunc(chat.Messages(), func(m carriertest.Message) bool { return m.Edits != 1 })
	})
	equal(t, len(chat.Messages()), len(names))
}
