package app_test

import (
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/delivery/mail/mailtest"
)

const kimIsAdmin = "SAYSO_ADMIN_EMAILS=" + kim

// console is a browser that has signed in to the dashboard.
type console struct {
	s      *site
	cookie string
}

func (s *site) adminLink() string {
	return must(s.SignIns.Link(s.t.Context(), identity.SystemUser("ava")))(s.t)
}

func (s *site) console() console { return s.spend(s.adminLink()) }

func (s *site) spend(link string) console {
	s.t.Helper()
	cookie := must(http.ParseSetCookie(s.post(link, nil).is(303).header.Get("Set-Cookie")))(s.t)
	return console{s, cookie.Name + "=" + cookie.Value}
}

func (c console) get(path string) reply {
	c.s.t.Helper()
	return c.s.send("GET", "/admin"+path, "", "Cookie", c.cookie)
}

func (c console) post(path string, form url.Values, headers ...string) reply {
	c.s.t.Helper()
	return c.s.post("/admin"+path, form, append(headers, "Cookie", c.cookie)...)
}

func (r reply) wantsSignIn() {
	r.t.Helper()
	contains(r.t, r.is(303).header.Get("Location"), "/admin/sign-in")
}

func (s *site) askForLink(address string) reply {
	s.t.Helper()
	return s.post("/admin/sign-in", url.Values{"email": {address}})
}

// mailedLink returns the link in Kim's nth mail, counting from 1.
func (s *site) mailedLink(server *mailtest.Server, n int) string {
	s.t.Helper()
	s.eventually("the link", func() bool { return len(server.To(kim)) >= n })
	return regexp.MustCompile(`http\S+/admin/\S+`).FindString(server.To(kim)[n-1].Text)
}

func TestASignInLinkIsSpentOnceAndOnlyByAPost(t *testing.T) {
	s := start(t)
	link := s.adminLink()
	s.send("HEAD", link, "").is(200)
	equal(t, s.visit(link+").").is(200).says("ava").header.Get("Set-Cookie"), "")
	s.post(link, nil, "Sec-Fetch-Site", "cross-site").is(403)
	statuses := together(8, func(int) reply { return s.post(link, nil) })
	equal(t, [2]int{statuses[303], statuses[410]}, [2]int{1, 7})
	s.visit(link).is(410).says("has been used")
}

func TestLinksAndSignInsExpire(t *testing.T) {
	s := start(t)
	link, admin := s.adminLink(), s.console()
	s.clock.Advance(identity.LinkLife)
	s.post(link, nil).is(410)
	s.clock.Advance(identity.SignInLife - identity.LinkLife - time.Second)
	admin.get("").is(200)
	s.clock.Advance(time.Second)
	admin.get("").wantsSignIn()
}

func TestTheCookieKeepsToTheDashboard(t *testing.T) {
	s := start(t, "SAYSO_BASE_URL=https://ask.example/tools")
	cookie := must(http.ParseSetCookie(s.post(s.adminLink(), nil).is(303).header.Get("Set-Cookie")))(t)
	equal(t, cookie.Path, "/tools/admin")
	equal(t, cookie.Secure && cookie.HttpOnly && cookie.SameSite == http.SameSiteLaxMode, true)
}

func TestOnlyASignInOpensTheDashboard(t *testing.T) {
	s := start(t)
	c, link, admin := s.create(`{"title":"a"}`), s.adminLink(), s.console()
	request, key := "/requests/"+c.RequestID, "/keys/"+s.key.ID
	pages := []string{
		"", "/", "/requests", request, request + "/charts", request + "/responses/1", request + "/close", request + "/delete",
		"/keys", "/keys/new", key, key + "/rotate", key + "/revoke", "/deliveries", "/reports", "/gates", "/agents", "/audit", "/sign-ins", "/nothing",
	}
	actions := []string{
		request + "/remind", request + "/extend", request + "/close", request + "/delete", request + "/export", request + "/receipt", "/files/fil_a",
		"/keys", key, key + "/rotate", key + "/revoke", "/deliveries/evt_a/retry", "/deliveries/retry", "/reports/read", "/sign-ins/2/end", "/sign-ins/end", "/sign-out",
	}
	logged := s.auditTrail()
	for _, credential := range [][]string{
		nil, {"Authorization", "Bearer " + s.key.Key}, {"Cookie", "sayso_admin=" + s.key.Key}, {"Cookie", "sayso_admin=" + filepath.Base(link)},
	} {
		for _, path := range pages {
			s.send("GET", "/admin"+path, "", credential...).wantsSignIn()
		}
		for _, path := range actions {
			s.post("/admin"+path, nil, credential...).wantsSignIn()
		}
	}
	for _, path := range actions {
		admin.post(path, nil, "Sec-Fetch-Site", "same-site").is(403)
		admin.post(path, nil, "Origin", "https://evil.example").is(403)
	}
	for _, path := range slices.Concat(pages, actions) {
		admin.get(path)
	}
	equal(t, s.auditTrail(), logged)
	_, token, _ := strings.Cut(admin.cookie, "=")
	s.post("/admin/sign-in/"+token, nil).is(410)
	s.send("GET", "/v1/requests", "", "Cookie", admin.cookie).is(401)
}

