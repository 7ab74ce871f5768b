package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// company is a server with mail and a real provider, behind a proxy that passes on nothing outside its path.
type company struct {
	*server
	smtp   *mailtest.Server
	issuer string
}

func serveCompany(t *testing.T, path string) company {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	baseURL := "http://" + front.Listener.Addr().String() + path
	provider := startCommand(t, nodeCommand(t, "oidc-provider", "--input-type=module", "-e", testdata("provider.js"), baseURL+"/sign-in/callback"))
	c := company{smtp: mailtest.Start(t, mailtest.Options{}), issuer: provider.logged(`Issuer (\S+)\n`)[1]}
	settings := filepath.Join(t.TempDir(), "config.yaml")
	text := fmt.Sprintf("oidc: {issuer: %q, client_id: sayso, client_secret: made up}", c.issuer) + companyRoles
	if err := os.WriteFile(settings, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	c.server = serve(t, append(c.smtp.Env(), "SAYSO_CONFIG="+settings, "SAYSO_BASE_URL="+baseURL, "SAYSO_ORGANIZATION_NAME=Acme")...)
	startProxy(t, front, c.Listen, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !strings.HasPrefix(r.URL.Path, path+"/") {
			pass = http.NotFoundHandler()
		}
		pass.ServeHTTP(w, r)
	})
	return c
}

func (c company) askKim(title, verify, expiresIn string) request {
	c.t.Helper()
	return c.create(fmt.Sprintf(`{"title":%q,"requester":"Support agent","expiresIn":%q,"approval":{"verify":%q,"details":{"amount":120}},
		"audience":{"recipients":[{"email":"kim@acme.example"}]}}`, title, expiresIn, verify))
}

// signIn follows a link to the provider, and signs in there.
func (c company) signIn(p *tab, link, name string) {
	p.t.Helper()
	p.mu.Lock()
	p.origins = append(p.origins, c.issuer)
	p.mu.Unlock()
	p.tap(link)
	p.fill("Account", name)
	p.tap("Continue")
}

func TestAnApproverSignsInAtARealProviderAndDecidesThreeApprovalsWithNoCode(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		path string
		device
	}{"at the root": {}, "under a path, without script": {"/tools/ask", device{NoScript: true}}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := serveCompany(t, test.path)
			asked := []request{c.askKim("Refund A?", "email", "1h"), c.askKim("Refund B?", "sso", "2h"), c.askKim("Refund C?", "email", "3h")}

			lee := test.open(t, c.URL+"/inbox")
			c.signIn(lee, "Use single sign-on", "lee")
			lee.see("Signed in as lee@acme.example", "Nothing waits for you")
			for _, r := range asked {
				lee.visit(r.Link)
				lee.see("This approval is for kim@acme.example")
				lee.miss("Your decision")
			}

			kim := test.open(t, c.URL+"/inbox")
			c.signIn(kim, "Use single sign-on", "kim")
			kim.tap("Refund A?")
			for i, next := range []string{"Open the next request", "Open the next request", "Your inbox"} {
				kim.see(asked[i].status().Title, "120")
				kim.tap("Approve")
				kim.tap("Send")
				kim.see("You approved")
				kim.tap(next)
			}
			kim.see("Nothing waits for you", "Refund C?")
			for i, verified := range []wire.Verification{"email", "sso", "email"} {
				if status := asked[i].status(); status.Verdict != "approved" || status.Responses[0].Verified != verified {
					t.Errorf("got %+v", status)
				}
			}
			if mails := c.smtp.To("kim@acme.example"); len(mails) > 0 {
				t.Errorf("Kim got %q", mails[0].Subject())
			}

			kim.visit(c.URL + "/admin")
			kim.tap("Use single sign-on")
			kim.see("no role here")
			c.signIn(kim, "Use single sign-on", "ava")
			if test.NoScript { // the provider signs Kim out with a form that its script would send
				kim.see("JavaScript")
				kim.tap("Continue")
			}
			kim.see("Latest requests", "Refund A?")
		})
	}
}

func TestWhatWasTypedSurvivesSigningInToSkipTheCode(t *testing.T) {
	t.Parallel()
	c := serveCompany(t, "")
	r := c.askKim("Refund?", "email", "1h")
	p := open(t, r.Link)
	p.fill("Comment", "Only this once")
	p.tap("Sign in, and you need no codes")
	c.signIn(p, "Use single sign-on", "kim")
	p.wantValue("Comment", "Only this once")
	p.tap("Approve")
	p.tap("Send")
	p.see("You approved", "Only this once")
}

func TestTheInboxIsAccessible(t *testing.T) {
	t.Parallel()
	c := serveCompany(t, "")
	bySSO := c.askKim("Drop the table orders_2019?", "sso", "1h")
	p := device{Width: 320, Zone: "Europe/Berlin"}.open(t, bySSO.Link)
	check := func(name string, texts ...string) {
		t.Helper()
		p.see(texts...)
		p.settle()
		p.wantToFit()
		p.wantLargeTargets()
		p.useScheme(false)
		p.photograph(name + "-light")
		p.wantNoViolations() // it leaves the page dark
		p.photograph(name + "-dark")
	}
	check("sign-in-first", "Sign in to decide")
	p.visit(c.URL + "/inbox")
	p.tap("Email me a link")
	check("sign-in", "Enter one email address")
	p.fill("Your email address", "kim@acme.example")
	p.tap("Email me a link")
	check("link-sent", "Check your email")
	p.visit(regexp.MustCompile(`http\S+/inbox/\S+`).FindString(awaitMail(t, c.smtp, 1).Text))
	check("spend-link", "signs this browser in")
	p.tap("Sign in")
	p.tap("Drop the table orders_2019?")
	c.signIn(p, "Sign in to decide", "kim")
	p.tap("Decline")
	p.tap("Send")
	check("last-receipt", "Nothing else waits")

	c.askKim("Refund order 4821?", "email", "2h")
	c.askKim(strings.Repeat("Donaudampfschiff", 4), "email", "3d")
	c.create(`{"title":"Your address for the parcel","requester":"Office manager","audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
	p.reload()
	check("receipt", "Next in your inbox")
	p.visit(c.URL + "/inbox")
	check("inbox-full", "Waiting for you", "You declined")
	p.tap("Where you are signed in")
	check("sign-ins", "This browser")
	p.visit(c.URL + "/inbox/deputy")
	p.wantValue("Time zone", "Europe/Berlin")
	p.fill("Your deputy's email address", "max@acme.example")
	p.tap("Appoint this deputy")
	check("deputy", "Enter a date")
	read[string](p, `document.getElementById("last-day").value = document.getElementById("first-day").value`)
	p.tap("Appoint this deputy")
	check("inbox-away", "your approvals go to max@acme.example")

	p = device{Width: 320}.open(t, c.URL+"/inbox")
	c.signIn(p, "Use single sign-on", "lee")
	check("inbox-empty", "Nothing waits for you")
	p.visit(c.askKim("Refund?", "email", "1h").Link)
	check("other-person", "you are signed in as lee@acme.example")
}
