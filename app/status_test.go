package app_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const threePeople = `{"title":"a","audience":{"recipients":[{"name":"A"},{"name":"B"},{"name":"C"}]}}`

func TestCursorGivesOnlyLaterResponses(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open"}}`)
	for i := range 5 {
		s.answer(c.URL, fmt.Sprintf(`{"data":{"answer":"%d"}}`, i)).is(201)
	}
	first := s.status(c, "limit=3")
	equal(t, fmt.Sprint(len(first.Responses), first.More, first.Counts), "3 true {1000 5 0 995}")
	rest := s.status(c, "cursor="+first.Cursor)
	equal(t, fmt.Sprint(string(rest.Responses[0].Data), len(rest.Responses), rest.More), `{"answer":"3"}2 false`)
	none := s.status(c, "cursor="+rest.Cursor)
	equal(t, fmt.Sprint(len(none.Responses), none.Cursor), fmt.Sprint(0, rest.Cursor))

	other := s.create(`{"title":"b"}`)
	s.api("GET", "/v1/requests/"+other.RequestID+"/status?cursor="+rest.Cursor, "").fails(fault.InvalidRequest, "/cursor")
	s.api("GET", "/v1/requests/"+c.RequestID+"/status?wait=soon&until=never", "").fails(fault.InvalidRequest, "/wait", "/until")
}

func TestWaitReturnsAtTheNextResponse(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	before := s.status(c).Cursor
	s.answer(c.Links[0].URL, hello).is(201)
	equal(t, len(s.status(c, "wait=50", "cursor="+before).Responses), 1)

	next := background(func() wire.Status { return s.status(c, "wait=50") })
	end := background(func() wire.Status { return s.status(c, "wait=50", "until=end", "cursor="+before) })
	s.waiters(2)
	s.answer(c.Links[1].URL, `{"decision":"declined","comment":"Away"}`).is(201)
	status := next()
	equal(t, fmt.Sprint(status.Status, len(status.Responses), status.Pending[0].Name), "partial2C")
	equal(t, fmt.Sprint(status.Responses[1].Decision, status.Responses[1].Comment, string(status.Responses[1].Data)), "declinedAway{}")
	s.answer(c.Links[2].URL, hello).is(201)
	equal(t, end().Counts, wire.Counts{Asked: 3, Answered: 2, Declined: 1})
	equal(t, s.status(c, "wait=50").Status, "complete")
}

func TestWaitEnds(t *testing.T) {
	for name, c := range map[string]struct {
		expiresIn, want string
		happen          func(*site, wire.Created)
	}{
		"after 50 seconds at most": {"1h", "pending", func(s *site, _ wire.Created) { s.clock.Advance(50 * time.Second) }},
		"at expiry":                {"10s", "expired", func(s *site, _ wire.Created) { s.clock.Advance(10 * time.Second) }},
		"on closing":               {"1h", "closed", func(s *site, c wire.Created) { s.close(c, "") }},
		"on stopping":              {"1h", "pending", func(s *site, _ wire.Created) { s.stop() }},
		"on another process's write": {"1h", "closed", func(s *site, c wire.Created) {
			other := s.open()
			defer other.Close()
			must(other.Ask.Close(s.t.Context(), operator, wire.CloseInput{Target: wire.Target{RequestID: c.RequestID}}))(s.t)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			created := s.create(`{"title":"a","expiresIn":"` + c.expiresIn + `"}`)
			status := background(func() wire.Status { return s.status(created, "wait=600") })
			s.waiters(1)
			c.happen(s, created)
			equal(t, string(status().Status), c.want)
		})
	}
}

func TestCloseKeepsAnswersAndEraseDoesNot(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	s.answer(c.Links[0].URL, hello).is(201)
	for range 2 {
		status := decode[wire.Status](s.close(c, "").is(200))
		equal(t, fmt.Sprint(status.Status, len(status.Responses), status.Pending[0].URL), "closed1")
	}
	s.clock.Advance(8 * day)
	equal(t, s.status(c).Status, "closed")

	lacks(t, s.close(c, "?erase=true").is(200).body, "hello")
	s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").fails(fault.NotFound)
	s.visit(c.Links[0].URL).is(404)
	equal(t, len(decode[wire.Events](s.api("GET", "/v1/events", "")).Events), 0)
}
