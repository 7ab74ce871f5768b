package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// window is to a browser under WebDriver what tab is to Chromium.
type window struct {
	t       *testing.T
	browser string
	session string // its address at the driver
}

// element is WebDriver's reference to one, under the key that the standard fixes.
type element struct {
	ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
}

// webDriver sends a command, and returns the value of the reply.
func webDriver[T any](method, address string, params any) (value T, err error) {
	var body io.Reader
	if params != nil {
		body = bytes.NewReader(must(json.Marshal(params)))
	}
	r := must(http.NewRequest(method, address, body)) // not the test's context, which ends before the browser is closed
	r.Header.Set("Content-Type", "application/json")
	reply, err := (&http.Client{Timeout: 2 * patience}).Do(r)
	if err != nil {
		return value, err
	}
	defer reply.Body.Close()
	var envelope struct{ Value json.RawMessage }
	if err := json.NewDecoder(reply.Body).Decode(&envelope); err != nil {
		return value, err
	}
	if reply.StatusCode != http.StatusOK {
		return value, fmt.Errorf("%s %s: %s", method, address, envelope.Value)
	}
	err = json.Unmarshal(envelope.Value, &value)
	return value, err
}

// openWindow has the driver at an address start a browser, which is closed when the test ends.
func openWindow(t *testing.T, browser, driver string, capabilities map[string]any) *window {
	t.Helper()
	eventually(t, func() error {
		_, err := webDriver[any](http.MethodGet, driver+"/status", nil)
		return err
	})
	type session struct {
		SessionID    string
		Capabilities struct{ BrowserVersion string }
	}
	started, err := webDriver[session](http.MethodPost, driver+"/session", map[string]any{"capabilities": map[string]any{"alwaysMatch": capabilities}})
	if err != nil {
		t.Fatal(err)
	}
	t.Log(browser, started.Capabilities.BrowserVersion)
	w := &window{t, browser, driver + "/session/" + started.SessionID}
	t.Cleanup(func() {
		if t.Failed() {
			w.photograph("failed-" + filepath.Base(t.Name()))
		}
		if _, err := webDriver[any](http.MethodDelete, w.session, nil); err != nil {
			t.Error(err)
		}
	})
	w.post("/window/rect", map[string]any{"width": 600, "height": 1100})
	return w
}

// post sends a command that must succeed.
func (w *window) post(path string, params map[string]any) {
	w.t.Helper()
	if _, err := webDriver[any](http.MethodPost, w.session+path, params); err != nil {
		w.t.Fatal(err)
	}
}

// evaluateIn runs an expression, in which person is testdata/person.js and $ are the arguments.
func evaluateIn[T any](w *window, expression string, args ...any) (T, error) {
	script := fmt.Sprintf("return ((person, $) => %s)(%s, %s)", expression, personScript, must(json.Marshal(args)))
	return webDriver[T](http.MethodPost, w.session+"/execute/sync", map[string]any{"script": script, "args": []any{}})
}

// want waits for an expression to read as a text.
func (w *window) want(text, expression string, args ...any) {
	w.t.Helper()
	eventually(w.t, func() error {
		got, err := evaluateIn[string](w, "String("+expression+")", args...)
		if err == nil && got != text {
			err = fmt.Errorf("%s %q: got %q, want %q", expression, args, got, text)
		}
		return err
	})
}

// see waits for texts to be visible.
func (w *window) see(texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		eventually(w.t, func() error {
			all, err := evaluateIn[string](w, "document.body.innerText")
			if err == nil && !strings.Contains(all, text) {
				err = fmt.Errorf("want %q shown on:\n%s", text, all)
			}
			return err
		})
	}
}

// awaitScripts fails for a browser that got the plain form, in which much of a test would pass too.
func (w *window) awaitScripts() {
	w.t.Helper()
	w.want("true", `document.documentElement.classList.contains("has-form")`)
	w.want("", `[...document.querySelectorAll("[data-widget]")].map(({dataset}) => dataset.widget)
		.filter((name) => !document.documentElement.classList.contains("has-" + name))`)
}

func (w *window) visit(link string) {
	w.t.Helper()
	w.post("/url", map[string]any{"url": link})
}

func (w *window) reload() {
	w.t.Helper()
	w.post("/refresh", map[string]any{})
}

// control waits for a control to be shown, and returns its path at the driver.
func (w *window) control(path string) string {
	w.t.Helper()
	var found element
	eventually(w.t, func() (err error) {
		found, err = evaluateIn[element](w, "person.control($[0])", path)
		return err
	})
	return "/element/" + found.ID
}

func (w *window) tap(path string) {
	w.t.Helper()
	w.want("2", "person.reach(person.control($[0])).length", path) // WebKit's driver does not scroll to it
	w.post(w.control(path)+"/click", map[string]any{})
}

// fill types into an empty control, key by key.
func (w *window) fill(path, text string) {
	w.t.Helper()
	w.tap(path)
	w.post(w.control(path)+"/value", map[string]any{"text": text})
	w.wantValue(path, text) // WebKit's driver replies before the last keys have arrived
}

// attach chooses a file with the given name and content.
func (w *window) attach(path, name, content string) {
	w.t.Helper()
	file := filepath.Join(w.t.TempDir(), name)
	must(0, os.WriteFile(file, []byte(content), 0o600))
	w.post(w.control(path)+"/value", map[string]any{"text": file})
}

func (w *window) wantValue(path, value string) {
	w.t.Helper()
	w.want(value, "person.value($[0])", path)
}

func (w *window) wantError(path, message string) {
	w.t.Helper()
	w.want(message, "person.error($[0])", path)
}

func (w *window) send() {
	w.t.Helper()
	w.tap("Send")
	w.see("Thank you")
}

func (w *window) photograph(name string) {
	w.t.Helper()
	if *screenshots == "" {
		return
	}
	picture := must(webDriver[[]byte](http.MethodGet, w.session+"/screenshot", nil))
	must(0, os.WriteFile(filepath.Join(*screenshots, strings.ToLower(w.browser)+"-"+name+".png"), picture, 0o600))
}
