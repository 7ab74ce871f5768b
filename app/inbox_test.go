package app_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/ask"
	"sayso/app/identity"
	"sayso/app/wire"
)

func TestTheInboxListsWhatOneCanAnswerNowSoonestFirst(t *testing.T) {
	s, server := startWithMail(t)
	s.askToApprove("Later", "email", `"expiresIn":"3d",`, "kim")
	s.create(`{"title":"A form","expiresIn":"2d","audience":{"recipients":[{"email":"KIM@acme.example"}]}}`)
	s.askToApprove("Sooner", "email", `"expiresIn":"1h",`, "kim", "lee")
	s.askToApprove("Not hers", "email", "", "lee")
	s.close(s.askToApprove("Closed", "email", "", "kim"), "").is(200)
	s.api("POST", "/v1/requests/preview", `{"title":"A preview","audience":{"recipients":[{"email":"kim@acme.example"}]}}`).is(200)
	s.create(staged("", "lee", "kim in 2"))
	kim := s.byMail(server, "kim")
	equal(t, kim.get("/inbox").titlesIn("waiting"), "Sooner, A form, Later")

	s.answer(s.invitation(server, "lee").Link(), approve).is(201)
	s.clock.Advance(time.Hour)
	equal(t, kim.get("/inbox").titlesIn("waiting"), "A form, Later, Buy 12 laptops?")
}

func TestSomeoneWhoIsSignedInDecidesWithoutCodesAndIsLedOn(t *testing.T) {
	s, server := startWithMail(t)
	var asked []wire.Created
	for i, verify := range []string{"email", "none", ""} {
		asked = append(asked, s.askToApprove(fmt.Sprint("Refund ", i), verify, fmt.Sprintf(`"expiresIn":"%dh",`, i+1), "kim"))
	}
	kim := s.byMail(server, "kim")
	form := kim.get(kim.get("/inbox").href("Refund 0"))
	lacks(t, form.page().Text(), "code")
	receipt := kim.decide(asked[0].Links[0].URL, "Approve").says("You approved", "Refund 1")
	equal(t, s.status(asked[1]).Verdict, "pending")
	receipt = kim.decide(receipt.href("Open the next request"), "Decline").says("Refund 2")
	kim.decide(receipt.href("Open the next request"), "Approve").says("Nothing else waits for you")

	for i, verdict := range []wire.Verdict{"approved", "declined", "approved"} {
		status := s.status(asked[i])
		equal(t, fmt.Sprint(status.Verdict, status.Responses[0].Verified, status.Unverified), fmt.Sprint(verdict, wire.VerifyEmail, false))
	}
	equal(t, len(server.To(atAcme("kim"))), 1)
	contains(t, story(s.auditOf(asked[0].RequestID)), "approval decide: kim@acme.example, approved, by sign-in")
	kim.get("/inbox").says("Nothing waits for you", "You declined")
}

func TestWhatWasAnsweredIsListedAndShownWhileItIsKept(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Address?","retention":"2h","audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	s.answer(c.Links[0].URL, hello).is(201)
	s.clock.Advance(time.Hour)
	kim := s.byMail(server, "kim")
	kim.get(kim.get("/inbox").href("Address?")).says("hello")
	lacks(t, s.visit(c.Links[0].URL).body, "hello")
	s.clock.Advance(time.Hour)
	equal(t, kim.get("/inbox").titlesIn("dealt"), "")
}

func TestTheDoneListIsPaged(t *testing.T) {
	s, server := startWithMail(t)
	for i := range 27 {
		s.answer(s.askToApprove(fmt.Sprint("No ", i), "none", "", "kim").Links[0].URL, approve).is(201)
	}
	kim := s.byMail(server, "kim")
	first := kim.get("/inbox")
	equal(t, strings.HasPrefix(first.titlesIn("dealt"), "No 26, No 25"), true)
	equal(t, kim.get(first.href("Older")).titlesIn("dealt"), "No 1, No 0")
}

func TestSomeoneSignedInAsAnotherCannotDecide(t *testing.T) {
	s, server := startWithMail(t)
	s.askToApprove("His own", "email", "", "lee")
	lee := s.byMail(server, "lee")
	for _, verify := range []string{"email", "none"} {
		c := s.askToApprove("Hers", verify, "", "kim")
		link := c.Links[0].URL
		equal(t, lee.get(link).says("This approval is for kim@acme.example").page().Has("Approve"), false)
		typed := s.visit(link).page().Pick("Approve").Fill("Comment", "Go on").Submit()
		equal(t, lee.post(link, typed).is(403).says("Nothing was sent").page().Value("Comment"), "Go on")
		equal(t, s.status(c).Verdict, "pending")
	}
	equal(t, lee.get("/inbox").titlesIn("waiting"), "His own")
	equal(t, len(server.To(atAcme("kim"))), 0)

	link := s.askToApprove("Hers", "email", "", "kim").Links[0].URL
	equal(t, lee.post("/inbox/sign-out", lee.get(link).page().Press("Sign out")).page().Has("Approve"), true)
}

