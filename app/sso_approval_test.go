package app_test

import (
	"fmt"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/identity/providertest"
	"sayso/app/receipt"
	"sayso/app/wire"
)

func TestAnSSOApprovalTakesOnlyARecentSignInAtTheProvider(t *testing.T) {
	s, server, provider := startWithProvider(t)
	c := s.askToApprove("Drop the table?", "sso", "", "kim")
	equal(t, c.Verify, "sso")
	link := c.Links[0].URL
	s.answer(link, approve).fails(fault.Forbidden)
	equal(t, decode[wire.Page](s.send("GET", link, "", "Accept", "application/json")).Approval.Verify, "sso")

	kim := s.atProvider(provider, "kim")
	typed := kim.get(link).page().Pick("Approve").Fill("Comment", "Backed up").Submit()
	for _, other := range []browser{s.browser(), s.byMail(server, "kim"), s.atProvider(provider, "lee"), s.atProvider(provider, "kim+x")} {
		equal(t, other.get(link).says("Drop the table?", "Sign in to decide").page().Has("Approve"), false)
		other.post(link, typed).is(403)
	}
	s.clock.Advance(identity.RecentSignIn)
	lapsed := kim.post(link, typed).is(403).says("Nothing was sent", "last 15 minutes")
	equal(t, s.status(c).Verdict, "pending")

	kim.get(kim.leaveFor(provider, lapsed.href("Sign in using a new tab"), account("kim"))).says("Drop the table?")
	kim.post(link, lapsed.page().Submit()).says("You approved", "Backed up")
	equal(t, s.status(c).Responses[0].Verified, "sso")
	decision := s.signedReceipt(c).Decisions[0]
	equal(t, decision.ProviderAccount, wire.ProviderAccount{Issuer: provider.URL, Subject: "id-of-kim"})
	equal(t, decision.Verified, "sso")
}

func TestTheProviderMustSayThatTheSignInIsRecent(t *testing.T) {
	s, _, provider := startWithProvider(t)
	link := s.askToApprove("Drop the table?", "sso", "", "kim").Links[0].URL
	for _, authTime := range []any{nil, s.clock.Now().Add(-identity.RecentSignIn).Unix()} {
		kim, remembered := s.browser(), providertest.Account{Email: atAcme("kim"), Token: claims{"auth_time": authTime}}
		button := kim.get(kim.leaveFor(provider, toProvider+"?next="+s.visit(link).href("Report this form")[:35], remembered)).href("Sign in to decide")
		contains(t, kim.once(button, nil).header.Get("Location"), "max_age=300")
		kim.get(kim.leaveFor(provider, button, remembered)).says("did not confirm that you have just signed in")
	}
	kim := s.browser()
	kim.get(kim.leaveFor(provider, toProvider, providertest.Account{Email: atAcme("kim"), Token: claims{"auth_time": s.clock.Now().Add(day).Unix()}}))
	s.clock.Advance(identity.RecentSignIn)
	kim.get(link).says("Sign in to decide")
}

func TestAnOlderSignInAtTheProviderStillSparesTheCode(t *testing.T) {
	s, _, provider := startWithProvider(t)
	c, kim := s.askToApprove("Refund?", "email", "", "kim"), s.atProvider(provider, "kim")
	s.clock.Advance(8 * time.Hour)
	kim.decide(c.Links[0].URL, "Approve").says("You approved")
	decision := s.signedReceipt(c).Decisions[0]
	equal(t, fmt.Sprint(decision.Verified, " ", decision.Subject), "email id-of-kim")
}

func TestSSONeedsAProviderAndAddressesButNoMail(t *testing.T) {
	const body = `{"title":"Refund?","approval":{"verify":"sso"},"audience":{"recipients":[{"email":"kim@acme.example"}]}}`
	contains(t, start(t).api("POST", "/v1/requests", body).fails(fault.InvalidRequest, "/approval/verify").Errors[0].Detail, "oidc.issuer")

	provider := providertest.Start(t)
	s := start(t, provider.Env()...)
	provider.Now = s.clock.Now
	s.api("POST", "/v1/requests", `{"title":"Refund?","approval":{"verify":"sso"}}`).is(fault.InvalidRequest.Status())
	c, waiting := s.create(body), s.create(body)
	s.atProvider(provider, "kim").decide(c.Links[0].URL, "Approve").says("You approved")
	revised := s.create(`{"revises":"` + c.RequestID + `"}`)
	equal(t, revised.Verify, "sso")
	contains(t, fmt.Sprint(s.create(`{"revises":"`+revised.RequestID+`","approval":{"verify":"none"}}`).Warnings), "needed single sign-on")

	s.stop()
	s.configure()
	s.serve()
	s.visit(waiting.Links[0].URL).says("which this server does not have at present")
	contains(t, fmt.Sprint(s.status(waiting).Warnings), "oidc.issuer")
}

