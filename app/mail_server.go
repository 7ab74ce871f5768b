package app

import (
	"cmp"
	"crypto/x509"
	"fmt"

	"sayso/app/config"
	"sayso/delivery/mail"
)

// mailServer returns nil where there is none.
func (a *App) mailServer(roots *x509.CertPool) (server *mail.Server, err error) {
	c := a.config.SMTP
	if c.Host == "" {
		return nil, nil
	}
	o := mail.Options{
		Host: c.Host, Port: c.Port, TLS: c.TLS, Username: c.Username, Roots: roots, From: *c.From,
		Connections: c.Connections, PerMinute: c.PerMinute,
	}
	o.From.Name = cmp.Or(o.From.Name, a.config.Organization.Name)
	o.Password, err = config.Secret{Text: c.Password, File: c.PasswordFile}.Read()
	if err != nil {
		return nil, fmt.Errorf("smtp.password_file: %w", err)
	}
	if c.OAuth.TokenURL != "" {
		secret, err := c.OAuth.ClientSecret.Read()
		if err != nil {
			return nil, fmt.Errorf("smtp.oauth.client_secret_file: %w", err)
		}
		o.OAuth = &mail.OAuth{TokenURL: c.OAuth.TokenURL, ClientID: c.OAuth.ClientID, ClientSecret: secret, Scopes: c.OAuth.Scopes}
	}
	return mail.New(o)
}
