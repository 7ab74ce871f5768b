package app_test

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app"
	"sayso/app/doctor"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/store"
)

// findings are a line for each: its status, its check, and what it says.
type findings struct {
	t     testing.TB
	lines []string
}

func (f *findings) add(found doctor.Finding) {
	if found.Status == doctor.Fail || found.Status == doctor.Warn {
		equal(f.t, found.Mend != "", true)
	}
	f.lines = append(f.lines, fmt.Sprintf("%s %s: %s %s", found.Status, found.Check, found.Detail, found.Mend))
}

// has checks for a finding that begins so, and says all of these.
func (f findings) has(begins string, says ...string) findings {
	f.t.Helper()
	if !slices.ContainsFunc(f.lines, func(line string) bool {
		return strings.HasPrefix(line, begins+":") && !slices.ContainsFunc(says, func(part string) bool { return !strings.Contains(line, part) })
	}) {
		f.t.Fatalf("no %q with %q in\n%s", begins, says, strings.Join(f.lines, "\n"))
	}
	return f
}

// today is for looking at certificates, which have real dates.
func (sh shell) today() shell {
	sh.clock = clockwork.NewRealClock()
	return sh
}

func (sh shell) doctor(code int, args ...string) findings {
	sh.t.Helper()
	out, _ := sh.today().exits(code, append([]string{"doctor", "--json"}, args...)...)
	result := decode[struct {
		OK     bool             `json:"ok"`
		Checks []doctor.Finding `json:"checks"`
	}](reply{t: sh.t, body: out})
	equal(sh.t, result.OK, code == 0)
	f := findings{t: sh.t}
	for _, found := range result.Checks {
		f.add(found)
	}
	return f
}

// examine is the doctor by the site's own clock.
func (s *site) examine() findings {
	f := findings{t: s.t}
	app.Examine(s.t.Context(), s.config, app.Options{Clock: s.clock, Log: slog.New(slog.DiscardHandler)}, "", f.add)
	return f
}

func TestDoctorPassesASoundInstallation(t *testing.T) {
	server, files := mailtest.Start(t, mailtest.Options{TLS: "starttls", Password: "right"}), newPEMFiles(t, "127.0.0.1", 60*day)
	writeFile(t, server.CAFile, readFile(t, server.CAFile)+readFile(t, files.cert))
	env := append(server.Env(), files.env()...)
	s := start(t, env...)
	before := namesIn(t, s.config.DataDir)
	f := s.shell(env...).doctor(0)
	for _, check := range []string{"settings", "database", "secret", "jobs", "server", "base_url", "certificate", "mail"} {
		f.has("ok " + check)
	}
	if !s.config.SharesDatabase() {
		f.has("ok data directory")
	}
	equal(t, len(server.To("ava@acme.example")), 0)
	contains(t, s.shell(env...).today().prints("doctor", "--send-to", "Ava <ava@acme.example>"), "ok    mail            the server took a test for ava@acme.example")
	equal(t, server.To("ava@acme.example")[0].Subject(), "A test from Sayso")
	equal(t, namesIn(t, s.config.DataDir), before)
}

func TestDoctorOnSettings(t *testing.T) {
	s := start(t)
	s.shell("SAYSO_SMTP_PORT=many").doctor(1).has("fail settings", "smtp.port", "SAYSO_SMTP_PORT", "1 to 65535")
	s.shell("SAYSO_ORGANIZATION_LOGO=none.png", "SAYSO_TLS_CA_FILE=none.pem").doctor(1).has("fail settings", "organization.logo").has("fail settings", "tls.ca_file")
	s.shell("SAYSO_LIMITS_ENABLED=false", "SAYSO_SOMETHING_ELSE=1").doctor(0).has("warn settings", "limits.enabled").has("warn settings", "SAYSO_SOMETHING_ELSE")
	s.shell("SAYSO_BASE_URL=http://localhost:0").doctor(1).has("fail base_url", s.url, "estart")
	contains(t, s.shell().complains("doctor", "--send-to", "nobody"), "no email address")
}

func TestDoctorOnData(t *testing.T) {
	needsSQLite(t)
	none := filepath.Join(t.TempDir(), "none")
	shellIn(t, none).doctor(1).has("fail data directory", none)
	equal(t, namesIn(t, filepath.Dir(none)), "")

	s := start(t)
	s.stop()
	secret, database := filepath.Join(s.config.DataDir, keyring.FileName), filepath.Join(s.config.DataDir, store.FileName)
	out, _ := s.shell().exits(1, "doctor")
	contains(t, out, "FAIL  server          nothing serves "+s.config.DataDir+"\n                      → Start it")
	if runtime.GOOS != "windows" {
		for _, path := range []string{s.config.DataDir, secret} {
			must(0, os.Chmod(path, 0o755))(t) //nolint:gosec // it is the fault to be found
		}
		s.examine().has("warn data directory", secret, "chmod")
	}
	if os.Geteuid() == 0 {
		must(0, os.Chown(s.config.DataDir, 64123, 64123))(t)
		s.examine().has("fail data directory", secret, "chown 64123")
	}
	writeFile(t, secret, strings.Repeat("0", 64))
	s.examine().has("ok database").has("fail secret", "is not the one")
	must(0, os.Remove(secret))(t)
	s.examine().has("fail secret", "no secret.key")
	writeFile(t, database, string(spoil([]byte(readFile(t, database)))))
	s.examine().has("fail database", "damaged", "sayso restore")
	writeFile(t, database, strings.Repeat("no database ", 1000))
	s.examine().has("fail database", "damaged", "sayso restore")
}

