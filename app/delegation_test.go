package app_test

import (
	"fmt"
	"net/url"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	delegateField = "Their email address"
	passItOn      = "Pass it on"
)

func delegateTo(address string) string { return fmt.Sprintf(`{"delegateTo":%q}`, address) }

func TestAnApproverPassesTheirSeatOn(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee"))
	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
	kim := s.invitation(server, "kim").Link()
	secondTab := s.visit(kim).page().Pick("Decline").Fill("Comment", "qqlate").Submit()
	post := s.visit(kim).page().Pick("Approve").Fill("Comment", "Max knows this").Fill(delegateField, " Max Roth <MAX@acme.example> ").Press(passItOn)
	s.post(kim, post).is(303)
	s.visit(kim).is(200).says("You passed it on", "max@acme.example is asked to decide")
	lacks(t, s.post(kim, post).is(200).says("You passed it on").body, "changed nothing")
	s.post(kim, secondTab).is(409).says("has changed nothing", "qqlate")
	s.answer(kim, approve).fails(fault.AlreadyAnswered)
	equal(t, s.status(c).Pending[0].OnBehalfOf, atAcme("kim"))
	equal(t, s.status(c).Counts, wire.Counts{Asked: 2, Answered: 1, Pending: 1})

	mail := s.invitation(server, "max")
	contains(t, mail.Text, "kim@acme.example has passed it on to you")
	s.visit(mail.Link()).says("This was passed on to you", "From: kim@acme.example", "Max knows this")
	s.answer(mail.Link(), approve).is(201)
	equal(t, s.status(c).Responses[1].OnBehalfOf, atAcme("kim"))
	claims := s.claims(c)
	seat := claims.Asked[0]
	equal(t, fmt.Sprintln(claims.Verdict, seat.Left, seat.PassedTo, seat.Verified, seat.Comment, claims.Decisions[1].OnBehalfOf),
		"approved delegated max@acme.example link Max knows this kim@acme.example\n")
	contains(t, story(s.auditOf(c.RequestID)), "approval remove: kim@acme.example, ")
	contains(t, story(s.auditOf(c.RequestID)), "approval ask: max@acme.example, in place of "+c.Links[0].RecipientID)
	equal(t, len(server.To(atAcme("max"))), 1)

	s.clock.Advance(time.Hour)
	lacks(t, s.visit(kim).is(200).says("You passed it on").body, "max@")
}

func TestAnAgentCannotChangeWhatWasPassedOn(t *testing.T) {
	s, server := startWithMail(t)
	mailed, coded := s.create(staged("", "kim")), s.create(`{"title":"a","approval":{},`+approvers(1)+`}`)
	s.answer(s.invitation(server, "kim").Link(), `{"delegateTo":"max@acme.example","comment":"Looks right"}`).is(200)
	s.hold(server, approver, coded.Links[0].URL, delegateTo(atAcme("max")))
	reassigned := s.create(staged("", "lee"))
	must(s.Ask.Reassign(t.Context(), operator, reassigned.RequestID, atAcme("lee"), atAcme("max")))(t)
	for _, c := range []wire.Created{mailed, coded, reassigned} {
		s.update(c, `{"title":"Another thing"}`).fails(fault.Conflict)
		s.update(c, `{"reissue":[{"recipientId":"`+s.status(c).Pending[0].RecipientID+`","email":"eve@acme.example"}]}`).fails(fault.Conflict, "")
	}
}

func TestASeatComesBackFromAMistypedAddress(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(atAcme("mxa"), 550)
	c := s.create(staged("", "kim"))
	kim := s.invitation(server, "kim").Link()
	equal(t, decode[wire.Sent](s.answer(kim, `{"delegateTo":"mxa@acme.example","comment":"Yours"}`).is(200)).EmailStatus, wire.EmailFailed)
	s.visit(kim).says("could not be delivered", "gone back to you", "mxa@acme.example", "Yours")
	s.pass(0, c)
	again := server.To(atAcme("kim"))[1]
	contains(t, again.Text, "The message to mxa@acme.example could not be delivered")
	lacks(t, s.visit(again.Link()).body, "passed on to you")
	s.answer(again.Link(), approve).is(201)
	claims := s.claims(c)
	equal(t, fmt.Sprintln(claims.Verdict, claims.Asked[1].Left, claims.Decisions[0].OnBehalfOf), "approved undelivered \n")
}

