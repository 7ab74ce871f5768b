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
	c := a.config
	if c.SMTP.Host == "" {
		return nil, nil
	}
	server = &mail.Server{
		Host: c.SMTP.Host, Port: c.SMTP.Port, TLS: c.SMTP.TLS, Username: c.SMTP.Username, Roots: roots, From: *c.SMTP.From,
		Connections: c.SMTP.Connections, PerMinute: c.SMTP.PerMinute,
	}
	server.From.Name = cmp.Or(server.From.Name, c.Organization.Name)
	server.Password, err = config.Secret{Text: c.SMTP.Password, File: c.SMTP.PasswordFile}.Read()
	if err != nil {
		return nil, fmt.Errorf("smtp.password_file: %w", err)
	}
	return server, nil
}
