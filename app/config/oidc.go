package config

import (
	"errors"
	"net/url"
	"strings"
)

// OIDC is the provider at which people and admins sign in. Without an Issuer there is none.
type OIDC struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret Secret
	GroupsClaim  string
	// Scopes are asked for besides openid and email.
	Scopes []string
	// Only turns the mailed sign-in links off.
	Only bool
}

// Enabled reports whether there is a provider.
func (o OIDC) Enabled() bool { return o.Issuer != "" }

// MailsSignIns reports whether one can sign in with a mailed link.
func (c Config) MailsSignIns() bool { return c.CanMail() && !c.OIDC.Only }

func (o *OIDC) settings() []setting {
	return []setting{
		{"oidc.issuer", into(&o.Issuer, parseIssuer)},
		{"oidc.client_id", into(&o.ClientID, asIs)},
		{"oidc.client_secret", into(&o.ClientSecret.Text, asIs)},
		{"oidc.client_secret_file", into(&o.ClientSecret.File, asIs)},
		{"oidc.groups_claim", into(&o.GroupsClaim, asIs)},
		{"oidc.scopes", into(&o.Scopes, listOf(asIs))},
		{"oidc.only", into(&o.Only, parseSwitch)},
	}
}

// parseIssuer keeps a slash at the end, which some providers' issuers have. It also takes the address that their consoles offer to copy.
func parseIssuer(text string) (string, error) {
	issuer := strings.TrimSuffix(text, "/.well-known/openid-configuration")
	u, err := url.Parse(issuer)
	if err != nil || !isFitForSecrets(u) {
		return "", errors.New("use the provider's https URL, such as https://login.example.org/realms/staff")
	}
	if u.RawQuery != "" || u.Fragment != "" || u.User != nil {
		return "", errors.New("an issuer has no login, query or fragment")
	}
	return issuer, nil
}

// isFitForSecrets reports whether a URL is https, or http that does not leave this machine.
func isFitForSecrets(u *url.URL) bool {
	return u.Host != "" && (u.Scheme == "https" || u.Scheme == "http" && IsLoopback(u.Hostname()))
}

func (l *loader) checkOIDC(o OIDC) {
	switch {
	case o.Enabled() != (o.ClientID != ""):
		l.fail("%s and %s go together", l.named("oidc.issuer"), l.named("oidc.client_id"))
	case o.ClientSecret.Text != "" && o.ClientSecret.File != "":
		l.fail("give %s or %s, not both", l.named("oidc.client_secret"), l.named("oidc.client_secret_file"))
	case o.Only && !o.Enabled():
		l.fail("%s leaves nobody a way to sign in: set oidc.issuer", l.named("oidc.only"))
	}
}
