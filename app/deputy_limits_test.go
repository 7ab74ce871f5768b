package app_test

import (
	"context"
	"fmt"
	"net/url"
	"testing"
	"time"

	"sayso/app/identity/providertest"
)

func TestSomeoneWhoHasLeftAnApprovalDoesNotComeBackAsADeputy(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "max").goAway("kim", 1, 9)
	reassigned, delegated := s.askToApprove("Refund?", "none", "", "kim", "max"), s.askToApprove("Refund?", "none", "", "kim", "max")
	must(s.Ask.Reassign(t.Context(), operator, reassigned.RequestID, atAcme("kim"), atAcme("ana")))(t)
	s.answer(delegated.Links[0].URL, delegateTo(atAcme("ana"))).is(200)
	equal(t, s.deciders(reassigned)+s.deciders(delegated), "[max ana][max ana]")
}

func TestAnApprovalThatSomeoneHasBegunStaysWithThem(t *testing.T) {
	s, server := withTeam(t)
	held, saved := s.askToApprove("Held", "email", "", "kim"), s.askToApprove("Saved", "email", refund+",", "kim")
	s.post(saved.Links[0].URL, s.visit(saved.Links[0].URL).page().Fill("Comment", "Ask legal").Press("Save and finish later")).is(303)
	s.invitation(server, "kim")
	id, code := s.hold(server, atAcme("kim"), held.Links[0].URL, decline)
	equal(t, s.byMail(server, "kim").goAway("max", 1, 9).titlesIn("waiting"), "Held, Saved")
	s.enter(held.Links[0].URL, id, code).is(201)
	equal(t, s.status(held).Verdict, "declined")
}

func TestASeatThatIsGivenToSomeoneAwayReachesTheirDeputyWithItsComment(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "kim").goAway("max", 1, 9)
	link := s.askToApprove("Refund?", "none", "", "lee").Links[0].URL
	typed := s.visit(link).page().Fill("Comment", "Only if it is signed").Fill("Their email address", atAcme("kim")).Press("Pass it on")
	s.follow(link, typed).says("max@acme.example is asked to decide")
	s.post(link, typed).is(200)
	s.visit(s.invitation(server, "max").Link()).says("lee@acme.example", "Only if it is signed")

	c := s.askToApprove("Refund?", "none", "", "lee")
	for range 2 {
		holder := must(s.Ask.Reassign(t.Context(), operator, c.RequestID, atAcme("lee"), atAcme("kim")))(t)
		equal(t, holder.Email+" "+string(holder.EmailStatus), "max@acme.example sent")
	}
}

func TestARevisionAsksTheOneWhoWasAwayAndNotTheirFormerDeputy(t *testing.T) {
	s, server := withTeam(t)
	kim := s.byMail(server, "kim")
	kim.goAway("max", 1, 9)
	first := s.askToApprove("Refund?", "email", "", "kim")
	second := s.create(`{"revises":"` + first.RequestID + `"}`)
	equal(t, s.status(second).Pending[0].OnBehalfOf, atAcme("kim"))
	contains(t, s.visit(first.Links[0].URL).header.Get("Link"), second.Links[0].URL)

	kim.post("/inbox/deputy/end", url.Values{})
	third := s.create(`{"revises":"` + second.RequestID + `"}`)
	equal(t, s.deciders(third), "[kim]")
	equal(t, s.visit(second.Links[0].URL).header.Get("Link"), "")
}

