package e2e

import (
	"flag"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
)

var otherBrowsers = flag.Bool("browsers", false, "fill in forms in Firefox and WebKit; firefox-esr, geckodriver, WebKitWebDriver and Xvfb must be on PATH")

const tripAbroad = `{"type":"object","required":["country"],"allOf":[` + guestList + `],"properties":{
	"country":{"type":"string","x-sayso":{"widget":"country"}}}}`

func TestInOtherBrowsers(t *testing.T) {
	if !*otherBrowsers {
		t.Skip("it needs Firefox, WebKit and their drivers: run it with -browsers")
	}
	for name, start := range map[string]func(*testing.T) *window{"Firefox": startFirefox, "WebKit": startWebKit} {
		t.Run(name, func(t *testing.T) {
			for name, flow := range map[string]func(*window, *server){
				"main flow": answerWithRowsAndAList, "device draft": reloadADraft, "saved draft": saveAndFinishLater, "upload": uploadFiles,
			} {
				t.Run(name, func(t *testing.T) { flow(start(t), serve(t)) })
			}
		})
	}
}

func answerWithRowsAndAList(w *window, s *server) {
	r := s.ask(tripAbroad)
	w.visit(r.Link)
	w.awaitScripts()
	w.fill("Guest 1 > Name", "Ada")
	w.tap("Add another")
	w.fill("Guest 2 > Age", "7")
	w.tap("Send")
	w.wantError("Guest 2 > Name", "Fill in this field")
	w.photograph("errors")

	w.fill("Guest 2 > Name", "Zoë")
	w.fill("Country", "holland")
	w.see("Netherlands")
	w.photograph("search")
	w.tap("Country > Netherlands")
	w.wantValue("Country", "Netherlands")
	w.send()

	w.see("Netherlands", "Ada", "Zoë")
	w.photograph("receipt")
	r.wantAnswer(`{"country":"NL","guests":[{"name":"Ada"},{"name":"Zoë","age":7}]}`)
}

// beginTrip fills in tripAbroad, with a row that a new page does not have.
func beginTrip(w *window, r request) {
	w.visit(r.Link)
	w.awaitScripts()
	w.fill("Country", "peru")
	w.tap("Country > Peru")
	w.fill("Guest 1 > Name", "Ada")
	w.tap("Add another")
	w.fill("Guest 2 > Name", "Ben")
}

// finishTrip checks that the page shows what beginTrip entered, and sends it.
func finishTrip(w *window, r request) {
	w.awaitScripts()
	w.wantValue("Country", "Peru")
	w.wantValue("Guest 1 > Name", "Ada")
	w.wantValue("Guest 2 > Name", "Ben")
	w.send()
	r.wantAnswer(`{"country":"PE","guests":[{"name":"Ada"},{"name":"Ben"}]}`)
}

func reloadADraft(w *window, s *server) {
	r := s.ask(tripAbroad)
	beginTrip(w, r)

	for range 2 { // Firefox itself puts back what the fields held, which must not pass for newer typing
		w.reload()
		w.see(restored)
		w.want("false", `document.body.innerText.includes("Other versions")`)
	}

	w.photograph("draft")
	finishTrip(w, r)
	w.want("0", "localStorage.length")
}

func saveAndFinishLater(w *window, s *server) {
	r := s.ask(tripAbroad)
	beginTrip(w, r)

	w.tap("Save and finish later")

	w.see("Saved, but not sent yet")
	w.photograph("saved")
	draft := must(evaluateIn[string](w, "location.href"))
	w.want("0", "(localStorage.clear(), sessionStorage.clear(), localStorage.length)") // as on another device
	w.visit(r.Link)
	w.wantValue("Guest 1 > Name", "")
	w.visit(draft)
	finishTrip(w, r)
}

func uploadFiles(w *window, s *server) {
	r := s.ask(claim)
	w.visit(r.Link)
	w.awaitScripts()

	w.attach("Receipt", "taxi & tip.txt", "taxi")
	w.control("Receipt > Remove") // it has arrived
	w.reload()
	w.see(restored, "taxi & tip.txt")
	w.photograph("upload")
	w.fill("Reason", "Travel")
	w.tap("Extras > Add")
	w.attach("Extra 1 > Scan", "one.txt", "one")
	w.control("Extra 1 > Scan > Remove") // Send moves as the file arrives
	w.send()

	r.wantFiles(map[string]string{"/receipt": "taxi", "/extras/0/scan": "one"})
}

// quietFirefox stops what Firefox would fetch or report of its own accord.
var quietFirefox = map[string]any{
	"app.normandy.enabled":                       false,
	"app.update.disabledForTesting":              true,
	"browser.region.network.url":                 "",
	"browser.safebrowsing.downloads.enabled":     false,
	"browser.safebrowsing.malware.enabled":       false,
	"browser.safebrowsing.phishing.enabled":      false,
	"datareporting.healthreport.uploadEnabled":   false,
	"datareporting.policy.dataSubmissionEnabled": false,
	"dom.push.connection.enabled":                false,
	"extensions.systemAddon.update.enabled":      false,
	"extensions.update.enabled":                  false,
	"media.gmp-manager.updateEnabled":            false,
	"network.captive-portal-service.enabled":     false,
	"network.connectivity-service.enabled":       false,
	"network.dns.disabled":                       true, // the tests' servers have no names
	"toolkit.telemetry.enabled":                  false,
}

func startFirefox(t *testing.T) *window {
	t.Helper()
	firefox, port := needProgram(t, "firefox-esr"), freePort()
	startDesktopProgram(t, nil, "geckodriver", "--port="+port, "--websocket-port=0")
	options := map[string]any{"binary": firefox, "args": []string{"-headless"}, "prefs": quietFirefox}
	return openWindow(t, "Firefox", "http://127.0.0.1:"+port, map[string]any{"moz:firefoxOptions": options})
}

// startWebKit starts WebKitGTK's MiniBrowser, which has no headless mode, on a display of its own.
func startWebKit(t *testing.T) *window {
	t.Helper()
	display := startDesktopProgram(t, nil, "Xvfb", "-displayfd", "2", "-nolisten", "tcp", "-screen", "0", "1280x1200x24").logged(`(?m)^(\d+)\n`)[1]
	port := freePort()
	startDesktopProgram(t, []string{"DISPLAY=:" + display, "NO_AT_BRIDGE=1"}, "WebKitWebDriver", "--port="+port)
	return openWindow(t, "WebKit", "http://127.0.0.1:"+port, map[string]any{})
}

func needProgram(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; docs/testing.md says what to install", err)
	}
	return path
}

// startDesktopProgram runs a program in an empty home. It outlives the test's
// context, so that a browser can be closed in good order before its driver is.
func startDesktopProgram(t *testing.T, env []string, name string, args ...string) *process {
	t.Helper()
	cmd := exec.Command(needProgram(t, name), args...)
	cmd.Env = append([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}, env...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	p := startCommand(t, cmd)
	t.Cleanup(func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }) // with its children, unless all have ended
	return p
}

// freePort is for drivers that cannot choose one and tell.
func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
