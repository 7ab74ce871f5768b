package app_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/app/fault"
)

// These calls are model-written, from nothing but the tool list and the job in plain words.

func TestFirstKimThenLee(t *testing.T) {
	s, server := startWithMail(t)
	c := s.agent().create(`{"title":"Buy a monitor wall for 3,000 EUR?","approval":{"details":{"item":"monitor wall","amount":3000,"currency":"EUR"},"verify":"email"},
		"audience":{"recipients":[{"name":"Kim","email":"kim@acme.example","stage":1},{"name":"Lee","email":"lee@acme.example","stage":2}]},"sendEmail":true}`)
	equal(t, s.turns(c), "pending in 1: [kim] then [lee]")
	for _, name := range []string{"kim", "lee"} {
		s.confirm(server, atAcme(name), s.invitation(server, name).Link(), approve).is(201)
	}
	equal(t, s.status(c).Verdict, "approved")
}

func TestLeeIfKimIsSilentForTenMinutes(t *testing.T) {
	s, server := startWithMail(t)
	c := s.agent().create(`{"title":"Restart the payments database?","approval":{"details":{"action":"restart","target":"payments database"},"policy":"any"},
		"audience":{"recipients":[{"name":"Kim","email":"kim@acme.example"},{"name":"Lee","email":"lee@acme.example","after":"10m"}]},"sendEmail":true}`)
	equal(t, s.turns(c), "pending in 1: [kim] then [lee]")
	s.run(10 * time.Minute)
	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
	equal(t, s.status(c).Verdict, "approved")
}

func TestHaveJordanCorrectOnlyTheStreet(t *testing.T) {
	s, _ := startWithMail(t)
	first := s.create(`{"title":"Your address","schema":{"properties":{"street":{"type":"string"},"city":{"type":"string"}}},
		"audience":{"recipients":[{"email":"jordan@acme.example"},{"email":"sam@acme.example"}]}}`)
	for _, link := range first.Links {
		s.answer(link.URL, `{"data":{"street":"1 Hihg St","city":"Leeds"}}`).is(201)
	}
	c := s.agent().create(fmt.Sprintf(`{"revises":%q,"description":"Please correct the street in your address.","editable":["/street"],
		"audience":{"recipients":[{"name":"Jordan","email":"jordan@acme.example"}]},"sendEmail":true}`, first.RequestID))
	s.answer(c.Links[0].URL, `{"data":{"street":"1 High St","city":"York"}}`).fails(fault.InvalidAnswer, "/city")
	s.post(c.Links[0].URL, s.visit(c.Links[0].URL).page().Fill("Street", "1 High St").Submit()).is(303)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Status, " ", string(status.Responses[0].Data)), `complete {"street":"1 High St","city":"Leeds"}`)
}
