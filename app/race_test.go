package app_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/app/wire"
)

const rounds = 20

func TestThirtyAnswersForFivePlaces(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":5}}`)
	counts := together(30, func(int) reply { return s.answer(c.URL, hello) })
	equal(t, fmt.Sprint(counts), "map[201:5 410:25]")
	status := s.status(c)
	equal(t, fmt.Sprint(status.Status, len(status.Responses)), "complete5")
	s.visit(c.URL).is(410).says("full")
}

// race answers a new request while something else happens to it.
func (s *site) race(body string, other func(wire.Created) reply) (answered, against reply, after wire.Status) {
	c := s.create(body)
	together(2, func(i int) reply {
		if i == 0 {
			answered = s.answer(c.Links[0].URL, hello)
			return answered
		}
		against = other(c)
		return against
	})
	return answered, against, s.status(c)
}

func TestAnswerAgainstClose(t *testing.T) {
	s := start(t)
	for range rounds {
		answered, closed, after := s.race(`{"title":"a"}`, func(c wire.Created) reply { return s.close(c, "") })
		equal(t, fmt.Sprint(after.Status, len(after.Responses)), map[int]string{201: "complete1", 410: "closed0"}[answered.status])
		equal(t, decode[wire.Status](closed).Status, after.Status)
	}
}

func TestAnswerAgainstExpiry(t *testing.T) {
	s := start(t)
	for range rounds {
		answered, seen, after := s.race(`{"title":"a","expiresIn":1}`, func(c wire.Created) reply {
			s.clock.Advance(time.Second)
			return s.api("GET", "/v1/requests/"+c.RequestID+"/status", "")
		})
		equal(t, fmt.Sprint(after.Status, len(after.Responses)), map[int]string{201: "complete1", 410: "expired0"}[answered.status])
		equal(t, decode[wire.Status](seen).Status, after.Status)
	}
}

func TestAnswerAgainstUpdate(t *testing.T) {
	s := start(t)
	for range rounds {
		answered, updated, after := s.race(threePeople, func(c wire.Created) reply {
			return s.update(c, `{"schema":{"properties":{"answer":{"type":"integer"}}}}`)
		})
		if answered.status == 201 {
			equal(t, fmt.Sprint(updated.status, len(after.Responses)), "409 1")
		} else {
			equal(t, fmt.Sprint(updated.status, len(after.Responses)), "200 0")
		}
	}
}

func TestADoubleClickSendsOnce(t *testing.T) {
	s := start(t)
	named, open := s.create(`{"title":"a"}`), s.create(`{"title":"a","audience":{"kind":"open"}}`)
	lastPlace := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":1}}`)
	for link, c := range map[string]wire.Created{named.Links[0].URL: named, open.URL: open, lastPlace.URL: lastPlace} {
		form := s.visit(link).page().Fill("Your answer", "once").Submit()
		statuses := together(4, func(int) reply { return s.post(link, form) })
		equal(t, statuses[200]+statuses[303], 4)
		s.follow(link, form).is(200).says("Thank you", "once")
		equal(t, len(s.status(c).Responses), 1)
	}
}

func TestTwoDifferentAnswersToOneLink(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	counts := together(8, func(i int) reply { return s.answer(c.Links[0].URL, fmt.Sprintf(`{"data":{"answer":"%d"}}`, i)) })
	equal(t, fmt.Sprint(counts, s.status(c).Counts), "map[201:1 409:7] {3 1 0 2}")
}