func TestAVerdictIsOnlyAsSureAsTheDelegationsBehindIt(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged(`"verify":"none"`, "kim"))
	s.answer(c.Links[0].URL, delegateTo(atAcme("pal"))).is(200)
	lacks(t, s.invitation(server, "pal").Text, "kim@")
	equal(t, fmt.Sprint(s.tighten(wire.KeyInput{RequireVerify: new(true)})), "["+c.RequestID+"]")
	equal(t, s.claims(c).Asked[0].Unverified, true)
}

func TestASeatCanGoToItsOwnStandIn(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee after 2d", "ana in 2", "bo in 2 after 1h"))
	kim := s.invitation(server, "kim").Link()
	s.answer(kim, delegateTo(atAcme("bo"))).fails(fault.InvalidAnswer, "/delegateTo")
	s.answer(kim, delegateTo(atAcme("lee"))).is(200)
	s.run(3 * day)
	s.pass(0, c)
	equal(t, s.turns(c), "pending in 1: [lee] then [ana bo]")
	equal(t, len(server.To(atAcme("lee"))), 1)
}

func TestADelegationFromASavedDraftCanBeSentTwice(t *testing.T) {
	s, server := startWithMail(t)
	s.create(staged("", "kim"))
	kim := s.invitation(server, "kim").Link()
	draft := s.post(kim, s.visit(kim).page().Fill("Comment", "Yours").Press("Save and finish later")).is(303).header.Get("Location")
	post := s.visit(draft).page().Fill(delegateField, atAcme("max")).Press(passItOn)
	s.post(draft, post).is(303)
	lacks(t, s.post(draft, post).is(200).says("You passed it on").body, "Not recorded")
}

func TestNobodyCountsTwiceByBeingErased(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee in 2"))
	s.answer(s.invitation(server, "kim").Link(), approve).is(201)
	must(s.Retention.ErasePerson(t.Context(), operator, atAcme("kim")))(t)
	s.answer(s.invitation(server, "lee").Link(), delegateTo(atAcme("kim"))).fails(fault.InvalidAnswer, "/delegateTo")
	contains(t, s.shell().complains("requests", "reassign", c.RequestID, atAcme("lee"), atAcme("kim")), "has been erased")
}

func TestTwoDelegationsAtOnceGiveOneSeat(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(staged(`"verify":"none"`, "kim", "lee"))
	equal(t, fmt.Sprint(together(2, func(i int) reply { return s.answer(c.Links[i].URL, delegateTo(atAcme("max"))) })), "map[200:1 422:1]")
	link := s.status(c).Pending[0].URL
	equal(t, fmt.Sprint(together(8, func(i int) reply { return s.answer(link, delegateTo(atAcme(fmt.Sprint("p", i)))) })), "map[200:1 409:7]")
	equal(t, len(s.status(c).Pending), 2)
}

