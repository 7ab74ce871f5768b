package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"sayso/app/wire"
)

var deskWithoutScript = device{Width: 1360, NoScript: true}

// download presses a button, and returns the path of the file that the browser saves.
func (p *tab) download(button, name string) string {
	p.t.Helper()
	dir := p.t.TempDir()
	command(p, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: chromedp.FromContext(p.ctx).BrowserContextID, DownloadPath: dir,
	})
	p.tap(button)
	path := filepath.Join(dir, name)
	eventually(p.t, func() error {
		_, err := os.Stat(path)
		return err
	})
	return path
}

func wantFileWith(t *testing.T, path, part string) {
	t.Helper()
	if content := string(must(os.ReadFile(path))); !strings.Contains(content, part) {
		t.Errorf("no %q in %s", part, content)
	}
}

func TestAnAdminSignsInByMailUnderASubPath(t *testing.T) {
	t.Parallel()
	front := httptest.NewUnstartedServer(nil)
	o := newOffice(t, "SAYSO_BASE_URL=http://"+front.Listener.Addr().String()+"/tools/ask")
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: o.Listen})
	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host, r.Body = o.Listen, io.NopCloser(bytes.NewReader(must(io.ReadAll(r.Body)))) // as nginx does by default
		proxy.ServeHTTP(w, r)
	})
	front.Start()
	t.Cleanup(front.Close)
	o.in.run("keys", "update", "Travel desk", "--owner", "kim@acme.example")
	o.create(`{"title":"Lunch?","notifyEmail":"complete"}`).answer(`{"data":{"answer":"Soup"}}`)
	dashboardLink := regexp.MustCompile(`http://\S+/admin/\S+`).FindString

	p := open(t, dashboardLink(awaitMail(t, o.smtp, 1).Text))
	p.fill("Email address", " Kim@Acme.example ")
	p.tap("Email me a link")
	p.see("Check your mail")
	link := dashboardLink(awaitMail(t, o.smtp, 2).Text)
	open(t, link).see("kim@acme.example") // a scanner
	p.visit(link)
	p.tap("Sign in")
	p.see("Lunch?", "Soup")
	want(p, "", "document.cookie")
	for _, section := range []string{"Requests", "Deliveries", "Reports", "Gates", "Keys", "Agents", "Audit log", "Sign-ins", "Overview"} {
		p.tap(section)
		want(p, section, `document.querySelector("h1").textContent`)
		want(p, true, `[...document.querySelectorAll("[href], [src], [action]")].every((e) => (e.href ?? e.src ?? e.action).startsWith($[0]))`, o.URL+"/")
	}
	p.tap("Sign out")
	p.see("You are signed out")
	p.visit(link)
	p.see("has been used or has expired")
}

func TestAnAdminEndsOneSignInAndThenAll(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	first, own := o.signIn(device{}), o.signIn(deskWithoutScript)
	own.tap("Sign-ins")
	own.tap("End")
	own.see("That browser is signed out")
	first.reload()
	first.see("Sign in to the dashboard")

	third := o.signIn(device{})
	own.tap("Sign everyone else out")
	own.see("Everyone else is signed out")
	third.reload()
	third.see("Sign in to the dashboard")
}

func TestAnAdminLooksAfterARequest(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	o.create(`{"title":"Something else"}`)
	r := o.create(`{"title":"Your passport","schema":{"properties":{"city":{"title":"City","enum":["Lisbon","Porto"]},"scan":{"title":"Scan","type":"string","format":"binary"}}},
		"audience":{"recipients":[{"name":"Jordan"},{"name":"Kim","email":"kim@acme.example"},{"name":"Sam","email":"sam@acme.example"}]}}`)
	person := open(t, r.Link)
	person.tap("Porto")
	person.attach("Scan", "me.txt", []byte("my passport"))
	person.see("me.txt")
	person.send()

	p := o.signIn(deskWithoutScript)
	p.tap("Requests")
	p.fill("Search", "JORD")
	p.tap("Find")
	p.miss("Something else")
	p.tap("Your passport")
	p.see("Waiting for", "Jordan answered")
	p.miss("fil_")
	wantFileWith(t, p.download("me.txt", "me.txt"), "my passport")
	wantFileWith(t, p.download("Export CSV", r.ID+".csv"), `,"Porto",`)
	wantFileWith(t, p.download("JSON Lines", r.ID+".jsonl"), `"city":"Porto"`)

	p.tap("Remind")
	p.see(" 1 person.")
	awaitMail(t, o.smtp, 1)
	p.tap("Remind everyone")
	p.see("Not Kim: ")
	eventually(t, func() error { return wantCount(len(o.smtp.To("sam@acme.example")), 1) })

	before := r.status().ExpiresAt
	p.tap("Extend")
	p.see("The request is extended", "extended it")
	if gained := r.status().ExpiresAt.Sub(before); gained != 7*24*time.Hour {
		t.Errorf("it was extended by %s", gained)
	}
	for _, action := range []string{"Close", "Delete"} {
		p.tap(action)
		p.tap("Cancel")
	}
	p.see("Partial")
	p.tap("Close")
	p.tap("Close the request")
	p.see("The request is closed", "Did not respond")
	p.tap("Delete")
	p.tap("Delete for good")
	p.see("The request is deleted")
	p.miss("Your passport")
	if _, err := o.try(http.MethodGet, r.path()+"/status", ""); err == nil {
		t.Error("the agent still finds it")
	}
	p.tap("Audit log")
	p.see("requests download", "requests export", "requests remind", "requests extend", "requests close", "requests delete", "(admin link)")
}

