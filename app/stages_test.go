package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// staged returns an approval that Sayso mails. Its people are given as "kim", "lee after 4h" or "ana in 2", and are at acme.example.
func staged(approval string, people ...string) string {
	var recipients []string
	for _, person := range people {
		words := strings.Fields(person)
		members := []string{fmt.Sprintf(`"email":%q`, atAcme(words[0]))}
		for pair := range slices.Chunk(words[1:], 2) {
			members = append(members, fmt.Sprintf(map[string]string{"after": `"after":%q`, "in": `"stage":%s`}[pair[0]], pair[1]))
		}
		recipients = append(recipients, "{"+strings.Join(members, ",")+"}")
	}
	return `{"title":"Buy 12 laptops?","sendEmail":true,"approval":{` + approval + `},"audience":{"recipients":[` + strings.Join(recipients, ",") + `]}}`
}

func atAcme(name string) string { return name + "@acme.example" }

// invitation waits for the first mail to someone at acme.example.
func (s *site) invitation(server *mailtest.Server, name string) mailtest.Message {
	s.t.Helper()
	s.eventually("the mail to "+name, func() bool { return len(server.To(atAcme(name))) > 0 })
	return server.To(atAcme(name))[0]
}

// turns says which stage a request has reached, who can decide, and who is still to be asked.
func (s *site) turns(c wire.Created) string {
	s.t.Helper()
	status := s.status(c)
	names := func(people []wire.Pending) (list []string) {
		for _, p := range people {
			list = append(list, strings.TrimSuffix(p.Email, atAcme("")))
		}
		return list
	}
	return fmt.Sprint(status.Verdict, " in ", status.Stage, ": ", names(status.Pending), " then ", names(status.Upcoming))
}

func (s *site) eventStory() string {
	var seen []string
	for _, e := range s.events() {
		seen = append(seen, fmt.Sprint(e.Type, " ", e.Data.Stage, strings.Repeat(" receipt", min(1, len(e.Data.Receipt)))))
	}
	return strings.Join(seen, ", ")
}

func TestStagesDecideInTurn(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged(`"stagePolicies":["any","2"]`, "kim", "jo", "ana in 2", "bo in 2", "cy in 2"))
	equal(t, fmt.Sprint(c.Links[0].Email, c.Links[2].Email, c.Links[2].Stage, c.Links[2].URL), "sentlater2")
	equal(t, s.turns(c), "pending in 1: [kim jo] then [ana bo cy]")
	equal(t, s.status(c).Counts, wire.Counts{Asked: 2, Pending: 2})
	equal(t, len(server.To(atAcme("ana"))), 0)

	kim, jo := s.invitation(server, "kim").Link(), s.invitation(server, "jo").Link()
	josPage := s.visit(jo).says("Stage 1: Now. Approvals so far: 0 of 1", "Stage 2: Later. Approvals needed: 2 of 3").page()
	s.post(kim, s.visit(kim).page().Pick("Approve").Fill("Comment", "Within <budget>").Submit()).is(303)
	s.visit(kim).says("You approved", "Waiting for others, in stage 2 of 2")
	equal(t, s.turns(c), "pending in 2: [ana bo cy] then []")
	s.post(jo, josPage.Pick("Decline").Fill("Comment", "Too dear").Submit()).is(410).says("Your stage has been approved", "not recorded", "Too dear")
	s.answer(jo, decline).fails(fault.Decided)

	mail := s.invitation(server, "ana")
	contains(t, mail.Text, "Stage: 2 of 2")
	lacks(t, mail.Text, "budget")
	s.visit(mail.Link()).says("Stage 1: Approved", "Approved: kim@acme.example", "Within <budget>", "Stage 2: Now. Approvals so far: 0 of 2")
	page := decode[wire.Page](s.send("GET", mail.Link(), "", "Accept", "application/json"))
	equal(t, fmt.Sprint(page.Stage, page.Stages, page.Decisions[0].Comment, page.Approval.Policy), "2 [{2 1 1} {3 2 0}]Within <budget>2")

	s.answer(mail.Link(), approve).is(201)
	s.answer(s.invitation(server, "bo").Link(), decline).is(201)
	s.answer(s.invitation(server, "cy").Link(), approve).is(201)
	claims := s.claims(c)
	equal(t, fmt.Sprint(claims.Verdict, claims.StagePolicies, len(claims.Asked), claims.Decisions[0].Stage, claims.Decisions[3].Stage), "approved[any 2] 5 1 2")
	equal(t, s.eventStory(), "response.submitted 2, request.advanced 2, response.submitted 2, response.submitted 2, response.submitted 2, request.completed 2 receipt")
	equal(t, s.status(c).Responses[0].Stage, 1)
	contains(t, s.api("GET", "/v1/requests/"+c.RequestID+"/export", "").body, `"Changes requested","On behalf of","Stage","Stand-in"`)
}