func TestADelegationIsProvedAsADecisionIs(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{},` + approvers(1) + `}`)
	link := c.Links[0].URL
	_, mail := s.mailedCode(server, approver, func() {
		s.post(link, s.visit(link).page().Fill(delegateField, atAcme("eve")).Press(passItOn)).is(303)
	})
	contains(t, mail.Text, "To: eve@acme.example")
	s.visit(link).says("Confirm your decision", "Pass it on To eve@acme.example")
	equal(t, s.status(c).Pending[0].Email, approver)
	s.clock.Advance(11 * time.Minute)
	equal(t, s.visit(link).says("Your code has run out").page().Value(delegateField), atAcme("eve"))

	id, code := s.hold(server, approver, link, delegateTo(atAcme("max")))
	s.enter(link, id, "00000000").fails(fault.WrongCode, "/code")
	equal(t, decode[wire.Sent](s.enter(link, id, code).is(200)).DelegateTo, atAcme("max"))
	s.post(link, url.Values{"confirmation": {id}, "code": {code}, "nonce": {"n"}}).is(200).says("You passed it on")
	equal(t, len(server.To(atAcme("eve"))), 0)

	s.confirm(server, atAcme("max"), s.invitation(server, "max").Link(), approve).is(201)
	claims := s.claims(c)
	equal(t, fmt.Sprintln(claims.Verdict, claims.Unverified, claims.Asked[0].Verified, claims.Asked[0].Unconfirmed), "approved false email []\n")
}

func TestADelegateIsCheckedAgainWhenTheCodeComes(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{},` + approvers(1) + `}`)
	link := c.Links[0].URL
	id, code := s.hold(server, approver, link, delegateTo(atAcme("max")))
	s.tighten(allow(approver))
	s.enter(link, id, code).fails(fault.Updated)
	s.visit(link).says("that address can no longer have it")
	equal(t, s.status(c).Pending[0].Email, approver)
}

