package mailtest

import (
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

type session struct {
	server   *Server
	conn     *smtp.Conn
	signedIn bool
	mails    int
	envelope Message
}

func (*session) Reset()        {}
func (*session) Logout() error { return nil }

func (c *session) AuthMechanisms() []string {
	if c.server.options.Issuer != nil {
		return []string{"XOAUTH2"}
	}
	return []string{sasl.Plain}
}

func (c *session) Auth(string) (sasl.Server, error) {
	if c.server.options.Issuer != nil {
		return tokenLogin{c}, nil
	}
	return sasl.NewPlainServer(func(_, user, password string) error {
		c.signedIn = user == "sayso" && password == c.server.options.Password
		if !c.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

// tokenLogin is XOAUTH2 as Gmail has it: a bad token gets a challenge, and the empty response to that the refusal.
type tokenLogin struct{ *session }

func (l tokenLogin) Next(response []byte) (challenge []byte, done bool, err error) {
	if len(response) == 0 {
		return nil, true, smtp.ErrAuthFailed
	}
	l.signedIn = string(response) == "user=sayso\x01auth=Bearer "+l.server.options.Issuer.valid()+"\x01\x01"
	if !l.signedIn {
		return []byte(`{"status":"401"}`), false, nil
	}
	return nil, true, nil
}

func (c *session) Mail(from string, asked *smtp.MailOptions) error {
	o := c.server.options
	if (o.Password != "" || o.Issuer != nil) && !c.signedIn {
		return smtp.ErrAuthRequired
	}
	if o.MailsPerConnection > 0 && c.mails == o.MailsPerConnection {
		return &smtp.SMTPError{Code: 421, Message: "too many messages in this connection"}
	}
	c.mails++
	c.envelope = Message{Hello: c.conn.Hostname(), From: from, SMTPUTF8: asked.UTF8}
	return nil
}

func (c *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	c.server.mu.Lock()
	refusal, held := c.server.refusals[to], c.server.held
	c.server.mu.Unlock()
	if held != nil {
		<-held
	}
	if refusal != nil {
		return refusal
	}
	c.envelope.To = to
	return nil
}

func (c *session) Data(r io.Reader) error {
	m, err := Read(r)
	if err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, r); err != nil { // up to the final dot
		return err
	}
	m.Hello, m.From, m.To, m.SMTPUTF8 = c.envelope.Hello, c.envelope.From, c.envelope.To, c.envelope.SMTPUTF8
	c.server.mu.Lock()
	c.server.messages = append(c.server.messages, m)
	unconfirmed := c.server.unconfirmed
	c.server.mu.Unlock()
	if unconfirmed != nil {
		<-unconfirmed
	}
	return nil
}

// Read returns the header and the bodies of one of Sayso's mails.
func Read(r io.Reader) (Message, error) {
	parsed, err := mail.ReadMessage(r)
	if err != nil {
		return Message{}, err
	}
	_, params, err := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if err != nil {
		return Message{}, err
	}
	m := Message{Header: parsed.Header}
	parts := multipart.NewReader(parsed.Body, params["boundary"])
	for _, body := range []*string{&m.Text, &m.HTML} {
		part, err := parts.NextPart()
		if err != nil {
			return Message{}, err
		}
		text, err := io.ReadAll(part)
		if err != nil {
			return Message{}, err
		}
		*body = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	return m, nil
}