func TestAskingForALinkTellsNothingAndSaysWhenItSendsNone(t *testing.T) {
	s, server := startWithMail(t, kimIsAdmin, "SAYSO_LIMITS_ENABLED=true")
	release := server.Hold() // the reply does not wait for the mail
	for range 5 {
		equal(t, s.askForLink("Kim <KIM@example.com>").is(200).body, s.askForLink("lee@example.com").is(200).body)
	}
	refused := s.askForLink(kim).is(429).says("No link was sent", "3 min")
	equal(t, refused.page().Text(), s.askForLink("lee@example.com").is(429).page().Text())
	release()
	for n := range 5 { // none has made another void
		s.spend(s.mailedLink(server, n+1)).get("").is(200).says(kim)
	}
	equal(t, len(server.To("lee@example.com")), 0)
	s.clock.Advance(3*time.Minute + time.Second)
	s.askForLink(kim).is(200)
	s.spend(s.mailedLink(server, 6))
}

func TestALinkThatCouldNotBeMailedIsTriedAgainEvenAfterARestart(t *testing.T) {
	s, server := startWithMail(t, kimIsAdmin)
	server.Refuse(kim, 450)
	s.askForLink(kim).is(200)
	s.eventually("the failure", func() bool { return strings.Contains(s.log.String(), "delivery failed") })
	lacks(t, s.log.String(), kim)
	s.stop()
	server.Refuse(kim, 0)
	s.clock.Advance(5 * time.Minute)
	s.serve()
	s.spend(s.mailedLink(server, 1)).get("").is(200).says(kim)
	contains(t, server.To(kim)[0].Text, "within 10 min")
}

func TestADoubleClickOnASignInLinkSignsIn(t *testing.T) {
	s := start(t)
	link := s.adminLink()
	press, otherTab := s.visit(link).page().Press("Sign in"), s.visit(link).page().Press("Sign in")
	cookie := s.post(link, press).is(303).header.Get("Set-Cookie")
	equal(t, s.post(link, press).is(303).header.Get("Set-Cookie"), cookie)
	equal(t, strings.Count(s.auditTrail(), "admin sign-in"), 1)
	s.post(link, otherTab).is(410).says("Get a new one")
	s.post(link, otherTab, "Cookie", cookie).is(410).says("this browser is signed in as ava")

	s.clock.Advance(identity.LinkLife)
	s.post(link, press).is(410)
}

func TestAnActionAfterTheSignInHasEndedSaysThatNothingWasDone(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"a"}`), s.console()
	page := "/requests/" + c.RequestID
	s.clock.Advance(identity.SignInLife)
	onward := admin.post(page+"/close", nil, "Referer", s.url+"/admin"+page+"/close").is(303).header.Get("Location")
	s.visit(onward).is(200).says("nothing was done")
	contains(t, onward, url.Values{"next": {page + "/close"}}.Encode())
	equal(t, s.status(c).Status, "pending")
}

func TestSigningOutIsSafeToRepeat(t *testing.T) {
	s := start(t)
	own, other := s.console(), s.console()
	for range 2 {
		contains(t, own.post("/sign-ins/end", nil).is(303).header.Get("Location"), "/admin/sign-ins?done=")
	}
	other.get("").wantsSignIn()
	for range 2 {
		s.visit(own.post("/sign-out", nil).is(303).header.Get("Location")).says("You are signed out")
	}
	own.get("").wantsSignIn()
	equal(t, strings.Count(s.auditTrail(), "admin sign-out"), 2)
}

func TestASignInLeadsOnlyToTheDashboard(t *testing.T) {
	s := start(t)
	for next, want := range map[string]string{"/keys": "/admin/keys", "//evil.example": "/admin", "/../r/x": "/admin", "https://evil.example": "/admin", "/a\r\nb": "/admin"} {
		equal(t, s.post(s.adminLink()+"?next="+url.QueryEscape(next), nil).is(303).header.Get("Location"), want)
	}
}

func TestASignInEndsForGoodWhenItsAddressLeavesTheAdmins(t *testing.T) {
	s, server := startWithMail(t, kimIsAdmin)
	s.askForLink(kim)
	admin, byCommand := s.spend(s.mailedLink(server, 1)), s.console()
	s.askForLink(kim)
	unused := s.mailedLink(server, 2)
	restart := func(env ...string) {
		s.stop()
		s.configure(env...)
		s.serve()
	}
	restart(kimIsAdmin)
	admin.get("").is(200)

	restart("SAYSO_ADMIN_EMAILS=lee@example.com")
	admin.get("").wantsSignIn()
	s.post(unused, nil).is(410)
	byCommand.get("").is(200)
	s.configure(kimIsAdmin)
	asBefore := s.open()
	s.eventually("the pruning", func() bool { return len(must(asBefore.SignIns.List(t.Context(), operator, ""))(t)) == 1 })
	must(0, asBefore.Close())(t)
	restart(kimIsAdmin)
	admin.get("").wantsSignIn()
}

func TestSigningEveryoneOutVoidsUnusedLinks(t *testing.T) {
	s := start(t)
	link, admin := s.adminLink(), s.console()
	must(0, s.SignIns.EndAll(t.Context(), identity.SystemUser("ava")))(t)
	admin.get("").wantsSignIn()
	s.post(link, nil).is(410)
}

func TestNoSignInTokenIsStoredOrLogged(t *testing.T) {
	s := start(t)
	unused, spent := s.adminLink(), s.adminLink()
	_, cookie, _ := strings.Cut(s.spend(spent).cookie, "=")
	kept := s.files() + s.log.String()
	contains(t, kept, "admin sign-in")
	for _, token := range []string{filepath.Base(unused), filepath.Base(spent), cookie} {
		equal(t, strings.Contains(kept, token), false)
	}
}
