package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/delivery/mail/mailtest"

	"github.com/chromedp/chromedp"
)

// scene brings up one kind of page.
type scene func(t *testing.T, s *server, d device) *tab

var scenes = map[string]scene{
	"widgets": func(t *testing.T, s *server, d device) *tab {
		return d.open(t, s.create(testdata("widgets.json")).Link)
	},
	"errors": func(t *testing.T, s *server, d device) *tab {
		p := d.open(t, s.create(filledIn).Link)
		p.attach("Photo", "me.png", []byte("a picture"))
		p.see("me.png")
		p.reload()
		p.see(restored)
		p.fill("Budget", "lots")
		p.tap("Send")
		p.see("There are 3 problems")
		p.tap("I cannot answer this")
		p.fill("Country", "united")
		return p
	},
	"unclear input": func(t *testing.T, s *server, d device) *tab {
		p := d.open(t, s.ask(`{"type":"object","properties":{"day":{"type":"string","format":"date"},"country":{"type":"string","x-sayso":{"widget":"country"}}}}`).Link)
		p.key("Day", "1225800")
		p.typeAndLeave("Country", "Korea")
		p.tap("Send")
		p.see(unclear, "I do mean the year 0800")
		return p
	},
	"receipt": func(t *testing.T, s *server, d device) *tab {
		p := d.open(t, s.create(filledIn).Link)
		p.fill("Name", "Jordan Lee")
		p.tap("I have read the travel policy")
		p.send()
		return p
	},
	"declined": endScene("You declined", func(r request) string {
		r.answer(`{"decision":"declined","comment":"I have left the team"}`)
		return r.Link
	}),
	"expired": endScene("This link has expired", func(r request) string {
		r.server.call(http.MethodPatch, r.path(), `{"expiresIn":"1s"}`)
		r.awaitEnd()
		return r.Link
	}),
	"closed": endScene("This request is closed", func(r request) string {
		r.server.call(http.MethodDelete, r.path(), "")
		return r.Link
	}),
	"full": endScene("This form is full", func(r request) string {
		r = r.server.create(`{"title":"One seat left","audience":{"kind":"open","maxSubmissions":1}}`)
		r.answer(`{"data":{"answer":"Mine"}}`)
		return r.Link
	}),
	"approval": func(t *testing.T, _ *server, d device) *tab {
		p := d.open(t, serve(t, mailtest.Start(t, mailtest.Options{}).Env()...).create(refund).Link)
		p.fill("Comment", "4111 1111 1111 1111")
		p.tap("Approve")
		p.tap("Send")
		p.see("looks like a card number")
		return p
	},
	"code": func(t *testing.T, _ *server, d device) *tab {
		p := d.open(t, serve(t, mailtest.Start(t, mailtest.Options{}).Env()...).create(refund).Link)
		p.fill("Amount", "80")
		p.tap("Approve")
		p.tap("Send")
		p.see("Confirm your decision")
		p.tap("Confirm")
		p.see("newest message")
		return p
	},
	"saved draft": func(t *testing.T, _ *server, d device) *tab {
		p := d.open(t, serve(t, mailtest.Start(t, mailtest.Options{}).Env()...).create(refund).Link)
		p.tap("Save and finish later")
		p.see("Saved, but not sent yet")
		return p
	},
	"code not mailed": func(t *testing.T, _ *server, d device) *tab {
		smtp := mailtest.Start(t, mailtest.Options{})
		smtp.Refuse("kim@acme.example", 550)
		p := d.open(t, serve(t, smtp.Env()...).create(refund).Link)
		p.tap("Approve")
		p.tap("Send")
		p.see("We could not send your code")
		return p
	},
	"changed approval": func(t *testing.T, s *server, d device) *tab {
		r := s.create(payment)
		p := d.open(t, r.Link)
		p.fill("Amount", "300")
		p.tap("Approve")
		s.call(http.MethodPatch, r.path(), `{"title":"Pay 9000","addRecipients":[{}]}`)
		p.tap("Send")
		p.see("What has changed", "Pay 100", "You entered 300")
		return p
	},
	"late approver": endScene("Approved", func(r request) string {
		r = r.server.create(`{"title":"Deploy?","approval":{"policy":"any"},"audience":{"recipients":[{},{}]}}`)
		late := r.status().Pending[1].URL
		r.answer(`{"decision":"approved"}`)
		return late
	}),
	"replaced": endScene("replaced", func(r request) string {
		r.server.call(http.MethodPatch, r.path(), `{"reissue":[{"recipientId":"`+r.status().Pending[0].RecipientID+`"}]}`)
		return r.Link
	}),
	"opt-out": func(t *testing.T, _ *server, d device) *tab {
		smtp := mailtest.Start(t, mailtest.Options{})
		serve(t, smtp.Env()...).create(refund)
		return d.open(t, strings.Trim(awaitMail(t, smtp, 1).Header.Get("List-Unsubscribe"), "<>"))
	},
	"report":  endScene("What is wrong?", func(r request) string { return r.Link + "/report" }),
	"privacy": endScene("Who holds your data", func(r request) string { return r.server.URL + "/privacy" }),
	"unknown": endScene("This link was not found", func(r request) string { return r.Link[:len(r.Link)-3] }),
	"answered": func(t *testing.T, s *server, d device) *tab {
		r := s.create(`{"title":"Where should we ship it?"}`)
		p := d.open(t, r.Link)
		r.answer(`{"data":{"answer":"From another device"}}`)
		p.fill("Your answer", "Lisbon")
		p.tap("Send")
		p.see("Already answered")
		return p
	},
}

