package config

import (
	"strings"
	"testing"
)

func TestTheFlagForADataDirectoryNeverLeadsToPostgres(t *testing.T) {
	sources := Sources{File: example, Env: map[string]string{
		"SAYSO_DATABASE_URL":    "postgres://sayso@127.0.0.1/sayso",
		"SAYSO_SECRET_KEY_FILE": "secret.key",
		"SAYSO_BASE_URL":        "https://ask.example.org",
		"SAYSO_DATA_DIR":        "/data", // as in the container
	}}
	if _, err := Load(sources); err != nil {
		t.Fatal(err)
	}
	sources.Flags = map[string]string{"data_dir": "./trial"}
	_, err := Load(sources)
	if err == nil || !strings.Contains(err.Error(), "--data-dir is for SQLite, but database_url (from SAYSO_DATABASE_URL)") {
		t.Errorf("got %v", err)
	}
}