func TestAnApprovalWithoutTurnsSaysNothingOfThem(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee"))
	s.answer(s.invitation(server, "kim").Link(), `{"decision":"approved","comment":"qqmine"}`).is(201)
	lacks(t, s.visit(s.invitation(server, "lee").Link()).body, "qqmine")
	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
	lacks(t, s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").body, "stage")
	lacks(t, s.api("GET", "/v1/events", "").body, "advanced")
}

func TestALaterLinkWorksOnlyInItsTurn(t *testing.T) {
	s, _ := startWithMail(t)
	c := s.create(staged(`"verify":"none","details":{"secret":"qqplan"}`, "kim", "lee in 2"))
	lee := c.Links[1].URL
	lacks(t, s.visit(lee).is(409).says("It is not your turn yet").body, "qqplan")
	s.answer(lee, approve).fails(fault.Conflict)
	s.answer(lee, `{"delegateTo":"max@acme.example"}`).fails(fault.Conflict)
	contains(t, s.remind(c, "").Skipped[1].Reason, "their turn has not come")
	s.answer(c.Links[0].URL, approve).is(201)
	s.visit(lee).says("Not verified: the sender of this request had that link too")
	s.answer(lee, approve).is(201)
	equal(t, s.status(c).Verdict, "approved")
}

func TestARefusalEndsItBeforeLaterPeopleHearOfIt(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee after 1h", "ana in 2"))
	s.answer(s.invitation(server, "kim").Link(), decline).is(201)
	s.run(2 * time.Hour)
	s.pass(0, c)
	equal(t, s.turns(c), "declined in 1: [] then []")
	equal(t, len(server.To(atAcme("lee")))+len(server.To(atAcme("ana"))), 0)
	claims := s.claims(c)
	equal(t, fmt.Sprint(len(claims.Asked), len(claims.NotAsked), claims.NotAsked[0].After), "1 2 1h")
}

func TestAStandInIsAskedOnTimeAcrossARestart(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "ana in 2", "bo in 2 after 4h"))
	s.run(10 * time.Hour) // their time counts from their own stage's start
	s.answer(s.invitation(server, "kim").Link(), approve).is(201)
	equal(t, s.status(c).Upcoming[0].AskAt, s.clock.Now().Add(4*time.Hour).UTC())
	s.stopFor(4*time.Hour - time.Second)
	s.sweep()
	equal(t, s.turns(c), "pending in 2: [ana] then [bo]")

	s.clock.Advance(time.Second) // and nothing but the job loop acts
	mail := s.invitation(server, "bo")
	contains(t, mail.Text, "as a stand-in")
	equal(t, s.turns(c), "pending in 2: [ana bo] then []")
	s.visit(mail.Link()).says("You are asked as a stand-in")
	s.answer(mail.Link(), approve).is(201)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Verdict, status.Responses[1].StandIn, s.claims(c).Decisions[1].StandIn), "approvedtrue true")
	equal(t, s.eventStory(), "response.submitted 2, request.advanced 2, request.advanced 2, response.submitted 2, request.completed 2 receipt")
}

func TestAStandInIsAskedOnceTheRequestLastsLongEnough(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee after 4h"))
	contains(t, s.update(c, `{"expiresIn":"3h"}`).is(200).body, "expires before a stand-in is due")
	contains(t, s.status(c).Next, "give it a later expiresIn")
	s.update(c, `{"expiresIn":"1d"}`).is(200)
	contains(t, s.status(c).Next, "Sayso asks those in upcoming")
	s.run(4 * time.Hour)
	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
}

func TestRemindersCountFromAPersonsOwnInvitation(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(strings.Replace(staged("", "kim", "lee in 2"), "{", `{"reminders":["2d"],`, 1))
	kim := s.invitation(server, "kim").Link()
	s.pass(day, c)
	s.answer(kim, approve).is(201)
	s.pass(0, c)
	equal(t, fmt.Sprint(s.status(c).Pending[0].RemindersDue), fmt.Sprint([]time.Time{s.clock.Now().Add(2 * day).UTC()}))
	s.pass(day+time.Hour, c)
	equal(t, len(server.To(atAcme("lee"))), 1)
	s.pass(day, c)
	equal(t, fmt.Sprint(len(server.To(atAcme("kim"))), len(server.To(atAcme("lee")))), "1 2")
}

