package e2e

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed testdata/person.js
var personScript string

// evaluate runs an expression, in which person is testdata/person.js and $ are the arguments.
func evaluate[T any](p *tab, expression string, args ...any) (T, error) {
	call := fmt.Sprintf("((person, $) => %s)(%s, %s)", expression, personScript, must(json.Marshal(args)))
	return chromedp.Run(p.ctx, chromedp.Evaluate[T](call, chromedp.EvalAwaitPromise))
}

// read returns the value of an expression, once it no longer throws.
func read[T any](p *tab, expression string, args ...any) (value T) {
	p.t.Helper()
	eventually(p.t, func() (err error) {
		value, err = evaluate[T](p, expression, args...)
		return err
	})
	return value
}

// want waits for an expression to have a value.
func want[T comparable](p *tab, value T, expression string, args ...any) {
	p.t.Helper()
	eventually(p.t, func() error {
		got, err := evaluate[T](p, expression, args...)
		if err == nil && got != value {
			err = fmt.Errorf("%s %q: got %#v, want %#v", expression, args, got, value)
		}
		return err
	})
}

// settle waits until the page has loaded, is fetching nothing, and has no exchange yet to begin.
func (p *tab) settle() {
	p.t.Helper()
	eventually(p.t, func() error {
		state, err := evaluate[string](p, "person.pageState()")
		p.mu.Lock()
		defer p.mu.Unlock()
		if err == nil && (state != "complete" || p.leaving || len(p.loading) > 0) {
			err = fmt.Errorf("the page is %s, with %d requests under way", state, len(p.loading))
		}
		return err
	})
}

func (p *tab) visit(link string) {
	p.t.Helper()
	address := must(url.Parse(link))
	p.mu.Lock()
	p.origins = append(p.origins, address.Scheme+"://"+address.Host+"/")
	p.mu.Unlock()
	p.do(chromedp.Navigate(link))
	p.settle()
}

func (p *tab) reload() {
	p.t.Helper()
	p.reloadNow()
	p.settle()
}

func (p *tab) reloadNow() {
	p.t.Helper()
	p.do(chromedp.Reload())
}

// goBack goes some pages back, to one that must be fetched again.
func (p *tab) goBack(pages int64) {
	p.t.Helper()
	want(p, true, "window.left = true")
	history := command(p, page.GetNavigationHistory, cdp.Empty{})
	command(p, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[history.CurrentIndex-pages].ID})
	want(p, "back_forward", `window.left ? "" : performance.getEntriesByType("navigation")[0].type`)
	p.settle()
}

// tap presses a control, once the page is at rest.
func (p *tab) tap(path string) {
	p.t.Helper()
	p.settle()
	p.tapNow(path)
}

func (p *tab) tapNow(path string) {
	p.t.Helper()
	at := read[[2]float64](p, "person.reach(person.control($[0]))", path)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill replaces a control's text.
func (p *tab) fill(path, text string) {
	p.t.Helper()
	p.settle()
	p.fillNow(path, text)
}

func (p *tab) fillNow(path, text string) {
	p.t.Helper()
	p.tapNow(path)
	want(p, true, "(document.activeElement.select?.(), document.activeElement === person.control($[0]))", path)
	if text == "" {
		p.press(kb.Backspace)
		return
	}
	command(p, input.InsertText, input.InsertTextParams{Text: text})
}

// key types into a date or a time, part by part and month first.
func (p *tab) key(path, keys string) {
	p.t.Helper()
	p.settle()
	want(p, true, "(person.control($[0]).focus(), true)", path) // a tap would open the phone's calendar
	p.press(keys)
}

// press sends keys to whatever has the focus.
func (p *tab) press(keys ...string) {
	p.t.Helper()
	for _, key := range strings.Join(keys, "") {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		if len(events) == 3 { // chromedp would send the character apart, even where the page prevents it
			down.Text = events[1].Text
		}
		command(p, input.DispatchKeyEvent, *down)
		command(p, input.DispatchKeyEvent, *up)
	}
}

// choose picks from a plain select, whose menu is the system's and not the page's.
func (p *tab) choose(path, option string) {
	p.t.Helper()
	p.settle()
	want(p, true, `{
		const select = person.control($[0]);
		select.value = [...select.options].find((option) => option.text === $[1]).value;
		return ["input", "change"].every((type) => select.dispatchEvent(new Event(type, {bubbles: true})));
	}`, path, option)
}

// search types into a long list, and taps one of the matches.
func (p *tab) search(path, text, option string) {
	p.t.Helper()
	p.fill(path, text)
	p.tap(path + " > " + option)
}

// attach chooses a file with the given name and content.
func (p *tab) attach(path, name string, content []byte) {
	p.t.Helper()
	p.settle()
	p.attachNow(path, p.file(name, content))
}

// file puts a file on the person's device, and returns its path.
func (p *tab) file(name string, content []byte) string {
	file := filepath.Join(p.t.TempDir(), name)
	return must(file, os.WriteFile(file, content, 0o600))
}

func (p *tab) attachNow(path string, files ...string) {
	p.t.Helper()
	want(p, "file", "person.control($[0]).type", path)
	control := read[*runtime.RemoteObject](p, "person.control($[0])", path)
	command(p, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: files, ObjectID: control.ObjectID})
}

// send sends the form, and waits for the receipt.
func (p *tab) send() {
	p.t.Helper()
	p.tap("Send")
	p.see("Thank you")
	p.settle()
}

// see waits for texts to be visible.
func (p *tab) see(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.waitForText(text, true)
	}
}

// miss waits for a text not to be visible.
func (p *tab) miss(text string) {
	p.t.Helper()
	p.settle()
	p.waitForText(text, false)
}

func (p *tab) waitForText(text string, shown bool) {
	p.t.Helper()
	eventually(p.t, func() error {
		all, err := evaluate[string](p, "document.body.innerText")
		if err == nil && strings.Contains(all, text) != shown {
			err = fmt.Errorf("want %q shown: %t, on:\n%s", text, shown, all)
		}
		return err
	})
}

// wantValue waits for a control to show a text, or "true" if it is to be ticked.
func (p *tab) wantValue(path, value string) {
	p.t.Helper()
	want(p, value, "person.value($[0])", path)
}

// wantError waits for the message beside a field.
func (p *tab) wantError(path, message string) {
	p.t.Helper()
	want(p, message, "person.error($[0])", path)
}

func (p *tab) wantFocus(path string) {
	p.t.Helper()
	want(p, true, "document.activeElement === person.control($[0])", path)
}