func TestAnAdminDownloadsAReceiptThatVerifies(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	r := o.create(`{"title":"Deploy?","approval":{"verify":"none"},"audience":{"recipients":[{"email":"sam@acme.example"}]}}`)
	r.answer(`{"decision":"approved"}`)
	p := o.signIn(deskWithoutScript)
	p.tap("Deploy?")
	keys := filepath.Join(t.TempDir(), "jwks.json")
	must(0, os.WriteFile(keys, o.call(http.MethodGet, "/.well-known/jwks.json", ""), 0o600))
	said := o.in.run("verify", p.download("Download the receipt", r.ID+".jws"), "--jwks", keys, "--approver", "sam@acme.example", "--allow-unverified")
	if !strings.Contains(string(said), r.ID) {
		t.Errorf("sayso verify said %s", said)
	}
}

func TestAnAdminLooksAfterAKey(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	p := o.signIn(deskWithoutScript)
	shown := func() *server {
		p.see("Keep these secrets now")
		return &server{o.process, o.Listen, o.URL, read[string](p, `document.querySelector(".secrets code").textContent`)}
	}
	wantRefusal := func(s *server, code string) {
		t.Helper()
		if _, err := s.try(http.MethodPost, "/v1/requests", `{"title":"a","audience":{"kind":"open"}}`); !strings.Contains(fmt.Sprint(err), code) {
			t.Errorf("got %v, want %s", err, code)
		}
	}
	p.tap("Keys")
	p.tap("Create a key")
	p.fill("Name", "travel desk")
	p.fill("Who it may ask", "@acme.example\nkim@other.example")
	p.tap("Create the key")
	p.wantError("Name", `There is already a key named "Travel desk". Choose another name.`)
	p.fill("Name", "support")
	p.tap("Create the key")
	first := shown()
	r := first.create(`{"title":"a","audience":{"kind":"open"}}`)

	p.tap("I have kept them")
	p.see("Asks only @acme.example, kim@other.example")
	p.tap("support")
	p.tap("Forbid open links")
	p.tap("Save")
	p.see("The key is saved", "No open links")
	wantRefusal(first, "forbidden")

	p.tap("support")
	p.tap("Rotate")
	p.tap("It has leaked")
	p.tap("Rotate the key")
	r.server = shown()
	wantRefusal(first, "unauthorized")
	if r.status().URL == r.Link {
		t.Error("the leaked key's link was not replaced")
	}

	p.tap("I have kept them")
	p.tap("support")
	p.tap("Revoke")
	p.tap("Revoke the key")
	p.see("The key is revoked")
	wantRefusal(r.server, "unauthorized")
}

func TestAnAdminClearsWhatNeedsAttention(t *testing.T) {
	t.Parallel()
	var posts atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if posts.Add(1) == 1 {
			w.WriteHeader(http.StatusGone)
		}
	}))
	t.Cleanup(receiver.Close)
	o := newOffice(t)
	r := o.create(`{"title":"Prizes","audience":{"kind":"open"},"webhookUrl":"` + receiver.URL + `"}`)
	r.answer(`{"data":{"answer":"Me"}}`)
	r.report("")
	awaitWebhook := func(state wire.DeliveryState) {
		eventually(t, func() error {
			if hook := r.status().Webhook; hook == nil || hook.State != state {
				return fmt.Errorf("the webhook is %v", hook)
			}
			return nil
		})
	}
	awaitWebhook(wire.DeliveryFailed)

	p := o.signIn(deskWithoutScript)
	p.tap("1 attempt")
	p.see("410 Gone", "Unread")
	p.tap("Retry")
	p.see("The delivery is queued again")
	awaitWebhook(wire.DeliveryDelivered)
	p.tap("Reports")
	p.tap("Mark as read")
	p.miss("Unread")
	p.tap("Overview")
	p.see("Nothing needs your attention")
}

// The other site is another port of the same host, to which the browser does send the cookie.
func TestAnotherSiteCannotPostToTheDashboard(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	r := o.create(`{"title":"Keep me"}`)
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!DOCTYPE html><form method="post" action="%s/admin%s/delete"><button>Win a prize</button></form>`, o.URL, r.adminPath())
	}))
	t.Cleanup(other.Close)
	p := o.signIn(deskWithoutScript)
	p.visit(other.URL)
	p.tap("Win a prize")
	p.see("Nothing was changed")
	if got := r.status().Status; got != wire.StatusPending {
		t.Errorf("the request is %s", got)
	}
}
