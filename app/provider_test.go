package app_test

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/app/identity/providertest"
)

type claims = providertest.Claims

func TestASignInIsRefusedUnlessAllThatTheProviderSaysHolds(t *testing.T) {
	s, _, provider := startWithProvider(t)
	const invalid, unverified = "could not be accepted", "does not confirm that account's email address"
	both := func(c claims) providertest.Account { return providertest.Account{Token: c, UserInfo: c} }
	for name, test := range map[string]struct {
		providertest.Account
		page, log string
	}{
		"another issuer":            {providertest.Account{Token: claims{"iss": "https://other.example"}}, invalid, "different provider"},
		"another audience":          {providertest.Account{Token: claims{"aud": "other"}}, invalid, "expected audience"},
		"another party":             {providertest.Account{Token: claims{"aud": []string{"sayso", "other"}, "azp": "other"}}, invalid, "another client"},
		"another nonce":             {providertest.Account{Token: claims{"nonce": "other"}}, invalid, "nonce"},
		"no nonce":                  {providertest.Account{Token: claims{"nonce": nil}}, invalid, "nonce"},
		"an expired token":          {providertest.Account{Token: claims{"exp": s.clock.Now().Add(-time.Second).Unix()}}, invalid, "expired"},
		"a forged signature":        {providertest.Account{Forged: true}, invalid, "signature"},
		"no subject":                {both(claims{"sub": nil}), invalid, "no subject"},
		"another's userinfo":        {providertest.Account{Token: claims{"email": nil}, UserInfo: claims{"sub": "other"}}, invalid, "another subject"},
		"an unverified address":     {both(claims{"email_verified": false}), unverified, "vouches for no address"},
		"unverified, as text":       {both(claims{"email_verified": "false"}), unverified, "vouches for no address"},
		"no word on the address":    {both(claims{"email_verified": nil}), unverified, "vouches for no address"},
		"no address":                {both(claims{"email": nil, "preferred_username": atAcme("kim")}), unverified, "vouches for no address"},
		"a Kelvin sign for a k":     {both(claims{"email": "\u212Aim@acme.example"}), unverified, "vouches for no address"},
		"an address inside another": {both(claims{"email": "x <kim@acme.example>"}), unverified, "vouches for no address"},
		"each half from elsewhere":  {providertest.Account{Token: claims{"email": nil}, UserInfo: claims{"email_verified": nil}}, unverified, "vouches for no address"},
	} {
		b, logged := s.browser(), len(s.log.String())
		test.Email = atAcme("kim")
		t.Log(name)
		b.get(b.leaveFor(provider, toProvider, test.Account)).is(200).says(test.page)
		contains(t, s.log.String()[logged:], test.log)
		b.once("/inbox", nil).is(303)
	}
	lacks(t, s.log.String(), "kim@")
	lacks(t, s.log.String(), providertest.Subject(atAcme("kim")))
}

func TestAnAddressCountsWhereverTheProviderVouchesForIt(t *testing.T) {
	s, _, provider := startWithProvider(t)
	for _, vouching := range []providertest.Account{
		{Email: "Kim@Acme.example", UserInfo: claims{"email_verified": nil}},
		{Email: atAcme("kim"), Token: claims{"email": nil, "email_verified": nil}},
		{Email: atAcme("kim"), Token: claims{"email_verified": "true"}, UserInfo: claims{"email": nil}},
		{Email: atAcme("kim"), Token: claims{"email_verified": nil, "xms_edov": true}, UserInfo: claims{"email_verified": nil}},
	} {
		b := s.browser()
		b.get(b.leaveFor(provider, toProvider, vouching)).says("Signed in as kim@acme.example")
	}
}

func TestOnlyTheBrowserThatLeftComesBackSignedIn(t *testing.T) {
	s, _, provider := startWithProvider(t)
	const stale = "begun in another browser"
	withParam := func(address, name, value string) string {
		u := must(url.Parse(address))(t)
		query := u.Query()
		query.Set(name, value)
		return u.Path + "?" + query.Encode()
	}
	kim, lee := s.browser(), s.browser()
	kims, lees := kim.leaveFor(provider, toProvider, account("kim")), lee.leaveFor(provider, toProvider, account("lee"))
	lee.get(kims).says(stale)
	kim.get(withParam(kims, "state", "inbox.wrong")).says(stale)
	lee.get(withParam(lees, "code", must(url.Parse(kims))(t).Query().Get("code"))).says("could not be accepted") // which PKCE stops
	lee.get(withParam(lee.leaveFor(provider, toProvider, account("lee")), "iss", "https://other.example")).says("could not be accepted")
	lee.get(withParam(lee.leaveFor(provider, toProvider, account("lee")), "error", "access_denied")).says("It was cancelled")
	lee.once("/inbox", nil).is(303)

	s.clock.Advance(identity.VisitLife)
	kim.get(kims).says(stale)
}

