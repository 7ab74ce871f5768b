package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestThePaceOfMailFollowsTheHost(t *testing.T) {
	for _, c := range []struct {
		settings               string
		connections, perMinute int
	}{
		{"host: mail.example.org", 4, 0},
		{"host: mail.example.org, connections: 1, per_minute: 10", 1, 10},
		{"host: smtp.office365.com", 3, 30},
		{"host: SMTP.Office365.com.", 3, 30},
		{"host: smtp-mail.outlook.com", 3, 30},
		{"host: smtp.office365.com, connections: 2", 2, 30},
		{"host: smtp.office365.com, per_minute: off", 3, 0},
		{"host: smtp.office365.com, per_minute: 0", 3, 0},
		{"host: acme-example.mail.protection.outlook.com", 4, 0},
	} {
		got, err := load(t, "smtp: {from: ask@example.org, "+c.settings+"}")
		if err != nil || got.SMTP.Connections != c.connections || got.SMTP.PerMinute != c.perMinute {
			t.Errorf("%s: got %d connections and %d a minute, %v", c.settings, got.SMTP.Connections, got.SMTP.PerMinute, err)
		}
	}
}

func TestOAuthForMail(t *testing.T) {
	const file = `smtp:
  host: smtp.office365.com
  from: ask@example.org
  username: ask@example.org
  oauth: {token_url: "https://login.example/token", client_id: app, client_secret_file: /secret}`
	for env, want := range map[string]string{
		"SAYSO_SMTP_PORT=587":              "[https://outlook.office365.com/.default]",
		"SAYSO_SMTP_OAUTH_SCOPES=a, b":     "[a b]",
		"SAYSO_SMTP_HOST=mail.example.org": "[]",
	} {
		got, err := load(t, file, env)
		if err != nil || fmt.Sprint(got.SMTP.OAuth.Scopes) != want {
			t.Errorf("%s: got %v, %v", env, got.SMTP.OAuth.Scopes, err)
		}
	}
	if _, err := load(t, file, "SAYSO_SMTP_TLS=none", "SAYSO_SMTP_HOST=localhost", "SAYSO_SMTP_OAUTH_TOKEN_URL=http://127.0.0.1:9/token"); err != nil {
		t.Error(err)
	}
	for env, want := range map[string]string{
		"SAYSO_SMTP_TLS=none":                             "without TLS",
		"SAYSO_SMTP_OAUTH_TOKEN_URL=http://login.example": "https",
		"SAYSO_SMTP_OAUTH_CLIENT_SECRET=hush":             "not both",
		"SAYSO_SMTP_PASSWORD=hush":                        "not both",
		"SAYSO_SMTP_PASSWORD_FILE=/password":              "not both",
		"SAYSO_SMTP_USERNAME= ":                           "smtp.username",
		"SAYSO_SMTP_OAUTH_CLIENT_ID= ":                    "client_id",
	} {
		_, err := load(t, file, env)
		if !strings.Contains(fmt.Sprint(err), want) || strings.Contains(fmt.Sprint(err), "hush") {
			t.Errorf("%s: got %v, want %q in it", env, err, want)
		}
	}
}
