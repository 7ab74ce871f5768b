package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

// asked words the people in a receipt.
func asked(r wire.Receipt) string {
	var people []string
	for _, seat := range r.Asked {
		local, _, _ := strings.Cut(seat.Email, "@")
		people = append(people, strings.Join(strings.Fields(fmt.Sprint(local, " ", seat.Decision, " ", seat.Left, " ", seat.Unconfirmed)), " "))
	}
	return strings.ReplaceAll(strings.Join(people, ", "), " []", "")
}

func TestAnyDecisionFixesThePeopleAndTheAction(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{"verify":"email"},` + approvers(3) + `}`)
	s.hold(server, approver, c.Links[0].URL, decline)
	wantFixed := func() {
		t.Helper()
		for _, people := range []string{
			`{"removeRecipientIds":["` + c.Links[0].RecipientID + `"]}`, `{"removeRecipientIds":["` + c.Links[1].RecipientID + `"]}`,
			`{"addRecipients":[{"email":"new@acme.example"}]}`, reissuing(c, 0, `"email":"new@acme.example"`), reissuing(c, 1, `"name":"New"`),
		} {
			s.update(c, people).fails(fault.Conflict, "")
		}
		for _, words := range []string{`{"title":"b"}`, `{"reason":"b"}`, `{"description":"b"}`, `{"schema":{"properties":{"b":{}}}}`} {
			s.update(c, words).fails(fault.Conflict)
		}
	}
	wantFixed()
	s.clock.Advance(day) // her code runs out
	wantFixed()
	s.reissue(c, 0, "") // that drops what she sent, but not that she sent it
	s.stop()
	s.serve()
	wantFixed()

	s.confirm(server, "p1@acme.example", c.Links[1].URL, approve).is(201)
	s.confirm(server, "p2@acme.example", c.Links[2].URL, approve).is(201)
	equal(t, s.status(c).Verdict, "pending")
	s.update(c, `{"expiresIn":"1s"}`).is(200)
	s.clock.Advance(day)
	equal(t, asked(s.claims(c)), "p0 [declined], p1 approved, p2 approved")
}

func TestAReceiptListsEveryoneWhoWasEverAsked(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{"policy":"any"},` + approvers(4) + `}`)
	s.update(c, `{"removeRecipientIds":["`+c.Links[0].RecipientID+`"]}`).is(200)
	deputy := s.reissue(c, 1, `"email":"deputy@acme.example"`)
	s.answer(c.Links[2].URL, decline).is(201)
	s.answer(deputy.URL, approve).is(201)
	equal(t, asked(s.claims(c)), "p0 removed, p1 replaced, p2 declined, p3, deputy approved")

	equal(t, must(s.Retention.ExportPerson(t.Context(), operator, approver))(t).Requests[0].Left, "removed")
	for _, address := range []string{approver, "p2@acme.example"} {
		must(s.Retention.ErasePerson(t.Context(), operator, address))(t)
	}
	claims := s.claims(c)
	equal(t, asked(claims), "removed, p1 replaced, declined erased, p3, deputy approved")
	equal(t, string(wire.Encode(claims.Decisions[0])), `{"decision":"declined","verified":"link","submittedAt":"2027-03-01T12:00:00Z","data":{},"erased":true}`)
}

func TestErasingLeavesNoApprovalPendingThatCannotPass(t *testing.T) {
	s := start(t)
	const either = `{"title":"a","approval":{"policy":"any"},"audience":{"recipients":[{"email":"kim@example.com"},{}]}}`
	declinedAfter, declinedBefore := s.create(either), s.create(either)
	s.answer(declinedBefore.Links[1].URL, decline).is(201)
	equal(t, strings.Join(must(s.Retention.ErasePerson(t.Context(), operator, kim))(t).Closed, " "), declinedBefore.RequestID)
	s.answer(declinedAfter.Links[1].URL, decline).is(201)
	equal(t, s.status(declinedAfter).Verdict+" "+s.status(declinedBefore).Verdict, "declined closed")
}

const payment = `"schema":{"properties":{"amount":{"type":"integer","title":"Sum","x-sayso":{"currency":"EUR"}},"urgent":{"type":"boolean"},"note":{"type":"string"}}},` +
	`"prefill":{"amount":1200,"urgent":true}`

