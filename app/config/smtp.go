package config

import (
	"errors"
	"net/mail"
	"net/url"
	"slices"
	"strings"
)

// SMTP is the operator's mail server. Without a Host there is no mail.
type SMTP struct {
	Host                             string
	Port                             int
	TLS                              string
	Username, Password, PasswordFile string
	OAuth                            SMTPOAuth
	From                             *mail.Address
	// Connections is how many are open at once. A PerMinute of 0 is no limit.
	Connections, PerMinute int
}

// SMTPOAuth takes the place of a password where it has a TokenURL.
type SMTPOAuth struct {
	TokenURL, ClientID string
	ClientSecret       Secret
	Scopes             []string
}

func (s *SMTP) settings() []setting {
	return []setting{
		{"smtp.host", into(&s.Host, parseHost)},
		{"smtp.port", into(&s.Port, between(1, 65535))},
		{"smtp.tls", into(&s.TLS, oneOf("starttls", "tls", "none"))},
		{"smtp.username", into(&s.Username, asIs)},
		{"smtp.password", into(&s.Password, asIs)},
		{"smtp.password_file", into(&s.PasswordFile, asIs)},
		{"smtp.oauth.token_url", into(&s.OAuth.TokenURL, parseTokenURL)},
		{"smtp.oauth.client_id", into(&s.OAuth.ClientID, asIs)},
		{"smtp.oauth.client_secret", into(&s.OAuth.ClientSecret.Text, asIs)},
		{"smtp.oauth.client_secret_file", into(&s.OAuth.ClientSecret.File, asIs)},
		{"smtp.oauth.scopes", into(&s.OAuth.Scopes, listOf(asIs))},
		{"smtp.from", into(&s.From, parseMailbox)},
		{"smtp.connections", into(&s.Connections, between(1, 100))},
		{"smtp.per_minute", into(&s.PerMinute, parsePace)},
	}
}

func parseTokenURL(text string) (string, error) {
	u, err := url.Parse(text)
	if err != nil || !isFitForSecrets(u) {
		return "", errors.New("use an https URL, since the client secret is sent there")
	}
	return text, nil
}

func parsePace(text string) (int, error) {
	if strings.EqualFold(text, "off") {
		return 0, nil
	}
	n, err := between(0, 1_000_000)(text)
	if err != nil {
		return 0, errors.New("use a number of mails such as 30, or off")
	}
	return n, nil
}

// microsoftHosts take a mailbox's mail, over 3 connections and at 30 a minute. Microsoft's hosts for connectors and
// for high volume have other limits.
var microsoftHosts = []string{
	"smtp.office365.com", "smtp-legacy.office365.com", "outlook.office365.com", "smtp.office365.us",
	"smtp-mail.outlook.com", "smtp.outlook.com", "smtp.partner.outlook.cn",
}

func (s *SMTP) isMicrosoft() bool { return slices.Contains(microsoftHosts, s.plainHost()) }

func (s *SMTP) plainHost() string { return strings.ToLower(strings.TrimSuffix(s.Host, ".")) }

func (l *loader) finishSMTP(s *SMTP) {
	if !l.isGiven("smtp.port") && s.TLS == "tls" {
		s.Port = 465
	}
	if !l.isGiven("smtp.connections") && s.isMicrosoft() {
		s.Connections = 3
	}
	if !l.isGiven("smtp.per_minute") && s.isMicrosoft() {
		s.PerMinute = 30
	}
	switch {
	case s.Host == "":
	case s.From == nil:
		l.fail("%s is set, so smtp.from must say who mail comes from", l.named("smtp.host"))
	case s.OAuth.isGiven():
		l.finishSMTPOAuth(s)
	case s.Password != "" && s.PasswordFile != "":
		l.fail("give %s or %s, not both", l.named("smtp.password"), l.named("smtp.password_file"))
	case (s.Username == "") != (s.Password+s.PasswordFile == ""):
		l.fail("%s and %s or %s go together", l.named("smtp.username"), l.named("smtp.password"), l.named("smtp.password_file"))
	}
}

func (o SMTPOAuth) isGiven() bool {
	return o.TokenURL != "" || o.ClientID != "" || o.ClientSecret != Secret{} || len(o.Scopes) > 0
}

func (l *loader) finishSMTPOAuth(s *SMTP) {
	o := &s.OAuth
	if len(o.Scopes) == 0 && strings.HasSuffix(s.plainHost(), ".office365.com") {
		o.Scopes = []string{"https://outlook.office365.com/.default"}
	}
	switch {
	case o.TokenURL == "" || o.ClientID == "" || o.ClientSecret == Secret{}:
		l.fail("smtp.oauth needs token_url, client_id, and client_secret_file or client_secret")
	case o.ClientSecret.Text != "" && o.ClientSecret.File != "":
		l.fail("give %s or %s, not both", l.named("smtp.oauth.client_secret"), l.named("smtp.oauth.client_secret_file"))
	case s.Username == "":
		l.fail("smtp.oauth is set, so smtp.username must name the mailbox that sends")
	case s.Password != "":
		l.fail("give smtp.oauth or %s, not both", l.named("smtp.password"))
	case s.PasswordFile != "":
		l.fail("give smtp.oauth or %s, not both", l.named("smtp.password_file"))
	case s.TLS == "none" && !IsLoopback(s.Host):
		l.fail("%s is none, but smtp.oauth sends no token to another machine without TLS: use starttls or tls", l.named("smtp.tls"))
	}
}