func TestDoctorFollowsBaseURL(t *testing.T) {
	var handler http.Handler
	proxy := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.ServeHTTP(w, r) }))
	files := newPEMFiles(t, "127.0.0.1", 60*day)
	proxy.TLS = &tls.Config{Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(files.cert, files.key))(t)}, MinVersion: tls.VersionTLS12}
	proxy.StartTLS()
	defer proxy.Close()
	to := func(s *site) http.Handler { return httputil.NewSingleHostReverseProxy(must(url.Parse(s.url))(t)) }

	s := start(t, "SAYSO_BASE_URL="+proxy.URL+"/ask")
	sh := s.shell("SAYSO_TLS_CA_FILE=" + files.cert)
	handler = to(s)
	lacks(t, fmt.Sprint(sh.doctor(0).has("ok base_url").has("ok certificate").lines), "trusted_proxies")
	for _, others := range []string{"[]", "10.0.0.1"} {
		s.shell("SAYSO_TLS_CA_FILE="+files.cert, "SAYSO_TRUSTED_PROXIES="+others).doctor(0).has("warn settings", "trusted_proxies")
	}
	handler = http.StripPrefix("/ask", to(s))
	sh.doctor(1).has("fail base_url", "404", "below /ask/", "path unchanged").has("ok certificate")

	// A restored copy has the same secret, and is still another instance.
	twin := *s
	twin.url = ""
	twin.moveToEmpty()
	twin.shell().prints("restore", s.backUp())
	twin.serve()
	handler = to(&twin)
	sh.doctor(1).has("fail base_url", "another Sayso")
	proxy.Close()
	sh.doctor(1).has("ok server").has("fail base_url", "Start the proxy")
}

func TestDoctorOnTheCertificate(t *testing.T) {
	for _, c := range []struct {
		host    string
		left    time.Duration
		trusted bool
		code    int
		finding string
		says    string
	}{
		{"127.0.0.1", 3 * day, true, 0, "warn", "expires on"},
		{"127.0.0.1", -day, true, 1, "fail", "expired on"},
		{"elsewhere.example", 60 * day, true, 1, "fail", "Get one for 127.0.0.1"},
		{"127.0.0.1", 60 * day, false, 1, "fail", "tls.ca_file"},
	} {
		files := newPEMFiles(t, c.host, c.left)
		env := files.env()
		if c.trusted {
			env = append(env, "SAYSO_TLS_CA_FILE="+files.cert)
		}
		start(t, env...).shell(env...).doctor(c.code).has("ok base_url").has(c.finding+" certificate", c.says)
	}
}

func TestDoctorOnMail(t *testing.T) {
	server := mailtest.Start(t, mailtest.Options{TLS: "starttls", Password: "right"})
	s := start(t, server.Env()...)
	with := func(env ...string) shell { return s.shell(append(server.Env(), env...)...) }
	f := with("SAYSO_SMTP_PASSWORD=mistaken").doctor(1).has("fail mail", "535", "smtp.password")
	lacks(t, strings.Join(f.lines, ""), "mistaken")
	with("SAYSO_TLS_CA_FILE=").doctor(1).has("fail mail", "tls.ca_file")
	with("SAYSO_SMTP_TLS=tls").doctor(1).has("fail mail", "smtp.tls")
	server.Refuse("gone@acme.example", 550)
	with().doctor(1, "--send-to", "gone@acme.example").has("ok mail", "logged in").has("fail mail", "550")
	s.shell().doctor(0).has("warn mail", "same settings")

	without := start(t)
	without.shell().doctor(1, "--send-to", "ava@acme.example").has("fail mail", "smtp.host")
	without.shell(server.Env()...).doctor(1).has("fail mail", "Restart")
}

func TestDoctorOnJobs(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse("gone@acme.example", 550)
	server.Refuse("busy@acme.example", 451)
	s.create(`{"title":"a","sendEmail":true,"audience":{"recipients":[{"email":"gone@acme.example"},{"email":"busy@acme.example"}]}}`)
	s.examine().has("warn jobs", "mail: 1 given up").has("warn jobs", "mail: 1 failed so far")
	s.shell().prints("deliveries", "list", "--kind", store.JobMail, "--state", string(wire.DeliveryRetrying))

	s.stop()
	s.clock.Advance(time.Hour)
	s.examine().has("fail jobs", "mail: 1 stuck, the first for 1h0m", "Start sayso serve")
	s.configure()
	s.serve()
	s.examine().has("fail jobs", "has no mail server")
}
