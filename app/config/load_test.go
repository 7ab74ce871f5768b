package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const example = "../../config.example.yaml"

func load(t *testing.T, file string, env ...string) (Config, error) {
	t.Helper()
	sources := Sources{File: filepath.Join(t.TempDir(), "config.yaml"), Env: map[string]string{"HOME": "/home/ava"}}
	if err := os.WriteFile(sources.File, []byte(file), 0o600); err != nil { //nolint:gosec // the path is the test's own
		t.Fatal(err)
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		sources.Env[name] = value
	}
	return Load(sources)
}

func TestTheExampleHasEverySettingAtItsDefault(t *testing.T) {
	got, err := Load(Sources{File: example, Env: map[string]string{"SAYSO_DATA_DIR": "data"}})
	want := Default()
	want.DataDir, want.File = "data", example
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
	l := loader{settings: want.settings(), values: map[string]given{}}
	l.readFile(example)
	for _, path := range l.paths() {
		if _, ok := l.values[path]; !ok {
			t.Errorf("the example lacks %s", path)
		}
	}
}

func TestFlagsWinOverTheEnvironmentAndThatOverTheFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(dir+"/sayso", 0o700); err != nil {
		t.Fatal(err)
	}
	file := "data_dir: file\nlisten: file:1\norganization: {name: file}"
	if err := os.WriteFile(dir+"/sayso/config.yaml", []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	c, err := Load(Sources{
		Env:   map[string]string{"XDG_CONFIG_HOME": dir, "SAYSO_DATA_DIR": "env", "SAYSO_LISTEN": "env:1"},
		Flags: map[string]string{"listen": "flag:1"},
	})
	if got := c.Listen + " " + c.DataDir + " " + c.Organization.Name; err != nil || got != "flag:1 env file" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	c, err := load(t, "\ufeffbase_url: https://example.org/ask/\r\nsmtp:\r\nlog: {}\r\nrequests.max_expiry: 2 days\r\n"+
		"data_dir: ~/data\r\nwebhooks:\r\n  allow_cidrs:\r\n    - 10.1.2.3/8\r\n    - ::1\r\nuploads:\r\n  max_per_key: 1.5 gb\r\n")
	if err != nil {
		t.Fatal(err)
	}
	if c.BaseURL != "https://example.org/ask" || c.Requests.DefaultExpiry != 48*time.Hour || c.DataDir != filepath.Join("/home/ava", "data") ||
		c.Webhooks.AllowCIDRs[0].String() != "10.0.0.0/8" || c.Webhooks.AllowCIDRs[1].String() != "::1/128" || c.Uploads.MaxPerKey != 1_500_000_000 {
		t.Errorf("got %+v", c)
	}
}

func TestAnIPv4AddressCountsInItsIPv6Spelling(t *testing.T) {
	c, err := load(t, "", "SAYSO_TRUSTED_PROXIES=::ffff:10.0.0.1, ::ffff:10.1.2.3/112")
	if got := fmt.Sprint(c.TrustedProxies); err != nil || got != "[10.0.0.1/32 10.1.0.0/16]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestAMistakeIsNamedWithItsSourceAndItsMend(t *testing.T) {
	for _, c := range []struct {
		file, env string
		want      []string
	}{
		{"lisen: x", "", []string{"line 1", "lisen", "nearest is listen"}},
		{"\nsmtp:\n  hots: x", "", []string{"line 3", "smtp.hots", "smtp.host"}},
		{"organisation:\n  name: x", "", []string{"organization.name"}},
		{"smtp: x", "", []string{"line 1", "name: value"}},
		{"listen: a:1\nlisten: b:1", "", []string{"twice"}},
		{"listen: [", "", []string{"cannot read"}},
		{"smtp: {port: many}", "", []string{"smtp.port", "config.yaml, line 1", "1 to 65535"}},
		{"", "SAYSO_BASEURL=x", []string{"SAYSO_BASEURL", "SAYSO_BASE_URL"}},
		{"", "SAYSO_LOG_FORMAT=xml", []string{"log.format", "SAYSO_LOG_FORMAT", "text, json"}},
		{"", "SAYSO_BASE_URL=example.org", []string{"https://"}},
		{"", "SAYSO_TLS_CERTIFICATE=x", []string{"no setting SAYSO_TLS_CERTIFICATE"}},
		{"", "SAYSO_TLS_CERT_FILE=x", []string{"tls.cert_file (from SAYSO_TLS_CERT_FILE)", "tls.key_file"}},
		{"tls: {key_file: x}", "", []string{"tls.key_file (from ", "line 1", "tls.cert_file"}},
		{"tls: {cert_file: x, key_file: x}", "SAYSO_TLS_ACME_EMAIL=a@example.org", []string{"SAYSO_TLS_ACME_EMAIL", "line 1", "not both"}},
		{"", "SAYSO_METRICS_LISTEN=on", []string{"metrics.listen", "off, or an address"}},
		{"metrics: {listen: '127.0.0.1:7297'}", "", []string{"metrics.listen", "line 1", "port of its own"}},
		{"listen: a:1\n---\nlisten: b:1", "", []string{"line 2", "---"}},
		{"admin:\n  emails:\n    - ava: ava@example.org", "", []string{"admin.emails", "line 2", "not further settings"}},
		{"smtp: &s {again: *s}", "", []string{"line 1", "no setting smtp.again"}},
		{"smtp: !!null [x]", "", []string{"line 1", "name: value"}},
		{"", "SAYSO_BASE_URL=https://example.org?", []string{"base_url", "https://"}},
		{"smtp:\n\thost: x", "", []string{"line 2", "spaces"}},
		{"listen: [::]:7297", "", []string{"config.yaml", "quotes"}},
		{"", "SAYSO_WEBHOOKS_PROXY_URL=ftp://me:pw@proxy", []string{`"ftp://…@proxy"`}},
		{"", "SAYSO_SMTP_HOST=mail.example.org", []string{"SAYSO_SMTP_HOST", "smtp.from"}},
		{"requests: {default_expiry: 2d, max_expiry: 1d}", "", []string{"requests.default_expiry (from ", "line 1", "requests.max_expiry"}},
	} {
		_, err := load(t, c.file, c.env)
		for _, part := range c.want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%q %s: got %v, want %q in it", c.file, c.env, err, part)
			}
		}
	}
}

