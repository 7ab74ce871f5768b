package config

import (
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSettings reads a text as a whole file, and as one setting's value. A value means the
// same in the file and in the environment, and what is taken is fit for use.
func FuzzSettings(f *testing.F) {
	f.Add(uint8(0), "smtp:\n  host: &h mail.example.org\n  from: a@example.org\noauth: {redirect_hosts: [*h, !!str b]}\n---\n")
	for which, value := range map[uint8]string{0: "[::1]:80", 1: "https://Example.org:8443/a/", 3: "10.1.2.3/8, ::1", 4: "https://example.org", 33: "60/min", 43: "1.5 GB"} {
		f.Add(which, value)
	}
	settings := new(Config).settings()
	f.Fuzz(func(t *testing.T, which uint8, text string) {
		if c, err := load(t, text); err == nil {
			checkUsable(t, c)
		}
		if !utf8.ValidString(text) { // a YAML file cannot hold it
			return
		}
		s := settings[int(which)%len(settings)]
		fromFile, fileErr := load(t, s.path+": "+strconv.QuoteToASCII(text))
		fromEnv, envErr := load(t, "", s.variable()+"="+text)
		fromEnv.File = fromFile.File
		if (fileErr == nil) != (envErr == nil) || !reflect.DeepEqual(fromFile, fromEnv) {
			t.Fatalf("%s from the file gives %+v, %v\nand from the environment %+v, %v", s.path, fromFile, fileErr, fromEnv, envErr)
		}
		if envErr == nil {
			checkUsable(t, fromEnv)
		} else if !strings.Contains(envErr.Error(), s.variable()) {
			t.Fatalf("%q does not name %s", envErr, s.variable())
		}
	})
}

func checkUsable(t *testing.T, c Config) {
	t.Helper()
	for _, base := range append(c.AllowedOrigins, c.BaseURL) {
		if base == "" {
			continue
		}
		link, err := url.Parse(base + "/r/token")
		if again, _ := ParseBaseURL(base); err != nil || again != base || !strings.HasSuffix(link.Path, "/r/token") {
			t.Fatalf("no link can be made from %q", base)
		}
	}
	for _, ranges := range append(c.TrustedProxies, c.Webhooks.AllowCIDRs...) {
		if !ranges.Contains(ranges.Addr().Unmap()) { // addresses are compared without IPv6's mapping
			t.Fatalf("%v holds no address", ranges)
		}
	}
	if rate, err := parseRate(c.Limits.PerKey.String()); err != nil || rate != c.Limits.PerKey {
		t.Fatalf("%v comes back as %v, %v", c.Limits.PerKey, rate, err)
	}
	if c.Uploads.MaxPerRequest < 0 || c.Requests.DefaultExpiry > c.Requests.MaxExpiry || c.Retention.Default > c.Retention.Max {
		t.Fatalf("got %+v", c)
	}
}