func TestAnEditIsNotSwappedForTheAgentsValue(t *testing.T) {
	s := start(t)
	for name, lock := range map[string]func(*site, wire.Created){
		"a second approver": func(s *site, c wire.Created) { s.update(c, `{"addRecipients":[{}]}`).is(200) },
		"a tighter key":     func(s *site, _ wire.Created) { s.tighten(wire.KeyInput{MinApprovals: new(2)}) },
	} {
		s := s.as(s.newKey(name, wire.KeyInput{}))
		people := map[string]string{"a second approver": `"approval":{}`, "a tighter key": `"approval":{"policy":"any"},` + approvers(2)}[name]
		c := s.create(`{"title":"Pay",` + people + `,` + payment + `}`)
		link := c.Links[0].URL
		typed := s.visit(link).page().Fill("Sum", "300").Fill("Note", "Mine").Fill("Comment", "Less").Pick("Approve").Submit()
		lock(s, c)

		changed := s.post(link, typed).is(409).says("was changed", "2 of 2", "You entered 300 EUR. It is now 1200 EUR.")
		lacks(t, changed.body, "What you typed is kept")
		page := changed.page()
		equal(t, page.Value("Approve")+page.Value("Sum")+page.Value("Note")+page.Value("Comment"), "1200MineLess")
		s.post(link, page.Submit()).is(422)
		equal(t, len(s.status(c).Responses), 0)
		s.post(link, page.Pick("Approve").Submit()).is(303)
	}
}

func TestAChangedActionClearsTheChoiceAndIsShown(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay 100","approval":{"reason":"In order.\nTo Kim."},` + payment + `}`)
	link := c.Links[0].URL
	typed := s.visit(link).page().Fill("Sum", "300").Pick("Approve").Submit()
	s.update(c, `{"title":"Pay 500"}`).is(200)
	s.update(c, `{"title":"Pay 9000","reason":"In order.\nTo Eve."}`).is(200)
	for _, action := range []string{"redraw", ""} { // as when a draft is brought back, and on sending
		typed.Set("do", action)
		changed := s.post(link, typed).is(409)
		equal(t, changedLines(changed), "-Pay 100 +Pay 9000 -To Kim. +To Eve.")
		equal(t, changed.page().Value("Approve")+changed.page().Value("Sum"), "300")
	}
	s.answer(link, `{"decision":"approved","revision":1}`).fails(fault.Updated)

	for i := range 25 { // so many that what they saw is forgotten
		s.update(c, fmt.Sprintf(`{"title":"Pay %d"}`, i)).is(200)
	}
	page := s.post(link, typed).is(409).says("was changed").page()
	equal(t, page.Value("Approve")+page.Value("Sum"), "300")
}

func TestValuesThatAreUnlockedAreNotTakenAsCleared(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay","approval":{},` + payment + `,` + approvers(2) + `}`)
	link := c.Links[0].URL
	typed := s.visit(link).page().Pick("Approve").Submit()
	s.update(c, `{"removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).is(200)
	changed := s.post(link, typed).is(409)
	equal(t, changedLines(changed), "-2 of 2 +1 of 1")
	s.post(link, changed.page().Pick("Approve").Submit()).is(303)
	response := s.status(c).Responses[0]
	equal(t, string(response.Data)+string(response.Changes), `{"amount":1200,"urgent":true}`)
}

func TestEveryApproverSeesTheOutcome(t *testing.T) {
	s := start(t)
	for decision, outcome := range map[string]string{approve: "Outcome Approved", decline: "Outcome Declined"} {
		c := s.create(`{"title":"a","approval":{"policy":"majority"},` + approvers(3) + `}`)
		early, late := c.Links[0].URL, c.Links[2].URL
		opened := s.visit(late).page().Pick("Approve").Submit()
		s.answer(early, decision).is(201)
		s.visit(early).says("Outcome Waiting for others")
		s.answer(c.Links[1].URL, decision).is(201)
		s.clock.Advance(day)
		s.visit(early).is(200).says(outcome)
		s.visit(late).is(410).says(outcome)
		s.post(late, opened).is(410).says(outcome)
		verdict := s.status(c).Verdict
		equal(t, decode[wire.Page](s.send("GET", early, "", "Accept", "application/json")).Verdict, verdict)
		contains(t, s.answer(late, approve).fails(fault.Decided).Detail, string(verdict))
	}
	c := s.create(`{"title":"a","approval":{},` + approvers(2) + `}`)
	s.answer(c.Links[0].URL, approve).is(201)
	s.clock.Advance(7 * day)
	s.visit(c.Links[0].URL).says("Outcome Not approved in time")
}

func TestAnEditThatANewSchemaDropsIsShown(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay","approval":{},` + payment + `}`)
	link := c.Links[0].URL
	untouched := s.visit(link).page().Pick("Approve").Submit()
	typed := s.visit(link).page().Fill("Sum", "300").Fill("Note", "Mine").Pick("Approve").Submit()
	s.update(c, `{"schema":{"properties":{"amount":{"type":"integer","title":"Sum","readOnly":true},"urgent":{"type":"boolean"}}}}`).is(200)

	changed := s.post(link, typed).is(409)
	changed.says("Not part of your answer: copy what you need Sum 300 Note Mine")
	lacks(t, s.post(link, untouched).is(409).body, "Not part of your answer")
}

