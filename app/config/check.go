package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"sayso/app/wire"
)

// finish fills in what depends on other settings, and checks them against each other.
func (l *loader) finish(c *Config, env map[string]string) {
	c.DataDir = cmp.Or(c.DataDir, userDir(env, "XDG_DATA_HOME", ".local/share", "LocalAppData"))
	if c.DataDir == "" && !c.SharesDatabase() {
		l.fail("there is no home directory to keep the data in: set data_dir")
	}
	paths := []*string{&c.DataDir, &c.DatabaseURL.File, &c.SecretKeyFile, &c.Organization.Logo, &c.TLS.CertFile, &c.TLS.KeyFile, &c.TLS.CAFile, &c.SMTP.PasswordFile, &c.SMTP.OAuth.ClientSecret.File, &c.OIDC.ClientSecret.File}
	for _, path := range append(paths, c.Channels.files()...) {
		if rest, ok := strings.CutPrefix(*path, "~/"); ok && env["HOME"] != "" {
			*path = filepath.Join(env["HOME"], rest)
		}
	}
	if c.Metrics.Listen == c.Listen && !strings.HasSuffix(c.Listen, ":0") {
		l.fail("%s is the same as listen: give it a port of its own", l.named("metrics.listen"))
	}
	l.checkDatabase(*c)
	l.finishProxies(c, env)
	l.finishOAuth(&c.OAuth)
	l.finishGroups(c)
	l.checkOIDC(c.OIDC)
	l.finishAdmin(c)
	l.finishGates(c)
	l.finishLimits(&c.Limits)
	l.checkTLS(c.TLS)
	l.finishSMTP(&c.SMTP)
	l.finishChannels(&c.Channels)
	l.within(&c.Requests.DefaultExpiry, "requests.default_expiry", c.Requests.MaxExpiry, "requests.max_expiry")
	l.within(&c.Retention.Default, "retention.default", c.Retention.Max, "retention.max")
}

func (l *loader) isGiven(path string) bool { return strings.TrimSpace(l.values[path].text) != "" }

// named returns a setting's path, with where its value came from.
func (l *loader) named(path string) string {
	if !l.isGiven(path) {
		return path
	}
	return fmt.Sprintf("%s (from %s)", path, l.values[path].source)
}

// within lowers a default to its limit, and refuses a value that was given beyond it.
func (l *loader) within(value *time.Duration, path string, limit time.Duration, limitPath string) {
	if l.isGiven(path) && *value > limit {
		l.fail("%s is longer than %s: use %s at most", l.named(path), l.named(limitPath), wire.Duration(limit))
	}
	*value = min(*value, limit)
}

// finishLimits lets an agent's host have all its key's waits, and as many connections again, unless the operator says otherwise.
func (l *loader) finishLimits(limits *Limits) {
	if !l.isGiven("limits.connections_per_address") {
		limits.ConnectionsPerAddress = max(limits.ConnectionsPerAddress, 2*limits.WaitsPerKey)
	}
}

func (l *loader) checkTLS(t TLS) {
	switch {
	case (t.CertFile == "") != (t.KeyFile == ""):
		l.fail("%s and %s go together", l.named("tls.cert_file"), l.named("tls.key_file"))
	case t.CertFile != "" && t.ACMEEmail != "":
		l.fail("give %s or %s, not both", l.named("tls.cert_file"), l.named("tls.acme_email"))
	}
}

// CheckServing says why links cannot be served with these settings. Load does
// not ask, since serve may get by a flag what other commands have no need of.
func (c Config) CheckServing() error {
	listenHost, _, _ := net.SplitHostPort(c.Listen)
	if c.BaseURL == "" && (listenHost == "" || net.ParseIP(listenHost).IsUnspecified()) {
		return fmt.Errorf("listen is %s, which is no address to put in a link: set base_url (--base-url, SAYSO_BASE_URL) to where people reach this server", c.Listen)
	}
	if c.TLS.Scheme() == "https" && strings.HasPrefix(c.BaseURL, "http:") {
		return fmt.Errorf("base_url is %s, but with the tls settings Sayso speaks only https: begin it with https://", c.BaseURL)
	}
	if _, err := netip.ParseAddr(c.Host()); c.TLS.ACMEEmail != "" && (err == nil || !strings.Contains(c.Host(), ".")) {
		return errors.New("tls.acme_email is set, so base_url must have the name to get a certificate for, such as https://ask.example.org")
	}
	return nil
}

// Host returns the name or address in BaseURL, or "".
func (c Config) Host() string {
	u, err := url.Parse(c.BaseURL)
	if err != nil {
		return ""
	}
	return u.Hostname()
}
