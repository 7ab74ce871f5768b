package app_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// goAway names a deputy at acme.example for days of March 2027. The clock starts at noon UTC on the first.
func (b browser) goAway(deputy string, first, last int) reply {
	b.s.t.Helper()
	date := func(day int) []string { return []string{fmt.Sprintf("2027-03-%02d", day)} }
	return b.post("/inbox/deputy", url.Values{"deputy": {atAcme(deputy)}, "first-day": date(first), "last-day": date(last), "zone": {"Asia/Tokyo"}})
}

// withTeam has people who can sign in before anything is asked of them.
func withTeam(t *testing.T) (*site, *mailtest.Server) {
	return startWithMail(t, "SAYSO_GROUPS_TEAM=kim@acme.example,max@acme.example")
}

func (s *site) deciders(c wire.Created) string {
	s.t.Helper()
	_, people, _ := strings.Cut(s.turns(c), ": ")
	deciders, _, _ := strings.Cut(people, " then")
	return deciders
}

func TestADeputyGetsWhatWaitsAndWhatComesDuringAnAbsence(t *testing.T) {
	s, server := startWithMail(t)
	waiting := s.askToApprove("Waiting", "email", "", "kim")
	s.create(`{"title":"A form","audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	kim := s.byMail(server, "kim")
	inbox := kim.goAway("max", 1, 2).says("Until the end of 2 March 2027, your approvals go to max@acme.example", "Passed on to max@acme.example")
	equal(t, inbox.titlesIn("waiting"), "A form")
	contains(t, s.invitation(server, "max").Text, "kim@acme.example has passed it on to you")
	s.visit(waiting.Links[0].URL).says("You passed it on")

	during := s.askToApprove("During", "email", "", "kim", "lee")
	equal(t, fmt.Sprint(during.Links[0].Address, " ", during.Links[1].Address), "lee@acme.example max@acme.example")
	contains(t, fmt.Sprint(during.Warnings), "max@acme.example is asked in the place of kim@acme.example")
	s.eventually("the confirmation", func() bool { return len(server.To(atAcme("kim"))) == 2 })
	contains(t, server.To(atAcme("kim"))[1].Text, "From 1 March 2027 to 2 March 2027, your approvals will go to max@acme.example")

	s.byMail(server, "max").decide(s.invitation(server, "max").Link(), "Approve")
	status := s.status(waiting)
	equal(t, fmt.Sprint(status.Verdict, " ", status.Responses[0].OnBehalfOf, " ", status.Unverified), "approved kim@acme.example false")
	contains(t, s.auditTrail(), " (absence): approval remove")

	s.clock.Advance(27*time.Hour - time.Second) // the second ends in Tokyo at 15:00 UTC
	equal(t, s.deciders(s.askToApprove("Just in time", "email", "", "kim")), "[max]")
	s.clock.Advance(time.Second)
	equal(t, s.deciders(s.askToApprove("After", "email", "", "kim")), "[kim]")
}

func TestAnAbsenceBeginsOnItsDayEvenIfSaysoWasStoppedThen(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "kim").goAway("max", 3, 9).says("From 3 March 2027 to 9 March 2027")
	c := s.askToApprove("Refund?", "email", "", "kim")
	equal(t, s.deciders(c), "[kim]")
	s.stop()
	s.clock.Advance(2 * day)
	s.serve()
	s.eventually("the deputy", func() bool { return s.deciders(c) == "[max]" })
}

func TestADeputyIsAskedWhenTheAbsentOnesTurnComesOrTheyAreAdded(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "kim").goAway("max", 1, 9)
	c := s.create(staged("", "lee", "kim in 2"))
	equal(t, s.turns(c), "pending in 1: [lee] then [kim]")
	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
	equal(t, s.turns(c), "pending in 2: [max] then []")

	c = s.askToApprove("Refund?", "email", "", "lee")
	updated := decode[wire.Status](s.update(c, `{"addRecipients":[{"email":"kim@acme.example"}]}`).is(200))
	equal(t, s.deciders(c), "[lee max]")
	equal(t, updated.Links[0].Address, atAcme("max"))
	contains(t, fmt.Sprint(updated.Warnings), "in the place of kim@acme.example")
}

func TestASeatStaysWhereTheRulesOfDelegationKeepItFromTheDeputy(t *testing.T) {
	s, server, _ := startWithProvider(t, "SAYSO_GROUPS_TEAM=kim@acme.example")
	s.byMail(server, "kim").goAway("max", 1, 9).says("Those that need single sign-on stay with you")
	equal(t, s.deciders(s.askToApprove("One person counts once", "email", "", "kim", "max")), "[kim max]")
	equal(t, s.deciders(s.askToApprove("A mailed link is no SSO", "sso", "", "kim")), "[kim]")
	s.tighten(allow(atAcme("kim")))
	equal(t, s.deciders(s.askToApprove("The key decides who may approve", "email", "", "kim")), "[kim]")
}

func TestASeatGoesNeverInCircles(t *testing.T) {
	s, server := withTeam(t)
	kim, deputy := s.byMail(server, "kim"), s.byMail(server, "max")
	kim.goAway("max", 1, 9)
	deputy.goAway("kim", 1, 9)
	equal(t, s.deciders(s.askToApprove("Both away", "email", "", "kim")), "[max]")
	deputy.goAway("ana", 1, 9)
	equal(t, s.deciders(s.askToApprove("A deputy's deputy", "email", "", "kim")), "[ana]")

	server.Refuse(atAcme("typo"), 550)
	kim.goAway("typo", 1, 9)
	c := s.askToApprove("A mail that bounces", "email", "", "kim")
	s.eventually("the seat to come back", func() bool { return s.deciders(c) == "[kim]" })
	lacks(t, kim.get("/inbox").titlesIn("dealt"), "bounces")
}

func TestNamingADeputyAtTheProviderTakesARecentSignInAndCoversSSO(t *testing.T) {
	s, server, provider := startWithProvider(t)
	kim := s.atProvider(provider, "kim")
	s.clock.Advance(identity.RecentSignIn)
	equal(t, kim.goAway("max", 1, 9).is(422).says("last 15 minutes").page().Value("Last day away"), "2027-03-09")
	kim.get(kim.leaveFor(provider, kim.get("/inbox/deputy").href("Use single sign-on"), account("kim"))).says("First day away")
	lacks(t, kim.goAway("max", 1, 9).is(200).body, "stay with you")

	named := s.clock.Now()
	s.clock.Advance(day)
	c := s.askToApprove("Refund?", "sso", "", "kim")
	s.atProvider(provider, "max").decide(s.invitation(server, "max").Link(), "Approve")
	signed := s.signedReceipt(c)
	equal(t, fmt.Sprint(signed.Verdict, " ", signed.Asked[0].Verified, " ", signed.Asked[0].Subject), "approved sso id-of-kim")
	equal(t, signed.Asked[0].DeputyNamedAt.Equal(named), true)
}

func TestAWrongAbsenceIsRefusedBesideItsFieldAndKept(t *testing.T) {
	s, server := withTeam(t)
	kim := s.byMail(server, "kim")
	const address, first, last = "Your deputy's email address", "First day away", "Last day away"
	for _, test := range []struct{ deputy, first, last, field, message string }{
		{"max", "2027-03-01", "2027-03-09", address, "Enter one email address"},
		{"KIM+away@acme.example", "2027-03-01", "2027-03-09", address, "someone else's"},
		{"max@other.example", "2027-03-01", "2027-03-09", address, "ends in @acme.example"},
		{atAcme("max"), "", "2027-03-09", first, "Enter a date"},
		{atAcme("max"), "0001-01-01", "2027-03-09", first, "Enter a date"},
		{atAcme("max"), "2027-03-09", "2027-03-08", last, "not before the first"},
		{atAcme("max"), "2027-02-01", "2027-02-28", last, "today or a later day"},
		{atAcme("max"), "2027-03-01", "2028-03-09", last, "within 12 months"},
	} {
		typed := kim.get("/inbox/deputy").page().Fill(address, test.deputy).Fill(first, test.first).Fill(last, test.last).Press("Appoint this deputy")
		page := kim.post("/inbox/deputy", typed).is(422).page()
		contains(t, page.Error(test.field), test.message)
		equal(t, page.Value(address)+page.Value(last), test.deputy+test.last)
	}
	lacks(t, s.auditTrail(), "absence")
}

func TestAnAbsenceCanBeEndedAndIsSafeToRepeat(t *testing.T) {
	s, server := withTeam(t)
	kim := s.byMail(server, "kim")
	for range 2 {
		kim.goAway("max", 1, 9).is(200)
	}
	for range 2 {
		kim.post("/inbox/deputy/end", url.Values{}).says("You have no deputy now")
	}
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "kim")), "[kim]")
	equal(t, strings.Count(s.auditTrail(), "absence"), 3)
}

func TestARestoreBringsNoDismissedDeputyBack(t *testing.T) {
	s, server := withTeam(t)
	kim := s.byMail(server, "kim")
	kim.goAway("max", 1, 9)
	file := s.backUp()
	kim.post("/inbox/deputy/end", url.Values{})
	contains(t, s.restoreFrom(file), "name their deputy again: 1")
	kim.once("/inbox", nil).is(303)
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "kim")), "[kim]")
}

func TestSignInsAndAbsencesAreExportedAndErasedWithTheirPerson(t *testing.T) {
	s, server, provider := startWithProvider(t, "SAYSO_GROUPS_TEAM=lee@acme.example")
	kim := s.atProvider(provider, "kim")
	kim.decide(s.askToApprove("Refund?", "sso", "", "kim").Links[0].URL, "Approve")
	kim.goAway("max", 1, 9)
	s.byMail(server, "lee").goAway("kim", 1, 9)
	person := must(s.Retention.ExportPerson(t.Context(), operator, atAcme("kim")))(t)
	equal(t, fmt.Sprint(len(person.SignIns), len(person.Absences)), "1 2")
	equal(t, person.SignIns[0].Subject+" "+person.Requests[0].SignedInAs.Subject, "id-of-kim id-of-kim")

	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, atAcme("kim")))(t).Left.Empty(), true)
	kim.once("/inbox", nil).is(303)
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "lee")), "[lee]")
	lacks(t, string(wire.Encode(must(s.Operator.Audit(t.Context(), operator, wire.AuditInput{}))(t))), "kim@")
}
