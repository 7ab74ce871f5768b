package app_test

import (
	"fmt"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestWordsChangeOnlyUntilTheFirstResponse(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	s.update(c, `{"title":"New","description":"**Why**","schema":{"properties":{"size":{"type":"integer"}}}}`).is(200)
	s.visit(c.Links[0].URL).says("New", "Why", "Size")
	s.update(c, `{"title":" ","schema":{"type":3}}`).fails(fault.InvalidSchema, "/title", "/schema/type")

	s.answer(c.Links[0].URL, `{"data":{"size":1}}`).is(201)
	s.update(c, `{"title":"Newer","expiresIn":"1h"}`).fails(fault.Conflict)
	equal(t, s.status(c).ExpiresAt, c.ExpiresAt)
}

func TestExpiryExtendsFromNowWithinTheLimit(t *testing.T) {
	s := start(t, "SAYSO_REQUESTS_MAX_EXPIRY=10d")
	c := s.create(`{"title":"a"}`)
	s.clock.Advance(6 * day)
	contains(t, s.update(c, `{"expiresIn":"5d"}`).fails(fault.InvalidRequest, "/expiresIn").Detail, "requests.max_expiry")
	equal(t, decode[wire.Status](s.update(c, `{"expiresIn":"P4D"}`).is(200)).ExpiresAt, s.clock.Now().Add(4*day))
	s.clock.Advance(4*day - 1e6)
	s.visit(c.Links[0].URL).is(200)
	s.clock.Advance(1e6)
	s.visit(c.Links[0].URL).is(410)
	s.update(c, `{"expiresIn":"1s"}`).fails(fault.Conflict)
}

func TestPeopleAreAddedRemovedAndReissued(t *testing.T) {
	s := start(t)
	c := s.create(threePeople)
	a, b, third := c.Links[0], c.Links[1], c.Links[2]
	s.answer(a.URL, hello).is(201)
	s.update(c, fmt.Sprintf(`{"removeRecipientIds":[%q]}`, a.RecipientID)).fails(fault.Conflict, "/removeRecipientIds/0")
	s.update(c, `{"reissue":[{"recipientId":"rcp_x"}]}`).fails(fault.InvalidRequest, "/reissue/0/recipientId")

	status := decode[wire.Status](s.update(c, fmt.Sprintf(`{"addRecipients":[{"name":"D"}],"removeRecipientIds":[%q],
		"reissue":[{"recipientId":%q,"email":"c@example.com"}]}`, b.RecipientID, third.RecipientID)).is(200))
	equal(t, status.Counts, wire.Counts{Asked: 3, Answered: 1, Pending: 2})
	s.visit(b.URL).is(404)
	s.answer(third.URL, hello).fails(fault.NotFound)
	added, reissued := status.Links[0], status.Links[1]
	equal(t, status.Pending[0].URL, reissued.URL)
	s.answer(reissued.URL, hello).is(201)
	equal(t, s.status(c).Responses[1].Email, "c@example.com")

	equal(t, decode[wire.Status](s.update(c, fmt.Sprintf(`{"removeRecipientIds":[%q]}`, added.RecipientID)).is(200)).Status, "complete")
}

func TestSomebodyMustRemain(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.update(c, fmt.Sprintf(`{"removeRecipientIds":[%q]}`, c.Links[0].RecipientID)).fails(fault.InvalidRequest, "/removeRecipientIds")
	s.update(s.create(`{"title":"a","audience":{"kind":"open"}}`), `{"addRecipients":[{}]}`).fails(fault.InvalidRequest, "/addRecipients")
}