func TestASeatGoesOnlyWhereItMay(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee in 2"))
	kim := s.invitation(server, "kim").Link()
	for address, message := range map[string]string{
		"":                               "Enter one email address",
		"max":                            "Enter one email address",
		"a@acme.example, b@acme.example": "Enter one email address",
		"max@other.example":              "ends in @acme.example",
		"max@sub.acme.example":           "ends in @acme.example",
		"max%other.example@acme.example": "ends in @acme.example",
		"Lee+2@acme.example":             "already one of the approvers",
		"kim+2@acme.example":             "already one of the approvers",
	} {
		page := s.post(kim, s.visit(kim).page().Fill("Comment", "Mine").Fill(delegateField, address).Press(passItOn)).is(422).page()
		contains(t, page.Error(delegateField), message)
		equal(t, page.Value("Comment")+page.Value(delegateField), "Mine"+address)
	}
	page := s.post(kim, s.visit(kim).page().Pick("Approve").Fill(delegateField, atAcme("max")).Submit()).is(422).page()
	contains(t, page.Error(delegateField), "To decide yourself, empty this box")
	s.answer(kim, `{"decision":"approved","delegateTo":"max@acme.example"}`).fails(fault.InvalidAnswer, "/delegateTo")
	s.answer(kim, `{"delegateTo":"max@acme.example","comment":"Use 4111 1111 1111 1111"}`).fails(fault.LooksLikeSecret, "/comment")

	s.tighten(allow(atAcme("kim"), atAcme("lee"), "@other.example"))
	s.answer(kim, delegateTo(atAcme("max"))).fails(fault.InvalidAnswer, "/delegateTo")
	s.answer(kim, delegateTo("max@other.example")).is(200)
	equal(t, s.turns(c), "pending in 1: [max@other.example] then [lee]")

	form, unnamed := s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"a"}`), start(t)
	s.answer(form.Links[0].URL, delegateTo(atAcme("max"))).fails(fault.InvalidAnswer, "/delegateTo")
	link := unnamed.create(`{"title":"a","approval":{},` + approvers(1) + `}`).Links[0].URL
	equal(t, unnamed.visit(link).page().Has(delegateField), false)
	unnamed.answer(link, delegateTo(atAcme("max"))).fails(fault.InvalidAnswer, "/delegateTo")
}

func TestASeatIsNotPassedOnForEver(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(staged(`"verify":"none"`, "p0"))
	for i := range 5 {
		s.answer(s.status(c).Pending[0].URL, delegateTo(atAcme(fmt.Sprint("p", (i+1)%2)))).is(200)
	}
	contains(t, s.answer(s.status(c).Pending[0].URL, delegateTo(atAcme("max"))).fails(fault.InvalidAnswer, "/delegateTo").Detail, "5 times")
}

func TestErasingSomeoneWhoDelegatedLeavesTheSeat(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim"))
	s.answer(s.invitation(server, "kim").Link(), `{"delegateTo":"max@acme.example","comment":"qqaway"}`).is(200)
	equal(t, must(s.Retention.ExportPerson(t.Context(), operator, atAcme("kim")))(t).Requests[0].DelegationComment, "qqaway")
	must(s.Retention.ErasePerson(t.Context(), operator, atAcme("kim")))(t)
	link := s.invitation(server, "max").Link()
	page := s.visit(link).says("From: An approver").body
	s.answer(link, approve).is(201)
	for _, text := range []string{page, string(wire.Encode(s.claims(c))), s.api("GET", "/v1/events", "").body} {
		lacks(t, text, "kim@")
		lacks(t, text, "qqaway")
	}
}

func TestAnAdminReassignsASilentSeatAtAnyTime(t *testing.T) {
	s, server := startWithMail(t)
	s.tighten(allow("@acme.example"))
	c := s.create(staged("", "kim", "jo", "lee in 2"))
	jo := s.invitation(server, "jo").Link()
	s.answer(s.invitation(server, "kim").Link(), approve).is(201)
	sh := s.shell()
	for _, refused := range [][3]string{
		{atAcme("kim"), atAcme("max"), "already decided"},
		{atAcme("nobody"), atAcme("max"), "has no seat"},
		{atAcme("jo"), "max@other.example", "may ask only @acme.example"},
		{atAcme("jo"), atAcme("kim+2"), "already has a seat"},
		{atAcme("jo"), "max", "no email address"},
	} {
		contains(t, sh.complains("requests", "reassign", c.RequestID, refused[0], refused[1]), refused[2])
	}
	contains(t, sh.prints("requests", "reassign", c.RequestID, "JO@acme.example", "Max <max@acme.example>"), "Max <max@acme.example> has the seat now")
	s.visit(jo).is(404).says("An administrator has given this request to someone else")

	admin, path := s.console(), "/requests/"+c.RequestID
	admin.get(path).says("Not asked yet", "The seat of jo@acme.example went to Max")
	admin.post(path+"/reassign", url.Values{"recipient": {c.Links[2].RecipientID}, "to": {atAcme("bo")}}).is(303)
	equal(t, s.turns(c), "pending in 1: [max] then [bo]")
	contains(t, sh.prints("requests", "show", c.RequestID), "NOT ASKED YET")
	s.answer(s.invitation(server, "max").Link(), approve).is(201)
	s.answer(s.invitation(server, "bo").Link(), approve).is(201)
	admin.get(path).says("Stage 2 began", "reassigned a seat", "2 approvals, then 1 approval")

	claims := s.claims(c)
	equal(t, fmt.Sprintln(claims.Verdict, claims.Asked[1].Left, claims.Asked[1].PassedTo, claims.NotAsked[0].PassedTo, claims.Decisions[1].OnBehalfOf),
		"approved reassigned max@acme.example bo@acme.example \n")
	contains(t, story(s.auditOf(c.RequestID)), "approval remove: jo@acme.example, reassigned")
	equal(t, len(server.To(atAcme("lee"))), 0)
	contains(t, sh.complains("requests", "reassign", c.RequestID, atAcme("bo"), atAcme("cy")), "has ended")
}

func TestASeatDoesNotGoToAStandInWhoIsNeededBesideIt(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "jo", "lee after 2d"))
	s.tighten(allow(atAcme("kim"), atAcme("lee")))
	s.answer(s.invitation(server, "kim").Link(), delegateTo(atAcme("lee"))).fails(fault.InvalidAnswer, "/delegateTo")
	contains(t, s.shell().complains("requests", "reassign", c.RequestID, atAcme("kim"), atAcme("lee")), "already has a seat")
	must(s.Ask.Reassign(t.Context(), operator, c.RequestID, atAcme("jo"), atAcme("lee")))(t)
	equal(t, s.turns(c), "pending in 1: [kim lee] then []")
}
