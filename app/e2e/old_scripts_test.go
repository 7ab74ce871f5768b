package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp/kb"
)

// dropNewFeatures takes from Chromium what Firefox 115 or the Safari of iOS 15.5 lacks.
// It leaves checkVisibility and ariaHidden to testdata/person.js.
const dropNewFeatures = `
	for (const [owner, names] of [
		[AbortSignal, "timeout any"], [Object, "groupBy"], [Map, "groupBy"], [Promise, "withResolvers try"], [URL, "canParse parse"],
		[Array, "fromAsync"], [Array.prototype, "toSorted toReversed toSpliced with"], [Set.prototype, "union intersection difference"],
		[Iterator.prototype, "map filter find some every forEach toArray"], [URLSearchParams.prototype, "size"],
		[HTMLFormElement.prototype, "requestSubmit"], [window, "requestIdleCallback"],
		[Element.prototype, Object.keys(Element.prototype).filter((name) => /^(aria(?!Hidden)|role$)/.test(name)).join(" ")],
	]) {
		for (const name of names.split(" ")) delete owner[name];
	}
	for (const owner of [Document.prototype, Element.prototype]) {
		for (const name of ["querySelector", "querySelectorAll", "closest", "matches"].filter((name) => name in owner)) {
			const native = owner[name];
			owner[name] = function (selector) { return native.call(this, selector.replaceAll(":has(", ":lacks(")); };
		}
	}`

// openAfter shows a link in a tab that runs a script before each page's own.
func openAfter(t *testing.T, script, link string) *tab {
	t.Helper()
	p := open(t, link)
	command(p, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	p.reload()
	return p
}

func TestWithoutNewFeaturesTheScriptStillSends(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(everyShape)
	p := openAfter(t, dropNewFeatures, r.Link)
	want(p, false, `"timeout" in AbortSignal`)
	want(p, true, `document.documentElement.classList.contains("has-form")`)

	fillEveryShape(p)
	p.tap("Guest 2 > Move up")
	p.wantValue("Guest 1 > Name", "Ben")
	p.reload()
	p.see(restored)
	p.send()

	p.see("Ada", "Ben")
	r.wantFiles(map[string]string{"/ticket": "%PDF"})
}

func TestWithoutARIAPropertiesAListStillTellsItsState(t *testing.T) {
	t.Parallel()
	p := openAfter(t, dropNewFeatures, serve(t).ask(whereFrom).Link)
	const attribute = `person.control("Country").getAttribute($[0])`
	want(p, "false", attribute, "aria-required")

	p.fill("Country", "Congo")
	want(p, "true", attribute, "aria-expanded")
	want(p, "option", `document.querySelector("[role=listbox] li").getAttribute("role")`)
	p.press(kb.Tab)

	p.wantError("Country", unclear)
	want(p, "false", attribute, "aria-expanded")
	want(p, "true", attribute, "aria-invalid")
}

func TestSafarisEnterThatEndsAWordPicksNothing(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(whereFrom).Link)
	p.fill("Country", "Peru")

	// Safari sends this key after compositionend, so without isComposing.
	want(p, "true", `(document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", keyCode: 229, bubbles: true})),
		person.control("Country").getAttribute("aria-expanded"))`)
}

func TestABrowserThatLacksWhatTheScriptNeedsGetsThePlainForm(t *testing.T) {
	t.Parallel()
	for _, feature := range []string{"HTMLElement.prototype.inert", "window.SubmitEvent", "window.AbortController"} {
		t.Run(feature, func(t *testing.T) {
			r := serve(t).ask(`{"type":"object","allOf":[` + everyShape + `,` + whereFrom + `]}`)
			p := openAfter(t, dropNewFeatures+"delete "+feature, r.Link)
			want(p, "lacks-form", "document.documentElement.className")

			p.attach("Ticket", "ticket.pdf", []byte("%PDF"))
			p.fill("Guest 1 > Name", "Ada")
			p.tap("Add another")
			p.fill("Guest 2 > Name", "Ben")
			p.choose("Country", "Peru")
			p.tap("I will collect it")
			p.tap("Update the form")
			p.tap("Send")
			p.wantError("Locker", "Enter a whole number")
			p.fill("Locker", "12")
			p.send()

			p.see("Ada", "Ben", "Peru", "12")
			r.wantFiles(map[string]string{"/ticket": "%PDF"})
		})
	}
}