func TestSimultaneousDecisionsAtAStagesEndGiveOneResult(t *testing.T) {
	s, server := startWithMail(t)
	var people []string
	for i := range 12 {
		people = append(people, fmt.Sprint("p", i))
	}
	c := s.create(staged(`"verify":"none","stagePolicies":["2","all"]`, append(people, "lee in 2")...))
	equal(t, fmt.Sprint(together(12, func(i int) reply { return s.answer(c.Links[i].URL, approve) })), "map[201:2 410:10]")
	s.pass(0, c)
	equal(t, s.turns(c), "pending in 2: [lee] then []")
	equal(t, len(server.To(atAcme("lee"))), 1)
	equal(t, s.eventStory(), "response.submitted 1, response.submitted 2, request.advanced 2")

	for range 10 { // one approves, and one who could end the stage refuses
		c := s.create(staged(`"verify":"none"`, "kim", "jo after 1s", "lee in 2"))
		s.run(time.Second)
		counts := together(2, func(i int) reply { return s.answer(c.Links[i].URL, []string{approve, decline}[i]) })
		equal(t, fmt.Sprint(counts), "map[201:1 410:1]")
		want := map[wire.Decision]string{"approved": "pending in 2: [lee] then []", "declined": "declined in 1: [kim] then []"}
		equal(t, s.turns(c), want[s.status(c).Responses[0].Decision])
	}
}

func TestStagesThatCannotWorkAreRefusedWithTheMend(t *testing.T) {
	s, _ := startWithMail(t)
	const second = "/audience/recipients/1"
	for _, c := range []struct{ body, pointer, mend string }{
		{staged("", "kim", "lee in 3"), second + "/stage", "Nobody is in stage 2"},
		{staged("", "kim in 2"), "/audience/recipients/0/stage", "Nobody is in stage 1"},
		{staged("", "kim in 0", "lee in 1"), "/audience/recipients/0/stage", "count from 1"},
		{staged("", "kim", "lee in 11"), second + "/stage", "from 1 to 10"},
		{staged("", "kim", "lee in -1"), second + "/stage", "from 1 to 10"},
		{staged("", "kim", "lee in 2 after 1h"), second + "/after", "only stand-ins"},
		{staged("", "kim", "lee after 7d"), second + "/after", "would never be asked"},
		{staged("", "kim", "KIM+x in 2"), second + "/email", "one person counts once"},
		{staged(`"stagePolicies":["any","2"]`, "kim", "lee in 2", "bo in 2 after 1h"), "/approval/stagePolicies/1", "Stand-ins do not count"},
		{staged(`"policy":"2"`, "kim", "jo", "lee in 2"), "/approval/policy", "stage 2 needs 2"},
		{staged(`"stagePolicies":["any"]`, "kim", "lee in 2"), "/approval/stagePolicies", "one policy for each stage"},
		{strings.Replace(staged("", "kim", "lee in 2"), `"sendEmail":true,`, "", 1), "/sendEmail", `Add "sendEmail":true`},
		{strings.Replace(staged("", "kim", "lee in 2"), `"email":"lee@acme.example"`, `"name":"Lee"`, 1), second + "/email", "when their turn comes"},
		{strings.Replace(staged("", "kim", "lee in 2"), `"approval":{},`, "", 1), second + "/stage", "Only an approval"},
		{strings.Replace(staged("", "kim", "lee after 1h"), `"approval":{},`, "", 1), second + "/after", "Only an approval"},
	} {
		contains(t, s.api("POST", "/v1/requests", c.body).fails(fault.InvalidRequest, c.pointer).Detail, c.mend)
	}
	contains(t, start(t).api("POST", "/v1/requests", staged("", "kim", "lee in 2")).fails(fault.InvalidRequest, second+"/stage").Detail, "smtp.host")
}

func TestTheKeysPolicyHoldsInEveryStage(t *testing.T) {
	s, server := startWithMail(t)
	s.tighten(wire.KeyInput{MinApprovals: new(2), AllowRecipients: &[]string{atAcme("kim"), atAcme("lee"), atAcme("bo")}})
	s.api("POST", "/v1/requests", staged("", "kim", "lee after 1h")).fails(fault.Forbidden, "/approval/policy")
	s.api("POST", "/v1/requests", staged("", "kim", "lee in 2", "eve in 2 after 1h")).fails(fault.Forbidden, "/audience/recipients/2/email")

	c := s.create(staged("", "kim", "lee in 2", "bo in 2 after 1h"))
	s.tighten(allow(atAcme("kim"), atAcme("lee")))
	s.answer(s.invitation(server, "kim").Link(), approve).is(201)
	s.run(2 * time.Hour)
	s.pass(0, c)
	equal(t, len(server.To(atAcme("bo"))), 0)
	equal(t, fmt.Sprint(s.tighten(wire.KeyInput{MinApprovals: new(3)})), "["+c.RequestID+"]")
}