func TestValuesThatAForgottenPageLockedAreNotTakenAsCleared(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay","approval":{},` + payment + `,` + approvers(2) + `}`)
	link := c.Links[0].URL
	typed := s.visit(link).page().Pick("Approve").Submit()
	s.update(c, `{"removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).is(200)
	for i := range 25 {
		s.update(c, fmt.Sprintf(`{"title":"Pay %d"}`, i)).is(200)
	}
	changed := s.post(link, typed).is(409)
	lacks(t, changed.body, "You entered")
	s.post(link, changed.page().Pick("Approve").Submit()).is(303)
	response := s.status(c).Responses[0]
	equal(t, string(response.Data)+string(response.Changes), `{"amount":1200,"urgent":true}`)
}

func TestAValueThatIsNoLongerReadOnlyIsNotTakenAsCleared(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Pay","approval":{},"schema":{"properties":{"urgent":{"type":"boolean","readOnly":true}}},"prefill":{"urgent":true}}`)
	link := c.Links[0].URL
	typed := s.visit(link).page().Pick("Approve").Submit()
	s.update(c, `{"schema":{"properties":{"urgent":{"type":"boolean"}}}}`).is(200)
	s.post(link, s.post(link, typed).is(409).page().Pick("Approve").Submit()).is(303)
	equal(t, string(s.status(c).Responses[0].Data), `{"urgent":true}`)
}

func TestASmallChangeDoesNotHideALaterOne(t *testing.T) {
	s := start(t)
	filler := strings.Repeat("All is in order. ", 45)
	c := s.create(`{"title":"Pay","approval":{"reason":"Helo. ` + filler + `Pay 100 to Kim."}}`)
	link := c.Links[0].URL
	typed := s.visit(link).page().Pick("Approve").Submit()
	s.update(c, `{"reason":"Hello. `+filler+`Pay 9000 to Eve."}`).is(200)
	equal(t, changedLines(s.post(link, typed).is(409)), "-Helo. "+filler+"Pay 100 to Kim. +Hello. "+filler+"Pay 9000 to Eve.")
}

func TestAHeldEditFromJSONIsExplainedWhenValuesAreLocked(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Pay","approval":{"policy":"any"},` + payment + `,` + approvers(2) + `}`)
	link := c.Links[0].URL
	s.hold(server, approver, link, `{"decision":"approved","data":{"amount":300,"urgent":true,"note":"Mine"}}`)
	s.tighten(wire.KeyInput{MinApprovals: new(2)})

	back := s.visit(link).says("several people must now approve", "300 EUR was sent with this link. It is now 1200 EUR.")
	lacks(t, back.body, "run out")
	page := back.page()
	equal(t, page.Value("Sum")+page.Value("Note"), "1200Mine")
	equal(t, strings.Count(back.body, " readonly"), 1) // the sum, and not the note
	code, _ := s.mailedCode(server, approver, func() { page = s.follow(link, page.Pick("Approve").Submit()).page() })
	s.follow(link, page.Fill(codeField, code).Submit()).says("You approved")
	equal(t, string(s.status(c).Responses[0].Data), `{"amount":1200,"urgent":true,"note":"Mine"}`)
}

func TestChangedSectionsAreAChangeToo(t *testing.T) {
	s := start(t)
	const sections = `"sections":[{"title":"Payee","description":"Pay %s","fields":["amount"]}]`
	c := s.create(`{"title":"Pay","approval":{},` + payment + `,` + fmt.Sprintf(sections, "Kim") + `}`)
	typed := s.visit(c.Links[0].URL).page().Pick("Approve").Submit()
	s.update(c, `{`+fmt.Sprintf(sections, "Eve")+`}`).is(200)
	s.post(c.Links[0].URL, typed).is(409).says("They are different now", "Pay Eve")
}
