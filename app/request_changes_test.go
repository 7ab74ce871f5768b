package app_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const halveIt = `{"decision":"declined","changesRequested":true,"comment":"Halve it"}`

func TestAnApproverRequestsChanges(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},"schema":{"properties":{"comment":{"type":"integer","title":"Count"}}}}`)
	link := c.Links[0].URL
	page := s.post(link, s.visit(link).page().Pick("Request changes").Fill("Comment", " \n").Submit()).is(422).page()
	equal(t, page.Error("Comment"), "Say what should be changed")
	post := page.Fill("Comment", "Halve it").Submit()
	s.post(link, post).is(303)
	s.post(link, post).is(303)
	s.visit(link).says("You requested changes", "Changes requested", "Halve it")
	s.post(link, page.Pick("Decline").Submit()).is(409).says("not recorded", "Decline")

	status := s.status(c)
	equal(t, fmt.Sprintln(status.Verdict, status.ChangesRequested, status.Responses[0].Decision, status.Responses[0].ChangesRequested), "declined true declined true\n")
	contains(t, status.Next, "do not go ahead")
	contains(t, status.Next, "createRequest with revises")
	lacks(t, status.Next, "Halve")
	claims, completed := s.claims(c), s.events()[1].Data
	equal(t, claims.ChangesRequested && claims.Decisions[0].ChangesRequested && completed.ChangesRequested && completed.Response.ChangesRequested, true)
	contains(t, story(s.auditOf(c.RequestID)), "changes requested")
	s.console().get("/requests/" + c.RequestID).says("Someone requested changes")
}

func TestEditsBesideARequestForChangesAreInItsComment(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{},"prefill":{"amount":120,"payee":"Ana"},` + approvers(1) + `,
		"schema":{"properties":{"amount":{"type":"integer"},"payee":{"type":"string"},"note":{"type":"string"},"days":{"type":"integer","default":3}}}}`)
	link := c.Links[0].URL
	s.post(link, s.visit(link).page().Fill("Amount", "50").Fill("Note", "No taxi").Pick("Request changes").Fill("Comment", "As above").Submit()).is(303)
	s.clock.Advance(time.Hour)
	page := s.visit(link).says("Your code has run out").page()
	code, _ := s.mailedCode(server, approver, func() { s.post(link, page.Pick("Request changes").Submit()).is(303) })
	s.post(link, s.visit(link).page().Fill("The 8-digit code", code).Submit()).is(303)
	equal(t, s.status(c).Responses[0].Comment, "As above\nAmount: 50\nNote: No taxi")
}

func TestARequestForChangesIsARefusalWithAComment(t *testing.T) {
	s := start(t)
	c, form := s.create(`{"title":"a","approval":{"policy":"any"},`+approvers(2)+`}`), s.create(`{"title":"a"}`)
	link := c.Links[0].URL
	s.answer(link, `{"decision":"declined","changesRequested":true}`).fails(fault.InvalidAnswer, "/comment")
	s.answer(link, `{"decision":"approved","changesRequested":true,"comment":"x"}`).fails(fault.InvalidAnswer, "/changesRequested")
	s.answer(form.Links[0].URL, halveIt).fails(fault.InvalidAnswer, "/changesRequested")
	equal(t, decode[wire.Sent](s.answer(link, halveIt).is(201)).ChangesRequested, true)
	equal(t, fmt.Sprint(s.status(c).Verdict, s.status(c).ChangesRequested), "pendingfalse")
	s.answer(c.Links[1].URL, approve).is(201)
	equal(t, fmt.Sprint(s.status(c).Verdict, s.status(c).ChangesRequested), "approvedfalse")
}

func TestTheCodeConfirmsARequestForChangesAsSuch(t *testing.T) {
	s, server := startWithMail(t)
	s.tighten(wire.KeyInput{Owner: new(atAcme("owner"))})
	c := s.create(`{"title":"Refund?","notifyEmail":"complete","approval":{},` + approvers(1) + `}`)
	link := c.Links[0].URL
	id, code := s.hold(server, approver, link, halveIt)
	equal(t, server.To(approver)[0].Subject(), "Your code to request changes: Refund?")
	s.visit(link).says("Your decision Request changes")
	s.enter(link, id, code).is(201)
	equal(t, s.status(c).ChangesRequested, true)
	contains(t, s.invitation(server, "owner").Subject(), "Changes were requested")
}