func TestAKeysPolicyCanRequireSSO(t *testing.T) {
	s, server, provider := startWithProvider(t)
	halfway, open, mailed := s.askToApprove("Halfway", "email", "", "kim", "lee"), s.askToApprove("Open", "email", "", "kim"), s.create(staged("", "ana"))
	s.byMail(server, "lee").decide(halfway.Links[1].URL, "Approve").says("You approved")
	id, code := s.hold(server, atAcme("kim"), open.Links[0].URL, `{"decision":"declined","comment":"Too much"}`)

	equal(t, fmt.Sprint(s.tighten(wire.KeyInput{RequireSSO: new(true)})), "["+halfway.RequestID+"]")
	s.enter(open.Links[0].URL, id, code).fails(fault.Forbidden)
	for _, verify := range []string{"none", "email"} {
		s.api("POST", "/v1/requests", staged(`"verify":"`+verify+`"`, "kim")).fails(fault.Forbidden, "/approval/verify")
	}
	hidden := s.create(staged("", "kim"))
	equal(t, string(hidden.Verify)+hidden.Links[0].URL+s.create(`{"revises":"` + hidden.RequestID + `"}`).Links[0].URL, "sso")
	equal(t, s.create(`{"revises":"`+halfway.RequestID+`"}`).Verify, "sso")

	s.tighten(wire.KeyInput{RequireSSO: new(false)})
	equal(t, s.status(mailed).Pending[0].URL, "")
	s.answer(s.invitation(server, "ana").Link(), approve).fails(fault.Forbidden)
	s.atProvider(provider, "kim").get(open.Links[0].URL).says("Too much")
}

func TestSSOMeetsBothPoliciesAndBothChecksOfAReceipt(t *testing.T) {
	s, server, provider := startWithProvider(t)
	s.tighten(wire.KeyInput{RequireVerify: new(true)})
	bySSO, bySignIn := s.askToApprove("By SSO", "sso", "", "kim"), s.askToApprove("By sign-in", "email", "", "kim")
	equal(t, bySSO.Links[0].URL, "")
	lacks(t, s.invitation(server, "kim").Text, "no account")
	kim := s.atProvider(provider, "kim")
	verify := func(c wire.Created, title string, requireSSO bool) error {
		if s.status(c).Verdict == "pending" {
			kim.decide(kim.get("/inbox").href(title), "Approve")
		}
		_, err := receipt.Verify(s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").body, receipt.Demands{
			JWKS: []byte(s.visit("/.well-known/jwks.json").body), Approvers: []string{atAcme("kim")}, MinApprovals: 1, Now: s.clock.Now(), MaxAge: day, RequireSSO: requireSSO,
		})
		return err
	}
	must(0, verify(bySSO, "By SSO", false))(t)
	must(0, verify(bySSO, "By SSO", true))(t)
	must(0, verify(bySignIn, "By sign-in", false))(t)
	contains(t, fmt.Sprint(verify(bySignIn, "By sign-in", true)), "--require-sso")
}

func TestDelegatingAnSSOApprovalNeedsSSOOfBoth(t *testing.T) {
	s, server, provider := startWithProvider(t)
	c := s.askToApprove("Refund?", "sso", "", "kim")
	link := c.Links[0].URL
	s.answer(link, delegateTo(atAcme("max"))).fails(fault.Forbidden)
	kim := s.atProvider(provider, "kim")
	kim.post(link, kim.get(link).page().Fill("Their email address", atAcme("max")).Press("Pass it on")).says("You passed it on", "Nothing else waits")
	kim.get("/inbox").says("Passed on to max@acme.example")
	s.answer(s.invitation(server, "max").Link(), approve).fails(fault.Forbidden)
	s.atProvider(provider, "max").decide(s.invitation(server, "max").Link(), "Approve")

	signed := s.signedReceipt(c)
	equal(t, fmt.Sprint(signed.Asked[0].Verified, " ", signed.Asked[0].Subject, " ", signed.Decisions[0].Subject), "sso id-of-kim id-of-max")
	must(s.Retention.ErasePerson(t.Context(), operator, atAcme("kim")))(t)
	must(s.Retention.ErasePerson(t.Context(), operator, atAcme("max")))(t)
	lacks(t, string(wire.Encode(s.signedReceipt(c))), "id-of")
}