func TestAVariableThatIsNoNearMissOnlyWarns(t *testing.T) {
	c, err := load(t, "", "SAYSO_SERVICE_HOST=10.0.0.1", "SAYSO_API_KEY=x")
	if err != nil || len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], "SAYSO_SERVICE_HOST") {
		t.Errorf("got %q, %v", c.Warnings, err)
	}
}

func TestEverySettingOfTheExampleSurvivesAnEditor(t *testing.T) {
	text, err := os.ReadFile(example)
	if err != nil {
		t.Fatal(err)
	}
	clean := strings.NewReplacer("\nbase_url:", "\nbase_url: https://example.org/ask", "  name:", "  name: Müller & Söhne").Replace(string(text))
	want, _ := load(t, clean)
	notepad, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, file := range map[string]string{
		"a byte-order mark and CR LF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":                      notepad,
		"spaces at the ends of lines": strings.ReplaceAll(clean, "\n", "  \n"),
		"a trailing slash":            strings.Replace(clean, "example.org/ask\n", "example.org/ask/\n", 1),
		"document marks":              "---\n" + clean + "---\n",
		"empty sections":              "base_url: HTTPS://Example.org/ask\norganization.name: Müller & Söhne\ntls:\nsmtp: {}\nmetrics: ~\nlog:\n  # level: debug",
	} {
		got, err := load(t, file)
		got.File = want.File
		if err != nil || got.Organization.Name != "Müller & Söhne" || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestEveryWrongValueSaysWhatIsAllowed(t *testing.T) {
	freeText := []string{
		"data_dir", "database_url", "database_url_file", "secret_key_file", "organization.name", "organization.logo", "organization.contact", "tls.cert_file", "tls.key_file", "tls.ca_file",
		"smtp.username", "smtp.password", "smtp.password_file",
		"smtp.oauth.client_id", "smtp.oauth.client_secret", "smtp.oauth.client_secret_file", "smtp.oauth.scopes",
		"oidc.client_id", "oidc.client_secret", "oidc.client_secret_file", "oidc.groups_claim", "oidc.scopes",
	}
	for _, s := range new(Config).settings() {
		if slices.Contains(freeText, s.path) || strings.HasPrefix(s.path, "channels.") { // those have a test of their own
			continue
		}
		_, err := load(t, "", s.variable()+"=no/such thing")
		want := s.path + ` is "no/such thing" (from ` + s.variable() + `): use `
		if err == nil || !strings.HasPrefix(strings.ToLower(err.Error()), strings.ToLower(want)) {
			t.Errorf("got %v, want %s…", err, want)
		}
	}
}

func TestAFileThatCannotBeReadIsNotPassedOver(t *testing.T) {
	spoilers := map[string]func(path string) error{
		"a directory":       func(path string) error { return os.Mkdir(path, 0o700) },
		"a link to nothing": func(path string) error { return os.Symlink(path+".gone", path) },
	}
	if os.Geteuid() > 0 { // root can read anything
		spoilers["no permission"] = func(path string) error { return os.WriteFile(path, nil, 0) }
	}
	for name, spoil := range spoilers {
		home := t.TempDir()
		path := filepath.Join(home, "sayso", "config.yaml")
		if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o700), spoil(path)); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(Sources{Env: map[string]string{"XDG_CONFIG_HOME": home, "HOME": home}}); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := Load(Sources{Env: map[string]string{"SAYSO_CONFIG": "gone.yaml", "HOME": "/home/ava"}}); err == nil || !strings.Contains(err.Error(), "gone.yaml") {
		t.Errorf("got %v", err)
	}
}

func TestAnAddressMayHoldAKeysWaitsUnlessItsLimitIsGiven(t *testing.T) {
	for file, want := range map[string]int{
		"": 2500, "limits: {waits_per_key: 4000}": 8000, "limits: {waits_per_key: 4000, connections_per_address: 10}": 10,
	} {
		if c, err := load(t, file); err != nil || c.Limits.ConnectionsPerAddress != want {
			t.Errorf("%s: got %d, %v", file, c.Limits.ConnectionsPerAddress, err)
		}
	}
}
