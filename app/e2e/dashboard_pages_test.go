package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

var screenshots = flag.String("screenshots", "", "write pictures of the pages into this `directory`")

// office is an installation with mail, whose admin is Kim.
type office struct {
	*server
	in   *installation
	smtp *mailtest.Server
}

func newOffice(t *testing.T, env ...string) office {
	smtp := mailtest.Start(t, mailtest.Options{})
	in := install(t, append(append(smtp.Env(), allowLoopback, "SAYSO_ADMIN_EMAILS=kim@acme.example", "SAYSO_ORGANIZATION_NAME=Acme"), env...)...)
	return office{in.serve("Travel desk"), in, smtp}
}

func (o office) signInLink() string { return strings.TrimSpace(string(o.in.run("admin", "link"))) }

func (o office) signIn(d device) *tab {
	o.t.Helper()
	p := d.open(o.t, o.signInLink())
	p.tap("Sign in")
	p.see("Latest requests")
	return p
}

func (r request) adminPath() string { return "/requests/" + r.ID }

func (r request) report(comment string) {
	reply, err := http.PostForm(r.Link+"/report", url.Values{"comment": {comment}})
	if err != nil {
		r.server.t.Fatal(err)
	}
	defer reply.Body.Close()
	must(0, wantCount(reply.StatusCode, http.StatusOK))
}

// markup is what a page would run or load if it took anyone's text for HTML. Its long word must not widen a phone's page.
const markup = `<img src=//evil.example/x onerror=alert(1)><script>alert(1)</script>Donaudampfschifffahrtsgesellschaftskapitän`

// busy gives every page of the dashboard something to show, and returns their paths by name.
func (o office) busy() map[string]string {
	gone := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) }))
	o.t.Cleanup(gone.Close)
	o.smtp.Refuse("lee@acme.example", 550)
	key := decode[wire.Key](o.t, o.in.run("keys", "create", "deploys", "--json", "--owner", "ops@acme.example", "--require-verify", "--allow-recipients", "@acme.example"))

	survey := o.create(`{"title":"Where should the spring offsite be?","description":"We book on **Friday**.","audience":{"kind":"open","maxSubmissions":40},
		"schema":{"properties":{"city":{"title":"City","enum":["Lisbon","Porto","Valencia"]},"coming":{"title":"Can you come?","type":"boolean"},
		"budget":{"title":"Budget for travel","type":"number"},"plans":{"title":"Activities","type":"array","items":{"enum":["Sailing","Cooking","Hiking"]},"x-sayso":{"widget":"rank"}},
		"note":{"title":"Anything else?","type":"string"}}}}`)
	for i := range 23 {
		survey.answer(fmt.Sprintf(`{"data":{"city":%q,"coming":%t,"budget":%d,"plans":%s,"note":%q}}`,
			[]string{"Lisbon", "Porto", "Lisbon", "Valencia", "Lisbon"}[i%5], i%4 > 0, 200+i*i,
			[]string{`["Sailing","Cooking","Hiking"]`, `["Hiking","Sailing","Cooking"]`, `["Sailing","Hiking","Cooking"]`}[i%3],
			[]string{"No", "I would rather go by train, if that can be arranged for everyone who starts from the Berlin office.", "Vegetarian"}[i%3]))
	}
	named := o.create(`{"title":"Your address for the welcome parcel","expiresIn":"5h","sendEmail":true,"metadata":{"ticket":"HR-212"},"webhookUrl":"` + gone.URL + `",
		"audience":{"recipients":[{"name":"Jordan Lee","email":"jordan@acme.example"},{"name":"Sam Okafor","email":"sam@acme.example"},{"email":"lee@acme.example"},{"name":"Robin"}]}}`)
	named.answer(`{"data":{"answer":"Rua Augusta 24\n1100-053 Lisboa"}}`)
	const attached = `"attachments":[{"name":"The customer's note of 12 April.txt","text":"It is broken."},{"name":"order.csv","text":"4821"}],"sendEmail"`
	approval := o.create(strings.NewReplacer(`"verify":"email"`, `"verify":"none"`, `"sendEmail"`, attached).Replace(refund))
	approval.answer(`{"decision":"approved","comment":"Without the postage","data":{"amount":110}}`)
	hostile := o.create(strings.ReplaceAll(`{"title":"X","requester":"X","description":"X","metadata":{"X":"X"},"audience":{"recipients":[{"name":"X"},{"name":"X"},{"name":"X"}]},
		"schema":{"properties":{"X":{"enum":["X","b"]},"b":{"title":"X","type":"string"}}}}`, "X", markup))
	hostile.answer(strings.ReplaceAll(`{"data":{"X":"X","b":"X"}}`, "X", markup))
	request{o.server, hostile.ID, hostile.status().Pending[0].URL}.answer(`{"decision":"declined","comment":"` + markup + `"}`)
	hostile.report(markup)

	transport := &mcp.StreamableClientTransport{Endpoint: o.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(o.Key)}}
	agent := must(mcp.NewClient(&mcp.Implementation{Name: "claude-code", Version: "2"}, nil).Connect(o.t.Context(), transport, nil))
	defer agent.Close()
	for _, id := range []string{survey.ID, approval.ID, "req_unknown"} {
		must(agent.CallTool(o.t.Context(), &mcp.CallToolParams{Name: "getStatus", Arguments: wire.Target{RequestID: id}}))
	}
	must(agent.CallTool(o.t.Context(), &mcp.CallToolParams{Name: "sendFeedback", Arguments: wire.FeedbackInput{Message: markup}}))
	o.in.run("requests", "export", hostile.ID)
	eventually(o.t, func() error {
		return wantCount(len(decode[wire.Deliveries](o.t, o.in.run("deliveries", "list", "--state", "failed", "--json")).Deliveries), 2)
	})
	return map[string]string{
		"survey": survey.adminPath(), "charts": survey.adminPath() + "/charts", "named": named.adminPath(), "approval": approval.adminPath(),
		"response": approval.adminPath() + "/responses/1", "hostile": hostile.adminPath(), "hostile-response": hostile.adminPath() + "/responses/1",
		"close": hostile.adminPath() + "/close", "delete": hostile.adminPath() + "/delete",
		"key": "/keys/" + key.ID, "rotate": "/keys/" + key.ID + "/rotate", "revoke": "/keys/" + key.ID + "/revoke",
	}
}