func TestASignInCountsOnlyForOurOwnPageOfTheRequestAsItIs(t *testing.T) {
	const partner = "https://app.example"
	s, server := startWithMail(t, "SAYSO_ALLOWED_ORIGINS="+partner)
	c := s.askToApprove("Refund 10?", "email", "", "kim")
	kim, link := s.byMail(server, "kim"), c.Links[0].URL
	seen := kim.get(link).page().Pick("Approve").Submit()

	kim.once(link, seen, "Sec-Fetch-Site", "same-site", "Origin", "https://other.example").is(403)
	kim.once(link, seen, "Sec-Fetch-Site", "same-site", "Origin", partner, "Accept", "application/json")
	kim.once(link, url.Values{"decision": {"approved"}}).is(409)
	equal(t, s.status(c).Verdict, "pending")

	c = s.askToApprove("Refund 10?", "email", "", "kim")
	seen = kim.get(c.Links[0].URL).page().Pick("Approve").Submit()
	s.update(c, `{"title":"Refund 1000?"}`).is(200)
	kim.post(c.Links[0].URL, seen).is(409).says("This request was changed")
	equal(t, s.status(c).Verdict, "pending")
}

func TestADecisionSentTwiceWhileSignedInCountsOnce(t *testing.T) {
	s, server := startWithMail(t)
	c := s.askToApprove("Refund?", "email", "", "kim", "lee")
	kim, link := s.byMail(server, "kim"), c.Links[0].URL
	typed := kim.get(link).page().Pick("Approve").Submit()
	equal(t, together(4, func(int) reply { return kim.once(link, typed) })[303], 4)
	equal(t, len(s.status(c).Responses), 1)
}

func TestWhoeverElseHoldsTheLinkCannotKeepOutSomeoneWhoIsSignedIn(t *testing.T) {
	s, server := startWithMail(t)
	c := s.askToApprove("Refund?", "email", refund+",", "kim")
	link := c.Links[0].URL
	id, _ := s.hold(server, atAcme("kim"), link, `{"decision":"approved","data":{"amount":9000},"comment":"Checked with legal"}`)
	kim := s.byMail(server, "kim")
	form := kim.get(link).says("not confirmed, so it does not count", "120 → 9000", "Checked with legal").page()
	equal(t, form.Value("Amount")+form.Value("Comment"), "120")
	for try := range ask.MaxTries {
		s.enter(link, id, fmt.Sprint(try))
	}
	s.visit(link).says("Too many wrong codes")
	kim.decide(link, "Decline").says("You declined")
	equal(t, s.status(c).Verdict, "declined")
}

func TestADecisionAfterTheSignInHasEndedNeedsItsCode(t *testing.T) {
	s, server := startWithMail(t)
	c := s.askToApprove("Refund?", "email", "", "kim")
	kim, link := s.byMail(server, "kim"), c.Links[0].URL
	typed := kim.get(link).page().Pick("Approve").Fill("Comment", "Fine by me").Submit()
	s.clock.Advance(identity.SignInLife)
	codePage := kim.post(link, typed).says("Confirm your decision", "Fine by me")
	equal(t, s.status(c).Verdict, "pending")

	next := kim.get(codePage.href("Sign in, and you need no codes")).page().Submit().Get("next")
	mailed := s.inboxLink(server, atAcme("kim"), next)
	kim.post(mailed, kim.get(mailed).page().Press("Sign in")).says("Fine by me", "you need no code")
}

func TestNoCookieIsSetUntilSomeoneSignsIn(t *testing.T) {
	s, server, _ := startWithProvider(t)
	link := s.askToApprove("Refund?", "email", "", "kim").Links[0].URL
	for _, target := range []string{link, "/privacy", "/inbox", "/inbox/sign-in", s.inboxLink(server, atAcme("kim"), "")} {
		equal(t, s.visit(target).header.Get("Set-Cookie"), "")
	}
}

