package app_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

// tighten changes the site's key, and returns the ids of what that closed.
func (s *site) tighten(in wire.KeyInput) (closed []string) {
	s.t.Helper()
	for _, c := range must(s.Keys.Update(s.t.Context(), operator, s.key.ID, in))(s.t).Closed {
		closed = append(closed, c.RequestID)
	}
	return closed
}

func allow(entries ...string) wire.KeyInput { return wire.KeyInput{AllowRecipients: &entries} }

func TestSeveralApprovalsOfDifferentValuesPassNothing(t *testing.T) {
	s := start(t)
	const either = `{"title":"a","approval":{"policy":"any"},` + refund + `,"audience":{"recipients":[{"prefill":{"amount":10}},{"prefill":{"amount":%s}}]}}`
	different, same := s.create(fmt.Sprintf(either, "10000")), s.create(fmt.Sprintf(either, "10.0"))
	equal(t, fmt.Sprint(s.tighten(wire.KeyInput{MinApprovals: new(2)})), "["+different.RequestID+"]")
	for i := range 2 {
		s.answer(different.Links[i].URL, approve).fails(fault.Closed)
		s.answer(same.Links[i].URL, approve).is(201)
	}
	equal(t, s.status(different).Verdict+" "+s.status(same).Verdict, "closed approved")
}

func TestAnEditThatWaitsForItsCodeEndsWhenSeveralMustApprove(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{"policy":"any"},` + payment + `,` + approvers(2) + `}`)
	editor, other := c.Links[0].URL, c.Links[1].URL
	editedCode, _ := s.mailedCode(server, approver, func() { s.follow(editor, s.visit(editor).page().Fill("Sum", "300").Pick("Approve").Submit()) })
	step := s.visit(editor).page()
	id, code := s.hold(server, "p1@acme.example", other, approve)
	s.tighten(wire.KeyInput{MinApprovals: new(2)})

	s.follow(editor, step.Fill("The 8-digit code", editedCode).Submit()).says("was changed", "You entered 300 EUR")
	s.enter(other, id, code).is(201)
	equal(t, s.status(c).Counts.Answered, 1)
}

func TestLooseningAKeyPassesNothingAndGivesNoLinkAway(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{"policy":"any","verify":"none"},` + approvers(2) + `}`)
	s.tighten(wire.KeyInput{MinApprovals: new(2), RequireVerify: new(true)})
	s.confirm(server, approver, c.Links[0].URL, approve).is(201)
	s.tighten(wire.KeyInput{MinApprovals: new(0), RequireVerify: new(false)})
	status := s.status(c)
	equal(t, string(status.Verdict)+status.Pending[0].URL, "pending")
}

func TestATighterKeyHoldsForAllThatIsOpen(t *testing.T) {
	s, server := startWithMail(t)
	const lee = `{"email":"lee@acme.example"}`
	ask := func(rest string) wire.Created {
		return s.create(`{"title":"a","sendEmail":true,"reminders":["2d"],` + rest + `}`)
	}
	excluded, form := ask(`"approval":{"policy":"any"},"audience":{"recipients":[{"email":"kim@example.com"},{}]}`), ask(`"audience":{"recipients":[{"email":"kim@example.com"}]}`)
	mixed, open := ask(`"audience":{"recipients":[{"email":"kim@example.com"},`+lee+`]}`), s.create(openLink)
	untouched := s.as(s.newKey("other", wire.KeyInput{})).create(openLink)

	printed := s.shell().prints("keys", "update", "bot", "--allow-recipients", "@acme.example", "--no-open-links")
	for c, cause := range map[*wire.Created]string{&excluded: "too few people", &form: "nobody is left", &open: "its key may have no open links"} {
		contains(t, printed, "Closed "+c.RequestID+": "+cause)
		equal(t, s.status(*c).Status, "closed")
	}
	lacks(t, printed, mixed.RequestID)
	s.answer(open.URL, hello).fails(fault.Closed)
	s.answer(untouched.URL, hello).is(201)

	barred := s.status(mixed).Pending[0]
	equal(t, fmt.Sprint(barred.Barred, barred.URL), "true")
	s.visit(mixed.Links[0].URL).is(403).says("can no longer be used")
	s.answer(mixed.Links[0].URL, hello).fails(fault.Forbidden)
	s.upload(mixed.Links[0].URL, "a.txt", nil).is(403)
	s.update(mixed, reissuing(mixed, 0, "")).fails(fault.Forbidden, "/reissue/0/email")
	s.pass(2*day, mixed)
	contains(t, s.remind(mixed, "{}").Skipped[0].Reason, "policy")
	equal(t, fmt.Sprint(len(server.To(kim)), len(server.To("lee@acme.example"))), "3 2") // her three invitations, and no reminder
	s.answer(mixed.Links[1].URL, hello).is(201)
	equal(t, s.status(mixed).Status, "closed")
}

