// Package config reads Sayso's settings from flags, the environment and a YAML
// file. config.example.yaml is their manual.
package config

import (
	"cmp"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"path/filepath"
	"slices"
	"time"

	"sayso/app/keyring"
	"sayso/app/wire"
)

// Config is all the settings, checked and with their defaults.
type Config struct {
	Listen string
	// BaseURL has no trailing slash. If it is empty, the listen address stands in.
	BaseURL        string
	DataDir        string
	DatabaseURL    Secret // empty for SQLite in DataDir
	SecretKeyFile  string // empty for the one in DataDir
	Organization   Organization
	TrustedProxies []netip.Prefix // nil unless it was given; see Proxies
	AllowedOrigins []string
	Admin          Admin
	OIDC           OIDC
	Groups         wire.Groups
	Gates          []Gate
	OAuth          OAuth
	Limits         Limits
	TLS            TLS
	SMTP           SMTP
	Channels       Channels
	Webhooks       Webhooks
	Reminders      Reminders
	Requests       Requests
	Retention      Retention
	Audit          Audit
	Uploads        Uploads
	Log            Log
	Metrics        Metrics

	// File is the config file that was read, if one was.
	File string
	// Warnings are about settings that were passed over.
	Warnings []string
}

// SecretKeyPath returns where secret.key is.
func (c Config) SecretKeyPath() string {
	return cmp.Or(c.SecretKeyFile, filepath.Join(c.DataDir, keyring.FileName))
}

// CanMail reports whether there is a mail server to use.
func (c Config) CanMail() bool { return c.SMTP.Host != "" }

// CanDeliver reports whether there is any channel to bring people their links.
func (c Config) CanDeliver() bool { return c.CanMail() || len(c.Channels.Names()) > 0 }

// Names reports whether the settings have an address: in a group or with a role.
func (c Config) Names(address string) bool {
	inGroup := func(g wire.Group) bool { return slices.Contains(wire.AddressesOf(g.Members), address) }
	return slices.ContainsFunc(c.Groups, inGroup) || slices.Contains(c.Admin.Addresses(), address)
}

// Organization is who runs this Sayso, as people are told.
type Organization struct{ Name, Logo, Contact, PrivacyURL string }

// Limits keep floods out.
type Limits struct {
	Enabled                                  bool
	PerKey, PerLink, PerOpenLink, PerAddress Rate
	Failures, Unsolved, SignInMails          Rate
	MailsPerKey, MailsPerAddress             Rate
	WaitsPerKey                              int
	Connections, ConnectionsPerAddress       int
	BodyMemory                               int64
}

// Rate allows Count at once, and as many again with every Per.
type Rate struct {
	Count int
	Per   time.Duration
}

// LineInterval is the time between the turns of one request's notices that the rate holds back. It is a little longer than the
// rate needs. That leaves room for other requests, so a small one does not wait for hours behind a large one.
func (r Rate) LineInterval() time.Duration { return r.Per / time.Duration(r.Count) * 21 / 20 }

func (r Rate) String() string { return fmt.Sprintf("%d/%s", r.Count, wire.Duration(r.Per)) }

// TLS says where the server's certificate comes from, and whom else to trust.
type TLS struct {
	CertFile, KeyFile        string
	ACMEEmail, ACMEDirectory string
	CAFile                   string
}

// Scheme returns what the listener speaks: http or https.
func (t TLS) Scheme() string {
	if t.CertFile != "" || t.ACMEEmail != "" {
		return "https"
	}
	return "http"
}

// Webhooks says where they may go, and how often they are tried.
type Webhooks struct {
	AllowCIDRs    []netip.Prefix
	ProxyURL      *url.URL
	RetrySchedule []time.Duration
}

// Reminders keeps people from being pestered.
type Reminders struct {
	MinGap       time.Duration
	MaxPerPerson int
}

// Requests says how long links last.
type Requests struct{ DefaultExpiry, MaxExpiry time.Duration }

// Retention says how long a request is kept after it ends.
type Retention struct{ Default, Max time.Duration }

// Audit says how long an entry of the audit log is kept.
type Audit struct{ Retention time.Duration }

// Uploads holds the quotas, in bytes.
type Uploads struct{ MaxPerRequest, MaxPerKey int64 }

// An open link takes MostUnsentFiles, however small, and is warned of from NearlyMostUnsentFiles on.
const (
	MostUnsentFiles       = 10_000
	NearlyMostUnsentFiles = MostUnsentFiles / 5 * 4
)

// NearlyFull returns from how many bytes on each quota is warned of.
func (u Uploads) NearlyFull() Uploads {
	return Uploads{MaxPerRequest: max(1, u.MaxPerRequest/5*4), MaxPerKey: max(1, u.MaxPerKey/5*4)}
}

// Log says how the log is written.
type Log struct {
	Format string
	Level  slog.Level
}

// Metrics says where Prometheus may read them. Without Listen none are kept.
type Metrics struct{ Listen string }

const day = 24 * time.Hour

// DefaultListen is the address that Sayso listens on unless it is told another.
const DefaultListen = "127.0.0.1:7297"

// Default returns the settings that hold when none is given, but for DataDir.
func Default() Config {
	return Config{
		Listen: DefaultListen,
		Limits: Limits{
			Enabled: true, PerKey: Rate{1200, time.Minute}, PerLink: Rate{300, time.Minute}, PerOpenLink: Rate{1500, time.Minute},
			PerAddress: Rate{3000, time.Minute}, Failures: Rate{30, time.Minute}, Unsolved: Rate{10, 10 * time.Minute}, SignInMails: Rate{5, 15 * time.Minute},
			MailsPerKey: Rate{1000, time.Hour}, MailsPerAddress: Rate{30, time.Hour}, WaitsPerKey: 1000,
			Connections: 10_000, ConnectionsPerAddress: 2500, BodyMemory: 90e6,
		},
		OAuth: defaultOAuth(),
		TLS:   TLS{ACMEDirectory: "https://acme-v02.api.letsencrypt.org/directory"},
		SMTP:  SMTP{Port: 587, TLS: "starttls", Connections: 4},
		Webhooks: Webhooks{RetrySchedule: []time.Duration{
			5 * time.Second, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour, 14 * time.Hour, 20 * time.Hour, day,
		}},
		Reminders: Reminders{MinGap: day, MaxPerPerson: 3},
		Requests:  Requests{DefaultExpiry: 7 * day, MaxExpiry: 365 * day},
		Retention: Retention{Default: 30 * day, Max: 365 * day},
		Audit:     Audit{Retention: 365 * day},
		Uploads:   Uploads{MaxPerRequest: 1e9, MaxPerKey: 5e9},
		Log:       Log{Format: "text", Level: slog.LevelInfo},
	}
}

// IsLoopback reports whether a host name or address means this machine only.
func IsLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}

// IsLoopbackURL is IsLoopback for a URL's host.
func IsLoopbackURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && IsLoopback(u.Hostname())
}
