package app_test

import (
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestAnExpiryCanBeAPointInTime(t *testing.T) {
	s := start(t)
	const friday = `"expiresIn":"2027-03-05T17:00:00+01:00"`
	want := time.Date(2027, 3, 5, 16, 0, 0, 0, time.UTC)
	c := s.agent().create(`{"title":"a",` + friday + `}`)
	equal(t, c.ExpiresAt, want)
	preview := decode[wire.Preview](s.api("POST", "/v1/requests/preview", `{"title":"a",`+friday+`}`).is(200))
	equal(t, decode[wire.Page](s.send("GET", preview.URL, "", "Accept", "application/json")).ExpiresAt, want)
	asked := s.shell().prints("ask", "a", "--expires-in", "2027-03-05 17:00+01:00")
	equal(t, decode[wire.Status](reply{t: t, body: asked}).ExpiresAt, want)

	s.clock.Advance(day)
	equal(t, decode[wire.Status](s.update(c, `{"expiresIn":"2027-03-06T16:00:00Z"}`).is(200)).ExpiresAt, want.Add(day))
	s.clock.Advance(want.Add(day).Sub(s.clock.Now()) - time.Millisecond)
	s.visit(c.Links[0].URL).is(200)
	s.clock.Advance(time.Millisecond)
	s.visit(c.Links[0].URL).is(410)
}

func TestAPointInTimeThatWillNotDoSaysWhy(t *testing.T) {
	s := start(t, "SAYSO_REQUESTS_MAX_EXPIRY=10d")
	c := s.create(`{"title":"a"}`)
	for expiry, want := range map[string]string{
		"2027-03-05T17:00:00": "no offset from UTC", "2027-03-05": "no offset from UTC", "next Friday": "or a time with its offset",
		"2026-03-05T17:00:00Z": "in the past: it is now Monday, 2027-03-01T12:00:00Z", "2027-03-01T13:00:00+01:00": "in the past",
		"2027-03-11T12:00:01Z": "(requests.max_expiry), which for this one is 2027-03-11T12:00:00Z",
	} {
		body := `{"title":"a","expiresIn":"` + expiry + `"}`
		for _, refused := range []reply{s.api("POST", "/v1/requests", body), s.api("POST", "/v1/requests/preview", body), s.update(c, body)} {
			contains(t, refused.fails(fault.InvalidRequest, "/expiresIn").Detail, want)
		}
	}
	contains(t, s.shell().complains("ask", "a", "--expires-in", "2027-03-05T17:00"), "--expires-in: this has no offset")
}

func TestARepeatReplaysAfterItsPointInTime(t *testing.T) {
	s := start(t)
	const body = `{"title":"a","idempotencyKey":"k","retention":"1d","expiresIn":"2027-03-01T15:00:00+01:00"}`
	first := s.create(body)
	s.clock.Advance(time.Hour)
	equal(t, s.create(`{"title":"a","idempotencyKey":"k","retention":"1d","expiresIn":"2027-03-01T14:00:00Z"}`).RequestID, first.RequestID)
	s.api("POST", "/v1/requests", `{"title":"a","idempotencyKey":"k","retention":"1d","expiresIn":"2027-03-01T16:00:00Z"}`).fails(fault.IdempotencyConflict)

	s.clock.Advance(2 * time.Hour)
	again := s.create(body)
	equal(t, again.RequestID, first.RequestID)
	equal(t, again.Status, wire.StatusExpired)

	s.clock.Advance(2 * day) // the first is deleted, so this is a new call
	s.api("POST", "/v1/requests", body).fails(fault.InvalidRequest, "/expiresIn")
}
