package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/textproto"
	"strconv"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/wneessen/go-mail/smtp"
)

// step is a part of the conversation with the server.
type step int

const (
	stepGreeting step = iota // with EHLO and STARTTLS
	stepLogin
	stepSender
	stepRecipient
	stepData
	stepContent
	stepConfirmation // the reply to the final dot
)

// How long the server may take.
const (
	// These are from RFC 5321, section 4.5.3.2.
	envelopePatience     = 5 * time.Minute
	dataPatience         = 2 * time.Minute
	contentPatience      = 3 * time.Minute
	confirmationPatience = 10 * time.Minute

	// The RFC allows a greeting 5 minutes. But a person may be waiting, and giving up this early cannot double a mail.
	connectPatience = 30 * time.Second
	// A firewall may have dropped an idle connection without a word.
	reusePatience = 10 * time.Second
	quitPatience  = time.Second
	// stopGrace lets a confirmation that is on its way arrive, or the next start would send the mail again.
	stopGrace = 2 * time.Second
)

var errSilent = errors.New("the server is silent")

// stepError is what ended a step. It may quote the server, so it leaves the package only as a Failure.
type stepError struct {
	step     step
	patience time.Duration
	err      error
}

func (e *stepError) Error() string { return e.err.Error() }
func (e *stepError) Unwrap() error { return e.err }

// reply returns nil unless the server has refused.
func (e *stepError) reply() *textproto.Error {
	reply, _ := errors.AsType[*textproto.Error](e.err)
	return reply
}

// connection serves one goroutine at a time.
type connection struct {
	clock  clockwork.Clock
	socket net.Conn // beneath any TLS
	client *smtp.Client
	used   bool
}

// open returns a connection on which the server has greeted, with TLS as the settings say.
func (s *Server) open(ctx context.Context) (*connection, error) {
	dialer := net.Dialer{Timeout: connectPatience}
	socket, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(s.Host, strconv.Itoa(s.Port)))
	if err != nil {
		return nil, &stepError{step: stepGreeting, err: cmp.Or(ctx.Err(), err)}
	}
	c := &connection{clock: s.clock, socket: socket}
	if err := c.do(ctx, stepGreeting, connectPatience, func() error { return s.greet(c) }); err != nil {
		_ = socket.Close() // it is of no use either way
		return nil, err
	}
	return c, nil
}

func (s *Server) greet(c *connection) (err error) {
	config := &tls.Config{ServerName: s.Host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12}
	stream := c.socket
	if s.TLS == "tls" {
		stream = tls.Client(stream, config)
	}
	c.client, err = smtp.NewClient(stream, s.Host)
	if err != nil {
		return err
	}
	if err := c.client.Hello(s.domain()); err != nil {
		return err
	}
	if s.TLS != "starttls" {
		return nil
	}
	if !c.offers("STARTTLS") {
		return &Failure{What: "the mail server does not offer STARTTLS", Advice: AdviceConnection}
	}
	return c.client.StartTLS(config)
}

func (c *connection) offers(extension string) bool {
	offered, _ := c.client.Extension(extension)
	return offered
}

// do runs a step, and cuts the connection if the server takes too long or ctx ends.
func (c *connection) do(ctx context.Context, s step, patience time.Duration, talk func() error) error {
	cut := func() { _ = c.socket.Close() } // talk then fails
	silence := c.clock.AfterFunc(patience, cut)
	forget := context.AfterFunc(ctx, cut)
	err := talk()
	forget()
	inTime := silence.Stop()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		err = ctx.Err()
	case !inTime:
		err = errSilent
	}
	return &stepError{step: s, patience: patience, err: err}
}

func (c *connection) send(ctx context.Context, l letter) error {
	if err := c.sendEnvelope(ctx, l); err != nil {
		return err
	}
	var content io.WriteCloser
	err := c.do(ctx, stepData, dataPatience, func() (err error) {
		content, err = c.client.Data()
		return err
	})
	if err != nil {
		return err
	}
	err = c.do(ctx, stepContent, contentPatience, func() error {
		_, err := content.Write(l.content)
		return err
	})
	if err != nil {
		return err
	}
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	forget := context.AfterFunc(ctx, func() { c.clock.AfterFunc(stopGrace, cancel) })
	defer forget()
	return c.do(lingering, stepConfirmation, confirmationPatience, func() error { return unlessAccepted(content.Close()) })
}

// unlessAccepted drops the library's error for a 2xx other than 250. With any of them the server has taken the mail (RFC 5321, section 4.2.5).
func unlessAccepted(err error) error {
	reply, isReply := errors.AsType[*textproto.Error](err)
	if isReply && reply.Code/100 == 2 {
		return nil
	}
	return err
}

func (c *connection) sendEnvelope(ctx context.Context, l letter) error {
	switch {
	case c.offers("SMTPUTF8"):
	case !isASCII(l.from):
		return &Failure{What: "the mail server lacks SMTPUTF8, which smtp.from needs", Advice: "use only ASCII before the @ of smtp.from"}
	case !isASCII(l.to):
		return &Failure{What: "the mail server lacks SMTPUTF8, so it cannot take an address with other than ASCII before the @", final: true}
	}
	// A relay bounces mail that is marked so if the next server lacks the extension.
	c.client.SkipSMTPUTF8(isASCII(l.from + l.to))
	patience := envelopePatience
	if c.used {
		patience = reusePatience
	}
	c.used = true
	if err := c.do(ctx, stepSender, patience, func() error { return c.client.Mail("<" + l.from + ">") }); err != nil {
		return err
	}
	return c.do(ctx, stepRecipient, envelopePatience, func() error { return c.client.Rcpt("<" + l.to + ">") })
}

// quit waits a moment for the server's farewell, after which the server no longer counts the connection.
func (c *connection) quit() {
	_ = c.socket.SetDeadline(time.Now().Add(quitPatience)) // none of these can fail in a way that matters
	_ = c.client.Quit()
	_ = c.socket.Close()
}