func TestARevisionKeepsWhatItKnewOfSomeoneWhoWasAway(t *testing.T) {
	s, server := withTeam(t)
	kim := s.byMail(server, "kim")
	kim.goAway("max", 1, 9)
	prefilled := s.create(`{"title":"a","approval":{"verify":"none"},"schema":{"properties":{"amount":{"type":"integer"}}},
		"audience":{"recipients":[{"email":"kim@acme.example","prefill":{"amount":120}}]}}`)
	standIn := s.create(staged("", "kim", "max after 4h"))
	twice := s.askToApprove("Refund?", "none", "", "kim", "lee")
	kim.goAway("ana", 1, 9)
	s.answer(twice.Links[0].URL, delegateTo(atAcme("kim"))).is(200)
	kim.post("/inbox/deputy/end", url.Values{})

	named := s.create(`{"revises":"` + prefilled.RequestID + `","audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	equal(t, s.visit(named.Links[0].URL).page().Value("Amount"), "120")
	equal(t, s.visit(prefilled.Links[0].URL).header.Get("Link"), "")
	equal(t, s.turns(s.create(`{"revises":"`+standIn.RequestID+`"}`)), "pending in 1: [kim] then [max]")
	equal(t, s.deciders(s.create(`{"revises":"`+twice.RequestID+`"}`)), "[kim ana]")
}

func TestASeatThatComesBackFromADeputyIsReportedWhereItIs(t *testing.T) {
	s, server := withTeam(t)
	server.Refuse(atAcme("typo"), 550)
	kim, deputy := s.byMail(server, "kim"), s.byMail(server, "max")
	kim.goAway("max", 1, 9)
	deputy.goAway("typo", 1, 9)
	c := s.askToApprove("Refund?", "none", "", "lee")
	s.answer(c.Links[0].URL, delegateTo(atAcme("kim"))).is(200)
	s.eventually("the seat to come back", func() bool { return s.deciders(c) == "[max]" })
	s.visit(c.Links[0].URL).says("max@acme.example is asked to decide")

	kim.post("/inbox/deputy/end", url.Values{})
	equal(t, s.deciders(s.create(`{"revises":"`+c.RequestID+`"}`)), "[kim]")
}

func TestAStandInWhoIsReassignedMayMoveUpAtOnce(t *testing.T) {
	s, server := withTeam(t)
	s.byMail(server, "kim").goAway("max", 2, 9)
	c := s.create(staged("", "kim", "lee after 48h"))
	s.stop()
	s.clock.Advance(day)
	stopped := s.open()
	defer stopped.Close()
	holder := background(func() string {
		pending, err := stopped.Ask.Reassign(t.Context(), operator, c.RequestID, atAcme("lee"), atAcme("max"))
		return fmt.Sprint(pending.Email, " ", err)
	})
	patience, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	must(0, s.clock.BlockUntilContext(patience, 1))(t) // it waits for an invitation that nobody is there to send
	s.clock.Advance(time.Minute)
	equal(t, holder(), "max@acme.example <nil>")
}

func TestAnAdminSeesAndEndsAnAbsence(t *testing.T) {
	s, server := withTeam(t)
	kim, admin := s.byMail(server, "kim"), s.console()
	kim.goAway("max", 1, 9)
	end := admin.get("/sign-ins").says("Deputies", atAcme("max")).page().Press("End, and sign out kim@acme.example")
	for range 2 {
		admin.post("/sign-ins/end", end).is(303)
	}
	lacks(t, admin.get("/sign-ins").is(200).body, atAcme("kim"))
	contains(t, s.auditTrail(), "(admin link): absence end")
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "kim")), "[kim]")
}

func TestAnAbsenceEndsWithTheWayInThatItRestsOn(t *testing.T) {
	s, server, provider := startWithProvider(t, "SAYSO_GROUPS_TEAM=lee@acme.example")
	s.atProvider(provider, "kim").goAway("max", 1, 9)
	s.byMail(server, "lee").goAway("ana", 1, 9)
	restart := func(env ...string) {
		s.stop()
		s.configure(append(server.Env(), env...)...)
		s.clock.Advance(time.Minute)
		s.serve()
	}
	restart(append(provider.Env(), "SAYSO_OIDC_ONLY=true")...)
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "kim", "lee")), "[lee max]")
	restart(providertest.Start(t).Env()...)
	equal(t, s.deciders(s.askToApprove("Refund?", "email", "", "kim", "lee")), "[kim lee]")
}

func TestAFormOfOnePersonsInboxDoesNothingInAnothers(t *testing.T) {
	s, server := withTeam(t)
	typed := s.byMail(server, "kim").get("/inbox/deputy").page().Fill("Your deputy's email address", atAcme("ana")).Fill("Last day away", "2027-03-09").Press("Appoint this deputy")
	s.byMail(server, "max").post("/inbox/deputy", typed).is(409).says("nothing was changed", "Signed in as max@acme.example")
	lacks(t, s.auditTrail(), "absence")
}
