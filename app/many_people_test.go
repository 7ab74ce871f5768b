package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/wire"
)

func TestALargeFormIsPagedSearchedChangedAndDeleted(t *testing.T) {
	const people = 700 // more than a page of pending people, and than a search reads at a stretch
	s, server := startWithMail(t)
	c := s.create(toMany(people, ""))
	s.answer(c.Links[0].URL, hello).is(201)
	s.answer(c.Links[600].URL, hello).is(201)

	first := s.status(c, "summary=true")
	rest := s.status(c, "pendingCursor="+first.PendingCursor)
	equal(t, fmt.Sprint(len(first.Pending), len(rest.Pending), first.Counts.Pending), "500 198 698")
	equal(t, rest.Pending[0].URL+rest.PendingCursor, c.Links[501].URL)
	contains(t, first.Next, "pendingCursor")
	equal(t, len(s.export(c, "").is(200).rows()), 3)

	admin, page := s.console(), "/requests/"+c.RequestID
	contains(t, admin.get(page).is(200).body, "?pending="+first.PendingCursor)
	admin.get(page+"?pending="+first.PendingCursor).is(200).says("Zqperson 699", "This page lists 198")

	s.create(`{"title":"Newer"}`)
	for query, want := range map[string]int{"zqperson 699": 1, "zqperson 700": 0} {
		equal(t, len(must(s.Search.List(t.Context(), operator, wire.ListInput{Query: query}))(t).Requests), want)
	}

	server.Refuse("typo@example.com", 550)
	s.update(c, `{"sendEmail":true,"addRecipients":[{"email":"typo@example.com"}]}`).is(200)
	contains(t, s.status(c).Next, "could not be sent")
	s.update(c, `{"addRecipients":[{"email":"p699@example.com"}]}`).fails(fault.InvalidRequest, "/addRecipients/0/email")
	tooMany := `{"addRecipients":[` + strings.Repeat(`{},`, 500) + `{}]}`
	contains(t, s.update(c, tooMany).fails(fault.InvalidRequest, "/addRecipients").Detail, "one update is 500")

	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, "p650@example.com"))(t).Places, 1)
	s.visit(c.Links[650].URL).is(404)
	equal(t, s.status(c).Counts.Asked, people)

	s.close(c, "?erase=true").is(200)
	s.forgets("zqperson")
}

func TestALeakedKeysLargeFormGetsEveryLinkReplacedOnce(t *testing.T) {
	s := start(t)
	s.create(toMany(twoBatches, ""))
	s.create(toMany(2, ""))
	must(s.Keys.Rotate(t.Context(), operator, "bot", true))(t)
	equal(t, countRows(t, s.anotherProcess(), "recipients WHERE link_counter = 1"), twoBatches+2)
}

func TestALargeFormClosesOnceNobodyLeftMayAnswer(t *testing.T) {
	const people = 2*lifecycle.PeoplePerWrite + 10
	s := start(t)
	last := fmt.Sprintf("p%d@example.com", people-1)
	isOpen := func(c wire.Created) bool {
		s.sweep()
		return !s.status(c).Status.Final()
	}
	c := s.create(toMany(people, ""))
	equal(t, len(s.tighten(allow("p0@example.com", last, kim))), 0)
	s.answer(c.Links[0].URL, hello).is(201)
	equal(t, isOpen(c), true)

	// Those whom the search has passed count again once the policy, or their address, changes.
	s.tighten(allow("p1@example.com", last, kim))
	s.answer(c.Links[people-1].URL, hello).is(201)
	equal(t, isOpen(c), true)
	s.update(c, `{"addRecipients":[{"email":"kim@example.com"}]}`).is(200)
	s.answer(c.Links[1].URL, hello).is(201)
	equal(t, isOpen(c), true)
	kims := s.status(c).Pending[people-3]
	moved := decode[wire.Status](s.update(c, `{"removeRecipientIds":["`+kims.RecipientID+`"],
		"reissue":[{"recipientId":"`+c.Links[2].RecipientID+`","email":"kim@example.com"}]}`).is(200))
	equal(t, isOpen(c), true)
	s.answer(moved.Links[0].URL, hello).is(201)
	equal(t, isOpen(c), false)

	s.tighten(allow("@example.com"))
	c = s.create(toMany(people, ""))
	equal(t, strings.Join(s.tighten(allow(kim)), " "), c.RequestID)
}
