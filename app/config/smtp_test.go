package config

import (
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