// filledIn is widgets.json with most of it chosen, and an accent that is far too pale.
var filledIn = strings.Replace(testdata("widgets.json"), "{", `{"theme":{"accent":"#ffd400"},"prefill":{
	"language":"fr","coming":true,"travel":"train","stay":["2027-04-12","2027-04-15"],"calls":["2027-03-01T15:30:00Z"],"budget":1250.5,
	"guests":[{"fullName":"Sam"},{"fullName":"Robin","age":7}],"food":["Vegan"],"activities":["Sailing"],"pace":30,"lastYear":4,"shirt":"#ff8800"},`, 1)

func endScene(headline string, end func(request) (link string)) scene {
	return func(t *testing.T, s *server, d device) *tab {
		p := d.open(t, end(s.create(`{"title":"Where should we ship it?"}`)))
		p.see(headline)
		return p
	}
}

// answer posts to the link's JSON form.
func (r request) answer(body string) {
	r.server.t.Helper()
	r.server.call(http.MethodPost, strings.TrimPrefix(r.Link, r.server.URL), body)
}

func serveAsAcme(t *testing.T) *server {
	return serve(t, "SAYSO_ORGANIZATION_NAME=Acme", "SAYSO_ORGANIZATION_CONTACT=help@acme.example",
		"SAYSO_ORGANIZATION_LOGO="+must(filepath.Abs("testdata/logo.svg")))
}

func TestEveryPageIsAccessible(t *testing.T) {
	t.Parallel()
	for name, show := range scenes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := show(t, serveAsAcme(t), device{Width: 320})
			p.photograph(name)
			p.wantToFit()
			p.wantLargeTargets()
			p.wantNoViolations()
		})
	}
}

func TestLongWordsAndDeepNestingFitANarrowPhone(t *testing.T) {
	t.Parallel()
	word := strings.Repeat("Donaudampfschiff", 6)
	schema := `{"type":"object","properties":{"a":{"title":"WORD","enum":["WORD","b"]},"b":{"type":"integer","minimum":0,"maximum":10},
		"c":{"type":"number","x-sayso":{"currency":"EUR"}},"d":{"type":"string","format":"date-time"}}}`
	for range 6 {
		schema = `{"type":"object","required":["rows"],"properties":{"rows":{"type":"array","minItems":1,"items":` + schema + `}}}`
	}
	body := `{"title":"WORD","requester":"WORD","description":"|WORD|b|\n|-|-|\n|c|d|\n\n    WORD","schema":` + schema + `}`
	p := device{Width: 320}.open(t, serve(t).create(strings.ReplaceAll(body, "WORD", word)).Link)

	p.wantToFit()
	p.wantLargeTargets()
}

func (p *tab) wantToFit() {
	p.t.Helper()
	if width := read[int](p, "document.documentElement.scrollWidth"); width > 320 {
		p.t.Errorf("the page is %d px wide", width)
	}
}

// wantLargeTargets leaves out the links in an agent's sentences, as WCAG does.
func (p *tab) wantLargeTargets() {
	p.t.Helper()
	small := read[[]string](p, `[...document.querySelectorAll("a:not(.prose a), button, input, select, textarea, summary, [role=option]")]
		.filter((control) => control.checkVisibility() && !control.ariaHidden)
		.map((control) => control.matches("[type=radio], [type=checkbox]") ? control.closest("label") : control)
		.filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 44)
		.map((target) => target.offsetWidth + "×" + target.offsetHeight + " " + target.outerHTML)`)
	for _, target := range small {
		p.t.Error("a target is under 44 px:", target)
	}
}

// wantNoViolations has axe-core check WCAG 2.2 A and AA, in light and in dark.
func (p *tab) wantNoViolations() {
	p.t.Helper()
	axe, err := os.ReadFile(projectRoot + "/.ci/node_modules/axe-core/axe.min.js")
	if err != nil {
		skipWithout(p.t, "the accessibility tests need axe-core: npm ci --prefix .ci")
	}
	p.do(chromedp.Evaluate[chromedp.Void](string(axe)))
	for _, dark := range []bool{false, true} {
		p.useScheme(dark)
		violations := read[[]string](p, `axe.run({runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], preload: false})
			.then(({violations}) => violations.flatMap((rule) => rule.nodes.map((node) => [rule.id, node.html, node.failureSummary].join("\n"))))`)
		for _, violation := range violations {
			p.t.Errorf("dark: %t: %s", dark, violation)
		}
	}
}