func withSections(pages map[string]string) map[string]string {
	for _, name := range []string{"requests", "deliveries", "reports", "gates", "keys", "agents", "audit", "sign-ins"} {
		pages[name] = "/" + name
	}
	pages["overview"] = ""
	return pages
}

// inspect checks the page that is showing, on a narrow phone and on a desktop.
func (p *tab) inspect(name string) {
	p.t.Helper()
	p.settle()
	want(p, 0, `document.querySelectorAll("main img, main script, style, [style], [onerror]").length`)
	for _, width := range []int64{320, 1360} {
		p.become(device{Width: width})
		if wide := read[int64](p, "document.documentElement.scrollWidth"); wide > width {
			p.t.Errorf("%s is %d px wide on %d", name, wide, width)
		}
		p.photograph(fmt.Sprintf("%s-%d-light", name, width))
		p.wantNoViolations() // it leaves the page dark
		p.photograph(fmt.Sprintf("%s-%d-dark", name, width))
	}
}

func (p *tab) photograph(name string) {
	if *screenshots == "" {
		return
	}
	size := read[[2]float64](p, "[innerWidth, document.documentElement.scrollHeight]")
	whole := page.CaptureScreenshotParams{CaptureBeyondViewport: new(true), Clip: &page.Viewport{Width: size[0], Height: size[1], Scale: 1}}
	must(0, os.WriteFile(filepath.Join(*screenshots, name+".png"), command(p, page.CaptureScreenshot, whole).Data, 0o600))
}

func TestAnEmptyDashboardIsAccessible(t *testing.T) {
	t.Parallel()
	o := newOffice(t)
	p := open(t, o.URL+"/admin")
	p.tap("Email me a link")
	p.wantError("Email address", "Enter an email address, such as ava@example.com.")
	p.inspect("sign-in")
	p.fill("Email address", "nobody@acme.example")
	p.tap("Email me a link")
	p.inspect("sign-in-sent")
	p.visit(o.signInLink())
	p.inspect("sign-in-link")
	p.tap("Sign in")
	for name, path := range withSections(map[string]string{"missing": "/nothing", "new-key": "/keys/new"}) {
		p.settle()
		p.visit(o.URL + "/admin" + path)
		p.inspect("empty-" + name)
	}
	p.visit(o.URL + "/admin/keys/new")
	p.tap("Create the key")
	p.inspect("key-refused")
	p.fill("Name", "support")
	p.tap("Create the key")
	p.inspect("secrets")
}

func TestAFullDashboardIsAccessibleAndTextStaysText(t *testing.T) {
	t.Parallel()
	o := newOffice(t, "SAYSO_LIMITS_ENABLED=false")
	pages, p := withSections(o.busy()), o.signIn(device{})
	for name, path := range pages {
		p.visit(o.URL + "/admin" + path)
		if slices.Contains(strings.Fields("overview requests reports agents audit hostile hostile-response close delete"), name) {
			p.see(markup)
		}
		want(p, true, `[...document.querySelectorAll("details")].every((folded) => folded.open = true)`)
		p.inspect("full-" + name)
	}
}
