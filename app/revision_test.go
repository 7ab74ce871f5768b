package app_test

import (
	"fmt"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// revision returns the body that revises a request, with further members.
func revision(of wire.Created, members string) string {
	if members != "" {
		members = "," + members
	}
	return fmt.Sprintf(`{"revises":%q%s}`, of.RequestID, members)
}

func (s *site) revise(c wire.Created, members string) wire.Created {
	s.t.Helper()
	return s.create(revision(c, members))
}

func (s *site) tryRevising(c wire.Created, members string) reply {
	s.t.Helper()
	return s.api("POST", "/v1/requests", revision(c, members))
}

// described returns what a link shows, as JSON.
func (s *site) described(link string) wire.Page {
	s.t.Helper()
	r := s.send("GET", link, "", "Accept", "application/json")
	s.holdToOpenAPI("GET", "/r/token", r)
	return decode[wire.Page](r.is(200))
}

func TestARevisionTakesOverWhatIsLeftOut(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"Trip","requester":"Ava","description":"To Oslo","locale":"de","theme":{"accent":"#112233"},"metadata":{"n":1},"expiresIn":"2d",
		"approval":{"reason":"A fair","details":{"total":900},"policy":"majority"},` + approvers(3) + `}`)
	s.answer(first.Links[0].URL, approve).is(201)
	s.clock.Advance(day)

	second := s.revise(first, `"approval":{"details":{"total":450}}`)
	contains(t, second.Next, "only if the verdict")
	equal(t, second.ExpiresAt, s.clock.Now().Add(2*day))
	page := s.described(second.Links[0].URL)
	equal(t, fmt.Sprintln(page.Title, page.Requester, page.Description, page.Locale, page.Theme.Accent), "Trip Ava To Oslo de #112233\n")
	equal(t, fmt.Sprintln(page.Approval.Reason, string(page.Approval.Details), page.ApprovalsNeeded), "A fair {\"total\":450} 2\n")

	now := s.status(second)
	equal(t, fmt.Sprintln(now.Revises, now.Verdict, len(now.Responses), len(now.Pending), string(now.Metadata)), first.RequestID+" pending 0 3 {\"n\":1}\n")
	old := s.status(first)
	equal(t, fmt.Sprintln(old.RevisedBy, old.Verdict), second.RequestID+" closed\n")
	contains(t, old.Next, "do not go ahead on this one, and call getStatus with the requestId "+second.RequestID)
	s.answer(first.Links[1].URL, approve).fails(fault.Closed)

	s.answer(second.Links[0].URL, approve).is(201)
	var seen []string
	for _, e := range s.events() {
		seen = append(seen, fmt.Sprint(e.Type, " ", e.Data.Revises == first.RequestID, " ", e.Data.RevisedBy == second.RequestID))
	}
	equal(t, fmt.Sprint(seen), "[response.submitted false false request.closed false true response.submitted true false]")
}

func TestARequestHasOneSuccessor(t *testing.T) {
	s := start(t)
	first := s.create(`{"title":"a","approval":{}}`)
	equal(t, fmt.Sprint(together(8, func(int) reply { return s.tryRevising(first, "") })), "map[201:1 409:7]")
	second := wire.Created{RequestID: s.status(first).RevisedBy}

	const retried = `"idempotencyKey":"k","title":"c"`
	equal(t, fmt.Sprint(together(8, func(int) reply { return s.tryRevising(second, retried) })), "map[201:8]")
	third := s.revise(second, retried)
	equal(t, s.status(second).RevisedBy, third.RequestID)
	contains(t, s.tryRevising(first, "").fails(fault.Conflict, "/revises").Detail, third.RequestID)

	s.close(second, "?erase=true").is(200)
	again := s.revise(second, retried)
	equal(t, again.Links[0].URL, third.Links[0].URL)
	equal(t, again.Next, third.Next)
}
