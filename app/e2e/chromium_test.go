package e2e

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	cdplog "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var closeChromium = func() {}

func findChromium() string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// chromium starts the one browser that all tests share.
var chromium = sync.OnceValues(func() (context.Context, error) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], // among them, no background networking
		chromedp.ExecPath(findChromium()), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-back-forward-cache", true),              // which keeps a page or not as it likes
		chromedp.Flag("lang", "en-US"), chromedp.Env("LANGUAGE=en_US"), // the order in which a date is typed
	)
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	closeChromium = stop
	return ctx, chromedp.Do(ctx)
})

// device is what a person opens a link on. The zero value is a British phone.
type device struct {
	Width          int64
	Language, Zone string
	Density        float64 // 1 unless set
	Dark, NoScript bool
}

// tab is a page in a profile of its own. Its test fails if the page logs an
// error, breaks its policy or fetches from a host that the test did not send it to.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu sync.Mutex
	// origins are all that it has visited. The browser fetches a page's icon when it
	// likes, even after the test has moved on, so the latest alone will not do.
	origins  []string
	leaving  bool
	loader   cdp.LoaderID
	loading  map[network.RequestID]bool
	fetched  []string
	received float64 // bytes on the wire, with headers
	problems []string
}

// open shows a link on the zero device.
func open(t *testing.T, link string) *tab {
	t.Helper()
	return device{}.open(t, link)
}

func (d device) open(t *testing.T, link string) *tab {
	t.Helper()
	if findChromium() == "" {
		skipWithout(t, "the browser tests need Chromium, on PATH or named by CHROMIUM")
	}
	browser, err := chromium()
	if err != nil {
		t.Fatal(err)
	}
	return d.openIn(t, link, browser, chromedp.WithNewBrowserContext())
}

// openBeside shows a link in another tab of the same profile.
func (p *tab) openBeside(link string) *tab {
	p.t.Helper()
	profile := chromedp.FromContext(p.ctx).BrowserContextID
	return device{}.openIn(p.t, link, p.ctx, chromedp.WithExistingBrowserContext(profile))
}

func (d device) openIn(t *testing.T, link string, parent context.Context, profile chromedp.ContextOption) *tab { //nolint:revive // t comes first
	t.Helper()
	p := &tab{t: t, loading: map[network.RequestID]bool{}}
	ctx, closeTab := chromedp.NewContext(parent, profile, chromedp.WithListener(p.note))
	p.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		for _, problem := range p.takeProblems() {
			t.Error("in the browser:", problem)
		}
	})
	p.become(d)
	p.visit(link)
	return p
}

func (p *tab) become(d device) {
	p.t.Helper()
	width := cmp.Or(d.Width, 390)
	phone := width < 600
	command(p, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{Width: width, Height: 844, DeviceScaleFactor: cmp.Or(d.Density, 1), Mobile: phone})
	command(p, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: phone})
	p.useScheme(d.Dark)
	command(p, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: "Mozilla/5.0", AcceptLanguage: cmp.Or(d.Language, "en-GB")})
	command(p, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: cmp.Or(d.Zone, "Europe/London")})
	command(p, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: d.NoScript})
	command(p, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}) // tests run side by side
}

func (p *tab) useScheme(dark bool) {
	p.t.Helper()
	scheme := map[bool]string{false: "light", true: "dark"}[dark]
	command(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
}

// note follows what the page does.
func (p *tab) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case *page.EventFrameRequestedNavigation:
		p.leaving = true
	case *page.EventFrameStoppedLoading, *page.EventNavigatedWithinDocument:
		p.leaving = false
	case *network.EventRequestWillBeSent:
		if e.Type == network.ResourceTypeDocument {
			clear(p.loading) // those of the page before end without an event, even if they begin after this
			p.loader = e.LoaderID
		}
		address := e.Request.URL
		if slices.ContainsFunc(p.origins, func(origin string) bool { return strings.HasPrefix(address, origin) }) {
			p.fetched = append(p.fetched, address)
			if e.LoaderID == p.loader {
				p.loading[e.RequestID] = true
			}
		} else if !strings.HasPrefix(address, "data:") {
			p.problems = append(p.problems, "fetched "+address)
		}
	case *network.EventLoadingFinished:
		delete(p.loading, e.RequestID)
		p.received += e.EncodedDataLength
	case *network.EventLoadingFailed:
		delete(p.loading, e.RequestID)
	case *runtime.EventExceptionThrown:
		p.problems = append(p.problems, (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error())
	case *runtime.EventConsoleAPICalled:
		p.problems = append(p.problems, "console."+string(e.Type))
	case *cdplog.EventEntryAdded:
		// A link's own 422 or 410 is logged too, and is no fault.
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || strings.Contains(e.Entry.URL, "/assets/")) {
			p.problems = append(p.problems, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// command sends a command of the DevTools protocol.
func command[P, R any](p *tab, cmd cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.ctx, cmd, params)
	if err != nil {
		p.t.Fatalf("%T: %v", params, err)
	}
	return result
}

// takeProblems returns what went wrong in the page, which then no longer fails the test.
func (p *tab) takeProblems() (problems []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	problems, p.problems = p.problems, nil
	return problems
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}
