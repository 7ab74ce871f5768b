package config

import (
	"slices"
	"strings"
)

// setting is one value that the operator can give. Every source gives it as
// text, so that all are checked alike.
type setting struct {
	path string
	set  func(text string) error
}

func (s setting) variable() string {
	return "SAYSO_" + strings.ToUpper(strings.ReplaceAll(s.path, ".", "_"))
}

func (c *Config) settings() []setting {
	return slices.Concat(c.plainSettings(), c.OIDC.settings(), c.OAuth.settings(), c.SMTP.settings(), c.Channels.settings())
}

func (c *Config) plainSettings() []setting {
	return []setting{
		{"listen", into(&c.Listen, parseListen)},
		{"base_url", into(&c.BaseURL, ParseBaseURL)},
		{"data_dir", into(&c.DataDir, asIs)},
		{"database_url", into(&c.DatabaseURL.Text, asIs)},
		{"database_url_file", into(&c.DatabaseURL.File, asIs)},
		{"secret_key_file", into(&c.SecretKeyFile, asIs)},
		{proxiesPath, into(&c.TrustedProxies, parseProxies)},
		{"allowed_origins", into(&c.AllowedOrigins, listOf(parseOrigin))},
		{"organization.name", into(&c.Organization.Name, asIs)},
		{"organization.logo", into(&c.Organization.Logo, asIs)},
		{"organization.contact", into(&c.Organization.Contact, asIs)},
		{"organization.privacy_url", into(&c.Organization.PrivacyURL, parseWebURL)},
		{"admin.emails", into(&c.Admin.Emails, listOf(parseAddressOrGroup))},
		{"tls.cert_file", into(&c.TLS.CertFile, asIs)},
		{"tls.key_file", into(&c.TLS.KeyFile, asIs)},
		{"tls.acme_email", into(&c.TLS.ACMEEmail, parseAddress)},
		{"tls.acme_directory", into(&c.TLS.ACMEDirectory, parseWebURL)},
		{"tls.ca_file", into(&c.TLS.CAFile, asIs)},
		{"webhooks.allow_cidrs", into(&c.Webhooks.AllowCIDRs, listOf(parseRange))},
		{"webhooks.proxy_url", into(&c.Webhooks.ProxyURL, parseProxy)},
		{"webhooks.retry_schedule", into(&c.Webhooks.RetrySchedule, listOf(parseDuration))},
		{"reminders.min_gap", into(&c.Reminders.MinGap, parseDuration)},
		{"reminders.max_per_person", into(&c.Reminders.MaxPerPerson, between(0, 100))},
		{"requests.default_expiry", into(&c.Requests.DefaultExpiry, parseDuration)},
		{"requests.max_expiry", into(&c.Requests.MaxExpiry, parseDuration)},
		{"retention.default", into(&c.Retention.Default, parseDuration)},
		{"retention.max", into(&c.Retention.Max, parseDuration)},
		{"audit.retention", into(&c.Audit.Retention, parseDuration)},
		{"limits.enabled", into(&c.Limits.Enabled, parseSwitch)},
		{"limits.per_key", into(&c.Limits.PerKey, parseRate)},
		{"limits.per_link", into(&c.Limits.PerLink, parseRate)},
		{"limits.per_open_link", into(&c.Limits.PerOpenLink, parseRate)},
		{"limits.per_address", into(&c.Limits.PerAddress, parseRate)},
		{"limits.failures", into(&c.Limits.Failures, parseRate)},
		{"limits.unsolved", into(&c.Limits.Unsolved, parseRate)},
		{"limits.sign_in_mails", into(&c.Limits.SignInMails, parseRate)},
		{"limits.mails_per_key", into(&c.Limits.MailsPerKey, parseRate)},
		{"limits.mails_per_address", into(&c.Limits.MailsPerAddress, parseRate)},
		{"limits.waits_per_key", into(&c.Limits.WaitsPerKey, between(1, 1_000_000))},
		{"limits.connections", into(&c.Limits.Connections, between(1, 1_000_000))},
		{"limits.connections_per_address", into(&c.Limits.ConnectionsPerAddress, between(1, 1_000_000))},
		{"limits.body_memory", into(&c.Limits.BodyMemory, parseBodyMemory)},
		{"uploads.max_per_request", into(&c.Uploads.MaxPerRequest, parseSize)},
		{"uploads.max_per_key", into(&c.Uploads.MaxPerKey, parseSize)},
		{"log.format", into(&c.Log.Format, oneOf("text", "json"))},
		{"log.level", into(&c.Log.Level, parseLevel)},
		{"metrics.listen", into(&c.Metrics.Listen, parseMetricsListen)},
	}
}

func into[T any](field *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*field, err = parse(text)
		return err
	}
}