func TestTheDashboardSaysWhatSavingAKeyClosed(t *testing.T) {
	s := start(t)
	s.create(`{"title":"Lunch poll","audience":{"kind":"open"}}`)
	admin := s.console()
	saved := admin.post("/keys/"+s.key.ID, url.Values{"no-open-links": {"on"}, "min-retention": {"90d"}}).is(303)
	admin.get(saved.header.Get("Location")[len("/admin"):]).says("This closed 1 open request", "Lunch poll", "Kept for at least 90d")
}

func TestAnErasedApprovalCannotBeHeldToANewList(t *testing.T) {
	s := start(t)
	s.tighten(allow("@acme.example"))
	kept, closed := s.create(`{"title":"a","approval":{},`+approvers(2)+`}`), s.create(`{"title":"a","approval":{},`+approvers(2)+`}`)
	s.answer(kept.Links[0].URL, approve).is(201)
	s.answer(closed.Links[0].URL, approve).is(201)
	must(s.Retention.ErasePerson(t.Context(), operator, approver))(t)
	s.answer(kept.Links[1].URL, approve).is(201)
	equal(t, fmt.Sprint(s.status(kept).Verdict, s.tighten(allow("p1@acme.example"))), "approved["+closed.RequestID+"]")
}

func TestAPolicyHoldsEvenIfEnforcingItWasCutOff(t *testing.T) {
	s := start(t)
	approval, open := s.create(`{"title":"a","approval":{}}`), s.create(openLink)
	db := s.openStore()
	must(0, db.Write(t.Context(), func(tx *store.Tx) error { // all that a command had written when it was killed
		key := must(tx.KeyByName("bot"))(t)
		key.MinApprovals, key.NoOpenLinks, key.UnenforcedSince = 2, true, s.clock.Now()
		return tx.UpdateKey(&key)
	}))(t)
	must(0, db.Close())(t)
	s.answer(approval.Links[0].URL, approve).fails(fault.Closed)
	s.answer(open.URL, hello).fails(fault.Closed)
	s.clock.Advance(time.Minute)
	s.eventually("the closing", func() bool { return s.status(approval).Verdict == "closed" && s.status(open).Status == "closed" })
}

func TestAKeyWithAMinimumRetentionCannotMakeARequestVanish(t *testing.T) {
	s := start(t)
	earlier := s.create(`{"title":"a","retention":"1s","approval":{}}`)
	contains(t, s.shell().prints("keys", "update", "bot", "--min-retention", "90d"), "--min-retention 90d")
	contains(t, s.shell().complains("keys", "update", "bot", "--min-retention", "400d"), "retention.max")
	s.api("POST", "/v1/requests", `{"title":"a","retention":"89d"}`).fails(fault.Forbidden, "/retention")

	byDefault, longer := s.create(`{"title":"a"}`), s.create(`{"title":"a","retention":"100d"}`)
	s.close(longer, "?erase=true").fails(fault.Forbidden, "/erase")
	equal(t, s.status(longer).Status, "pending")
	s.answer(earlier.Links[0].URL, decline).is(201)
	s.close(byDefault, "").is(200)
	s.close(longer, "").is(200)
	s.clock.Advance(90*day - time.Second)
	equal(t, fmt.Sprint(s.status(earlier).Verdict, " ", s.status(byDefault).Status), "declined closed")
	s.close(longer, "?erase=true").fails(fault.Forbidden, "/erase")
	s.shell().prints("requests", "delete", byDefault.RequestID, "--yes") // it binds the key, not the admin
	s.clock.Advance(time.Second)
	s.close(longer, "?erase=true").is(200)

	s.shell().prints("keys", "update", "bot", "--min-retention", "")
	s.close(s.create(`{"title":"a","retention":"1s"}`), "?erase=true").is(200)
}

func TestOnlyANarrowerListVoidsAnErasedPersonsApproval(t *testing.T) {
	s := start(t)
	s.tighten(allow("@acme.example"))
	c := s.create(`{"title":"a","approval":{},` + approvers(2) + `}`)
	s.answer(c.Links[0].URL, approve).is(201)
	must(s.Retention.ErasePerson(t.Context(), operator, approver))(t)
	equal(t, len(s.tighten(allow("@acme.example", "@more.example"))), 0)
	equal(t, len(s.tighten(allow("p1@acme.example"))), 1)
}

func TestARepeatedCallFindsItsRequestUnderATighterPolicy(t *testing.T) {
	s := start(t)
	body := `{"title":"a","idempotencyKey":"k","approval":{"policy":"any"},` + approvers(2) + `}`
	first := s.create(body)
	s.tighten(wire.KeyInput{MinApprovals: new(2)})
	equal(t, s.create(body).RequestID, first.RequestID)
	lacks(t, s.shell().prints("audit"), "policy refusal")
	s.api("POST", "/v1/requests", strings.Replace(body, `"k"`, `"other"`, 1)).is(403)
}
