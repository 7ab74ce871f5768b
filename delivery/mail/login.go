package mail

import (
	"context"
	"errors"
	"net"
	"slices"
	"strings"

	"github.com/wneessen/go-mail/smtp"
)

// connect returns a new connection that is ready for mail.
func (s *Server) connect(ctx context.Context) (*connection, error) {
	if s.tokens == nil {
		return s.connectWith(ctx, s.passwordLogin)
	}
	for renewed := false; ; renewed = true {
		token, cached, err := s.tokens.get(ctx)
		if err != nil {
			return nil, err
		}
		conn, err := s.connectWith(ctx, func(c *connection) (smtp.Auth, error) { return s.tokenLogin(c, token) })
		if !isRefusedLogin(err) {
			return conn, err
		}
		// It may have been revoked, or be older than a permission.
		s.tokens.drop(token)
		if !cached || renewed {
			failure := explain(err)
			failure.Advice = adviceOAuthLogin
			return nil, failure
		}
	}
}

func isRefusedLogin(err error) bool {
	broken, ok := errors.AsType[*stepError](err)
	return ok && broken.step == stepLogin && broken.reply() != nil && broken.reply().Code >= 500
}

func (s *Server) connectWith(ctx context.Context, choose func(*connection) (smtp.Auth, error)) (*connection, error) {
	conn, err := s.open(ctx)
	if err != nil || s.Username == "" {
		return conn, err
	}
	auth, err := choose(conn)
	if err == nil {
		err = conn.do(ctx, stepLogin, connectPatience, func() error { return conn.client.Auth(auth) })
	}
	if err != nil {
		conn.quit()
		return nil, err
	}
	return conn, nil
}

func (c *connection) offersLogin(mechanism string) bool {
	_, mechanisms := c.client.Extension("AUTH")
	return slices.Contains(strings.Fields(strings.ToUpper(mechanisms)), mechanism)
}

// passwordLogin allows a password without TLS, which only smtp.tls: none brings about.
func (s *Server) passwordLogin(c *connection) (smtp.Auth, error) {
	state, encrypted := c.client.TLSConnectionState()
	switch {
	case c.offersLogin("PLAIN"):
		return smtp.PlainAuth("", s.Username, s.Password, s.Host, true), nil
	case c.offersLogin("LOGIN"):
		return smtp.LoginAuth(s.Username, s.Password, s.Host, true), nil
	case c.offersLogin("SCRAM-SHA-256"):
		return smtp.ScramSHA256Auth(s.Username, s.Password), nil
	case c.offersLogin("CRAM-MD5"):
		return smtp.CRAMMD5Auth(s.Username, s.Password), nil
	case c.offersLogin("SCRAM-SHA-256-PLUS") && encrypted:
		return smtp.ScramSHA256PlusAuth(s.Username, s.Password, &state), nil
	case c.offersLogin("SCRAM-SHA-1"):
		return smtp.ScramSHA1Auth(s.Username, s.Password), nil
	case c.offersLogin("NTLM"):
		return smtp.NTLMAuth(s.Username, s.Password, ""), nil
	case c.offersLogin("XOAUTH2"):
		return nil, &Failure{What: "the mail server takes no password", Advice: "set smtp.oauth in place of smtp.password"}
	}
	return nil, &Failure{What: "the mail server offers no login by password", Advice: "check smtp.port and smtp.tls, or leave out smtp.username"}
}

func (s *Server) tokenLogin(c *connection, token string) (smtp.Auth, error) {
	_, encrypted := c.client.TLSConnectionState()
	switch {
	case !encrypted && !isThisMachine(c.socket.RemoteAddr()):
		return nil, &Failure{What: "a token is not sent to another machine without TLS", Advice: "set smtp.tls to starttls or tls"}
	case !c.offersLogin("XOAUTH2"):
		return nil, &Failure{What: "the mail server does not offer XOAUTH2", Advice: "check smtp.host, or set smtp.password in place of smtp.oauth"}
	}
	return smtp.XOAuth2Auth(s.Username, token), nil
}

func isThisMachine(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return ok && tcp.IP.IsLoopback()
}