func TestAPersonsSignInOpensNothingInTheDashboardNorTheOtherWayRound(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_ADMIN_EMAILS="+atAcme("kim"), "SAYSO_BASE_URL=https://ask.example/tools")
	s.post("/tools/inbox/sign-in", url.Values{"email": {atAcme("kim")}}).is(200)
	s.eventually("the link", func() bool { return len(inboxLinksTo(server, atAcme("kim"))) > 0 })
	link := inboxLinksTo(server, atAcme("kim"))[0]
	s.post(strings.Replace(link, "/inbox/", "/admin/", 1), nil).is(410)
	cookie := must(http.ParseSetCookie(s.post(link, nil).is(303).header.Get("Set-Cookie")))(t)
	equal(t, cookie.Path == "/tools" && cookie.Secure && cookie.HttpOnly && cookie.SameSite == http.SameSiteLaxMode, true)
	s.send("GET", "/tools/inbox", "", "Cookie", "sayso_person="+cookie.Value).is(200)
	s.send("GET", "/tools/admin", "", "Cookie", "sayso_person="+cookie.Value+"; sayso_admin="+cookie.Value).wantsSignIn()

	_, admins, _ := strings.Cut(s.console().cookie, "=")
	s.send("GET", "/tools/inbox", "", "Cookie", "sayso_person="+admins).is(303)
}

func TestASignInLinkGoesOnlyToAnAddressThatIsKnownAndInItsLanguage(t *testing.T) {
	s, server := startWithMail(t, "SAYSO_GROUPS_FINANCE="+atAcme("ana"))
	s.askToApprove("Refund?", "email", "", "kim")
	ask := func(name string) string {
		page := s.post("/inbox/sign-in", url.Values{"email": {" Mailto:" + atAcme(name)}}, "Accept-Language", "de").is(200)
		return strings.Replace(page.body, name, "", 1)
	}
	equal(t, ask("bob"), ask("kim"))
	ask("ana")
	s.invitation(server, "ana")
	contains(t, s.invitation(server, "kim").Text, "15 Minuten")
	equal(t, len(server.To(atAcme("bob"))), 0)
	equal(t, s.post("/inbox/sign-in", url.Values{"email": {"kim"}}).is(422).page().Value("Your email address"), "kim")
}

func TestSignInsToAnInboxAreListedAndCanBeEnded(t *testing.T) {
	s, server := startWithMail(t)
	s.askToApprove("Refund?", "email", "", "kim", "lee")
	phone, laptop, lee := s.byMail(server, "kim"), s.byMail(server, "kim"), s.byMail(server, "lee")
	unused := s.inboxLink(server, atAcme("kim"), "")
	phone.get("/inbox/sign-ins").says("This browser", "Another browser")
	lacks(t, s.console().get("/sign-ins?address=kim@acme.example").says("To an inbox", atAcme("kim")).body, atAcme("lee"))

	phone.post("/inbox/sign-ins/end", url.Values{}).says("The other browsers are signed out")
	laptop.post("/inbox/deputy/end", url.Values{}).says("nothing was done")
	s.visit(unused).is(410)
	equal(t, must(s.SignIns.EndAllOf(t.Context(), operator, "Kim@acme.example"))(t), true)
	phone.get("/inbox").says("Sign in to your inbox")
	lee.get("/inbox").says("Refund?")

	s.clock.Advance(identity.SignInLife)
	lee.get("/inbox").says("Sign in to your inbox")
}

func TestTheInboxTakesNoPostFromAnotherSite(t *testing.T) {
	s, server := startWithMail(t)
	s.askToApprove("Refund?", "email", "", "kim")
	kim := s.byMail(server, "kim")
	for _, path := range []string{"/deputy", "/deputy/end", "/sign-ins/end", "/sign-out", "/sign-in", "/sign-in/token"} {
		kim.once("/inbox"+path, url.Values{}, "Sec-Fetch-Site", "same-site").is(403)
	}
	kim.get("/inbox").says("Refund?")
}

func TestADraftThatAnotherHasSavedShowsWhatItChanges(t *testing.T) {
	s, server := startWithMail(t)
	c := s.askToApprove("Refund?", "email", refund+",", "kim")
	link := c.Links[0].URL
	s.post(link, s.visit(link).page().Fill("Amount", "9000").Pick("Approve").Press("Save and finish later")).is(303)
	draft := s.invitation(server, "kim").Link()
	kim := s.byMail(server, "kim")
	kim.post(draft, kim.get(draft).says("could have saved it", "Amount 9000").page().Submit()).is(422).says("Choose your decision")
	equal(t, s.status(c).Verdict, "pending")
}