func TestAnUpdateKeepsTheStagesSound(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(staged("", "kim", "lee in 2"))
	s.update(c, `{"removeRecipientIds":["`+c.Links[1].RecipientID+`"]}`).fails(fault.InvalidRequest, "/removeRecipientIds")
	s.update(c, `{"addRecipients":[{"email":"bo@acme.example","stage":3}]}`).fails(fault.InvalidRequest, "/addRecipients/0/stage")
	s.update(c, `{"addRecipients":[{"email":"bo@acme.example","after":"30d"}]}`).fails(fault.InvalidRequest, "/addRecipients/0/after")
	equal(t, s.reissue(c, 1, `"email":"max@acme.example"`).Email, wire.EmailLater)
	s.run(2 * time.Hour)
	s.update(c, `{"addRecipients":[{"email":"bo@acme.example","after":"1h"},{"email":"cy@acme.example","stage":2}]}`).is(200)
	equal(t, s.turns(c), "pending in 1: [kim bo] then [max cy]")
	s.answer(s.invitation(server, "bo").Link(), approve).is(201)
	lacks(t, s.invitation(server, "max").Text, "replaces an earlier one")
}

func TestAPreviewShowsTheStagesAndAsksNobody(t *testing.T) {
	s, server := startWithMail(t)
	preview := decode[wire.Preview](s.api("POST", "/v1/requests/preview", staged("", "ana in 2", "lee after 1m", "kim")).is(200))
	contains(t, preview.Outline, "in stage 1, 1 of 1 must approve (stand-ins: 1); then in stage 2, 1 of 1 must approve.")
	s.run(2 * time.Minute)
	page := s.visit(preview.URL).is(200).says("Stage 2: Later").page()
	s.post(preview.URL, page.Fill("Their email address", atAcme("max")).Press("Pass it on")).says("That was a preview")
	for _, name := range []string{"kim", "lee", "ana", "max"} {
		equal(t, len(server.To(atAcme(name))), 0)
	}
}

func TestManyUpcomingPeopleArePagedForAnAgent(t *testing.T) {
	s, _ := startWithMail(t)
	people := []string{"kim"}
	for i := range 300 {
		people = append(people, fmt.Sprintf("p%d in 2", i))
	}
	c, agent := s.create(staged("", people...)), s.agent()
	status := agent.status(c, "")
	listed := len(status.Pending) + len(status.Upcoming)
	for pages := 0; status.PendingCursor != ""; pages++ {
		equal(t, pages < 20, true)
		status = agent.status(c, `"pendingCursor":%q`, status.PendingCursor)
		listed += len(status.Pending) + len(status.Upcoming)
	}
	equal(t, listed, 301)
}

func TestAskRunsStagesFromTheCommandLine(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_GROUPS_FINANCE=ana@acme.example,bo@acme.example")
	sh := s.shell("SAYSO_API_KEY=" + s.key.Key)
	ask := func(args ...string) []string {
		return append([]string{"ask", "Buy?", "--url", s.url, "--to", atAcme("kim")}, args...)
	}
	contains(t, sh.complains(ask("--then", atAcme("lee"))...), "--then is for an approval")
	contains(t, sh.complains(ask("--approval", "--stand-in", atAcme("lee"))...), "such as 4h=")
	contains(t, sh.complains(ask("--approval", "--stand-in", "4h=,")...), "it names nobody")
	contains(t, sh.complains(ask("--approval", "--stand-in", "30d="+atAcme("lee"))...), "sayso: --stand-in: The request expires")
	contains(t, sh.complains(ask("--approval", "--then", "group:legal")...), "sayso: --then: There is no group")
	contains(t, sh.complains(ask("--approval", "--then", atAcme("lee"), "--policy", "any,2")...), "sayso: --policy")

	done := background(func() string {
		return sh.prints(ask("--approval", "--stand-in", "4h=Lee, Jo <lee@acme.example>", "--then", "group:finance, cy@acme.example", "--policy", "all,2")...)
	})
	s.invitation(server, "kim")
	s.clock.Advance(4 * time.Hour)
	contains(t, s.invitation(server, "lee").Text, "Hello Lee, Jo")
	for _, name := range []string{"lee", "ana", "cy"} {
		s.answer(s.invitation(server, name).Link(), approve).is(201)
	}
	contains(t, done(), `"approved"`)
}
