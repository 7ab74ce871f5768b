package config

import (
	"fmt"
	"strings"

	"sayso/store"
)

// SharesDatabase reports whether the data is on a PostgreSQL server, which several nodes may serve.
func (c Config) SharesDatabase() bool { return c.DatabaseURL != Secret{} }

// Source returns where the data is. It reads database_url_file, which a command that only calls a server never needs.
func (c Config) Source() (store.Source, error) {
	if !c.SharesDatabase() {
		return store.Source{Dir: c.DataDir}, nil
	}
	url, err := c.DatabaseURL.Read()
	url = strings.TrimSpace(url)
	if err == nil {
		err = store.CheckURL(url)
	}
	if err != nil {
		return store.Source{}, fmt.Errorf("%s: %w", c.databaseSetting(), err)
	}
	return store.Source{URL: url}, nil
}

func (c Config) databaseSetting() string {
	if c.DatabaseURL.File != "" {
		return "database_url_file"
	}
	return "database_url"
}

func (l *loader) checkDatabase(c Config) {
	if !c.SharesDatabase() {
		return
	}
	if c.DatabaseURL.Text != "" && c.DatabaseURL.File != "" {
		l.fail("give %s or %s, not both", l.named("database_url"), l.named("database_url_file"))
	}
	// Whoever types the flag means other data than the server's, such as a trial restore. A data_dir in the file or the environment is only a package's default.
	if l.values["data_dir"].source == "--"+FlagName("data_dir") {
		l.fail("--data-dir is for SQLite, but %s says that the data is on PostgreSQL: "+
			"leave the flag out, or give --config a file without that setting", l.named(c.databaseSetting()))
	}
	if c.SecretKeyFile == "" {
		l.fail("%s needs secret_key_file, with the same secret on every node: "+
			"use the secret.key of the data that you are moving, or write a new one with sayso secret-key", l.named(c.databaseSetting()))
	}
	if c.BaseURL == "" {
		l.fail("%s needs base_url, the one address at which people reach all nodes", l.named(c.databaseSetting()))
	}
	if c.TLS.ACMEEmail != "" {
		l.fail("%s cannot be used with PostgreSQL, since each node would ask for a certificate of its own: "+
			"set tls.cert_file, or end TLS at the load balancer", l.named("tls.acme_email"))
	}
}
