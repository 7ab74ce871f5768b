// Package mail hands a finished message to the operator's mail server.
package mail

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	netmail "net/mail"

	"github.com/jonboulle/clockwork"

	"sayso/delivery"
)

// Options name a mail server, and who the mail is from.
type Options struct {
	Host               string
	Port               int
	TLS                string // starttls, tls or none
	Username, Password string
	OAuth              *OAuth         // nil for a password, or no login
	Roots              *x509.CertPool // nil for the system's
	From               netmail.Address
	// Connections is how many may be open at once. PerMinute is for the caller to keep to, and 0 is no limit.
	Connections, PerMinute int
}

// Server is the way to one mail server. Any number of goroutines may use it.
type Server struct {
	Options
	clock  clockwork.Clock
	pool   *pool
	tokens *tokens // nil without OAuth
	pauses pauses
}

// New connects to nothing yet.
func New(o Options) (*Server, error) { return newServer(o, clockwork.NewRealClock()) }

func newServer(o Options, clock clockwork.Clock) (s *Server, err error) {
	o.From.Address, err = withASCIIDomain(o.From.Address)
	if err != nil {
		return nil, fmt.Errorf("smtp.from: %w", err)
	}
	o.Host, err = asciiDomain(o.Host)
	if err != nil {
		return nil, fmt.Errorf("smtp.host: %w", err)
	}
	s = &Server{Options: o, clock: clock, pool: newPool(o.Connections, clock)}
	if o.OAuth != nil {
		s.tokens = newTokens(*o.OAuth, o.Roots, clock)
	}
	return s, nil
}

// Limits returns how much the server takes.
func (s *Server) Limits() delivery.Limits {
	return delivery.Limits{Connections: s.Connections, PerMinute: s.PerMinute}
}

// Close drops the connections that are kept for reuse.
func (s *Server) Close() { s.pool.closeIdle() }

// Send makes one attempt. Its Err is a *Failure.
func (s *Server) Send(ctx context.Context, m Message) delivery.Outcome {
	err := s.send(ctx, m)
	if err == nil {
		s.pauses.end()
		return delivery.Outcome{}
	}
	failure := explain(err)
	outcome := delivery.Outcome{Code: failure.Code, Err: failure, Final: failure.final}
	if failure.pause {
		outcome.Pause = s.pauses.next(s.clock.Now())
	}
	return outcome
}

func (s *Server) send(ctx context.Context, m Message) error {
	letter, err := s.compose(m)
	if err != nil {
		return err
	}
	if err := s.pool.enter(ctx); err != nil {
		return err
	}
	defer s.pool.leave()
	if kept := s.pool.take(); kept != nil {
		err := s.sendOver(ctx, kept, letter)
		if err == nil || ctx.Err() != nil || !newConnectionMayHelp(err) {
			return err
		}
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return err
	}
	return s.sendOver(ctx, conn, letter)
}

// sendOver keeps a connection only after a success: servers slow down, then cut off, one on which refusals add up.
func (s *Server) sendOver(ctx context.Context, conn *connection, l letter) error {
	if err := conn.send(ctx, l); err != nil {
		conn.quit()
		return err
	}
	s.pool.keep(conn)
	return nil
}

// newConnectionMayHelp says whether a failure can be due to a connection's age, and has surely left no copy. Servers
// tell in many ways that one was idle for too long, has carried enough mail, or has outlived its login.
func newConnectionMayHelp(err error) bool {
	broken, ok := errors.AsType[*stepError](err)
	switch {
	case !ok:
		return false
	case broken.reply() != nil:
		return !explain(err).final
	case errors.Is(err, errSilent):
		return broken.step == stepSender
	}
	return broken.step != stepConfirmation
}

// Check connects and logs in, and sends nothing. Its error is a *Failure.
func (s *Server) Check(ctx context.Context) error {
	if err := s.pool.enter(ctx); err != nil {
		return explain(err)
	}
	defer s.pool.leave()
	if kept := s.pool.take(); kept != nil {
		kept.quit() // to make room, since it says nothing of today's login
	}
	conn, err := s.connect(ctx)
	if err != nil {
		return explain(err)
	}
	conn.quit()
	return nil
}
