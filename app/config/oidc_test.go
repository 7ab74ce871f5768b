package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnIssuerIsTakenAsProvidersWriteIt(t *testing.T) {
	for given, want := range map[string]string{
		"https://acme.eu.auth0.example/":                                          "https://acme.eu.auth0.example/",
		"http://127.0.0.1:5556/dex":                                               "http://127.0.0.1:5556/dex",
		"https://login.example.org/realms/staff/.well-known/openid-configuration": "https://login.example.org/realms/staff",
	} {
		c, err := load(t, fmt.Sprintf("oidc: {issuer: %q, client_id: sayso}", given))
		if err != nil || c.OIDC.Issuer != want {
			t.Errorf("%s: got %q, %v", given, c.OIDC.Issuer, err)
		}
	}
}

func TestAProviderThatCannotWorkIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"oidc: {issuer: 'http://login.example.org', client_id: a}":                                           "use the provider's https URL",
		"oidc: {issuer: 'https://login.example.org'}":                                                        "go together",
		"oidc: {issuer: 'https://login.example.org', client_id: a, client_secret: b, client_secret_file: c}": "not both",
		"oidc: {only: true}": "set oidc.issuer",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}