func TestComingBackFromTheProviderSurvivesTwoTabsARestartALostReplyAndGoingBack(t *testing.T) {
	s, _, provider := startWithProvider(t)
	b := s.browser()
	first, second := b.leaveFor(provider, toProvider+"?next=/inbox/deputy", account("kim")), b.leaveFor(provider, toProvider+"?next=//evil.example", account("kim"))
	s.stop()
	s.serve()
	var tickets []string
	for _, cookie := range b.jar.Cookies(must(url.Parse(first))(t)) {
		tickets = append(tickets, cookie.String())
	}
	s.send("GET", first, "", "Cookie", strings.Join(tickets, "; ")).is(303) // its reply is lost
	b.get(first).says("Signed in as", "First day away")
	equal(t, b.once(second, nil).header.Get("Location"), "/inbox")
	b.get(first).says("Nothing waits for you")
	equal(t, len(must(s.SignIns.List(t.Context(), operator, ""))(t)), 1)
}

func TestSaysoServesWhileTheProviderIsDown(t *testing.T) {
	s, server, provider := startWithProvider(t)
	provider.Close()
	s.askToApprove("Refund?", "email", "", "kim")
	s.browser().get(toProvider).is(200).says("could not be reached")
	s.byMail(server, "kim")
}

func TestTheProvidersGroupsGiveRoles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(file, []byte(`admin: {roles: [{role: admin, who: ["oidc:CN=Platform,DC=acme"]}, {role: auditor, who: [oidc:audit]}]}`), 0o600))(t)
	s, _, provider := startWithProvider(t, "SAYSO_CONFIG="+file, "SAYSO_OIDC_GROUPS_CLAIM=teams", "SAYSO_ADMIN_EMAILS="+atAcme("ava"))
	enter := func(who providertest.Account) (browser, reply) {
		b := s.browser()
		return b, b.get(b.leaveFor(provider, b.get("/admin/keys").href("Use single sign-on"), who))
	}
	admin, page := enter(providertest.Account{Email: atAcme("kim"), Token: claims{"teams": []string{"sales", "CN=Platform,DC=acme"}}})
	page.is(200).says("Keys", atAcme("kim"))
	admin.once("/inbox", nil).is(303)
	_, page = enter(account("ava"))
	page.is(200).says("Keys")
	auditor, page := enter(providertest.Account{Email: atAcme("lee"), UserInfo: claims{"teams": "audit"}})
	page.is(403)
	auditor.get("/admin/audit").is(200).says("at the provider")

	_, page = enter(providertest.Account{Email: atAcme("max"), Token: claims{"groups": []string{"audit"}, "teams": []string{"Audit"}}})
	contains(t, page.says("no role here").href("Use single sign-on"), "demand=anew")
	enter(providertest.Account{Email: atAcme("max"), Token: claims{"_claim_names": claims{"teams": "src1"}, "_claim_sources": claims{"src1": claims{}}}})
	contains(t, s.log.String(), "too many groups")
}

func TestASignInEndsWithItsWayIn(t *testing.T) {
	s, server, provider := startWithProvider(t)
	s.askToApprove("Refund?", "email", "", "kim")
	byMail, atProvider := s.byMail(server, "kim"), s.atProvider(provider, "kim")
	restart := func(env ...string) {
		s.stop()
		s.configure(append(server.Env(), env...)...)
		s.serve()
	}
	restart(append(provider.Env(), "SAYSO_OIDC_ONLY=true")...)
	atProvider.once("/inbox", nil).is(200)
	equal(t, byMail.get("/inbox").says("Use single sign-on").page().Has("Your email address"), false)
	lacks(t, s.post("/inbox/sign-in", url.Values{"email": {atAcme("kim")}}).body, "on its way")

	restart(providertest.Start(t).Env()...)
	atProvider.once("/inbox", nil).is(303)
}

func TestDoctorTriesTheProvider(t *testing.T) {
	provider := providertest.Start(t)
	env := provider.Env()
	s := start(t, env...)
	s.shell(env...).doctor(0).has("ok sign-in provider", s.url+"/sign-in/callback")
	s.shell(append(env, "SAYSO_OIDC_ISSUER="+provider.URL+"/")...).doctor(1).has("fail sign-in provider", "calls itself")
	start(t).shell(env...).doctor(1).has("fail sign-in provider", "started without")
}
