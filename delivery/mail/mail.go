// Package mail hands a finished message to the operator's mail server.
package mail

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	netmail "net/mail"
	"regexp"
	"strings"
	"time"

	gomail "github.com/wneessen/go-mail"

	"sayso/delivery"
)

// PerDestination is how many connections one lane of mail opens at once.
const PerDestination = 4

const timeout = 30 * time.Second

// Server is a mail server, and who the mail is from.
type Server struct {
	Host               string
	Port               int
	TLS                string // starttls, tls or none
	Username, Password string
	Roots              *x509.CertPool // nil for the system's
	From               netmail.Address
	// Connections is how many may be open at once. PerMinute is for the caller to keep to, and 0 is no limit.
	Connections, PerMinute int
}

// Limits returns how much the server takes.
func (s *Server) Limits() delivery.Limits {
	return delivery.Limits{Connections: s.Connections, PerMinute: s.PerMinute}
}

// Close drops the connections that are kept for reuse.
func (s *Server) Close() {}

// Message is one mail to one person.
type Message struct {
	// ID and InReplyTo are the left halves of Message-IDs. An ID stays the same across attempts.
	ID, InReplyTo string
	To            netmail.Address
	Date          time.Time
	Subject       string
	Text, HTML    string
	OptOutURL     string
}

// Send makes one attempt.
func (s *Server) Send(ctx context.Context, m Message) delivery.Outcome {
	ctx, cancel := context.WithTimeout(ctx, 2*timeout)
	defer cancel()
	client, err := s.client(ctx)
	if err != nil {
		return delivery.Outcome{Err: err, Final: true}
	}
	message := s.compose(m)
	if err = client.DialAndSendWithContext(ctx, message); err == nil || message.IsDelivered() { // an error can follow a delivery
		return delivery.Outcome{}
	}
	// Only a 5xx for the recipient or the content is about this mail. Any other is the operator's to mend.
	if e, ok := errors.AsType[*gomail.SendError](err); ok && e.ErrorCode() != 0 {
		ownFault := e.Reason == gomail.ErrSMTPRcptTo || e.Reason == gomail.ErrSMTPData || e.Reason == gomail.ErrSMTPDataClose
		// Not its words, which quote the address.
		reply := strings.TrimSpace(fmt.Sprintf("%d %s", e.ErrorCode(), e.EnhancedStatusCode()))
		about := map[gomail.SendErrReason]string{gomail.ErrSMTPMailFrom: "sender (smtp.from)", gomail.ErrSMTPRcptTo: "recipient's address"}[e.Reason]
		return delivery.Outcome{Code: e.ErrorCode(), Err: fmt.Errorf("the mail server answered %s to the %s", reply, cmp.Or(about, "message")), Final: ownFault && e.ErrorCode() >= 500}
	}
	return delivery.Outcome{Err: errors.New(anyAddress.ReplaceAllString(err.Error(), "…"))}
}

// Check connects and logs in, and sends nothing.
func (s *Server) Check(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	client, err := s.client(ctx)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	_ = client.Close() // how the server takes leave does not matter
	return nil
}

var anyAddress = regexp.MustCompile(`\S+@\S+`)

func (s *Server) client(ctx context.Context) (*gomail.Client, error) {
	config := &tls.Config{ServerName: s.Host, RootCAs: s.Roots, MinVersion: tls.VersionTLS12}
	options := []gomail.Option{
		gomail.WithPort(s.Port), gomail.WithTimeout(timeout), gomail.WithTLSConfig(config), gomail.WithoutNoop(), gomail.WithHELO(s.domain()),
		gomail.WithDialContextFunc(func(dialling context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(dialling, network, address)
			if err != nil {
				return nil, err
			}
			context.AfterFunc(ctx, func() { _ = conn.Close() }) // the library's context covers only the dial
			if s.TLS == "tls" {
				return tls.Client(conn, config), nil
			}
			return conn, nil
		}),
	}
	switch s.TLS {
	case "tls":
		options = append(options, gomail.WithSSL())
	case "none":
		options = append(options, gomail.WithTLSPolicy(gomail.NoTLS))
	}
	if s.Username != "" { // without a mechanism the library would silently not log in
		options = append(options, gomail.WithUsername(s.Username), gomail.WithPassword(s.Password),
			gomail.WithOpportunisticSMTPAuth(gomail.SMTPAuthPlainNoEnc, gomail.SMTPAuthLoginNoEnc, gomail.SMTPAuthSCRAMSHA256, gomail.SMTPAuthCramMD5))
	}
	return gomail.NewClient(s.Host, options...)
}

func (s *Server) domain() string {
	return cmp.Or(s.From.Address[strings.LastIndexByte(s.From.Address, '@')+1:], "localhost")
}

func (s *Server) compose(m Message) *gomail.Msg {
	message := gomail.NewMsg(gomail.WithNoDefaultUserAgent())
	message.FromMailAddress(&s.From)
	message.ToMailAddress(&m.To)
	message.Subject(m.Subject)
	message.SetDateWithValue(m.Date)
	message.SetMessageIDWithValue(m.ID + "@" + s.domain())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	if m.InReplyTo != "" {
		message.SetGenHeader(gomail.HeaderInReplyTo, "<"+m.InReplyTo+"@"+s.domain()+">")
		message.SetGenHeader(gomail.HeaderReferences, "<"+m.InReplyTo+"@"+s.domain()+">")
	}
	if m.OptOutURL != "" {
		message.SetGenHeader(gomail.HeaderListUnsubscribe, "<"+m.OptOutURL+">")
		message.SetGenHeader(gomail.HeaderListUnsubscribePost, "List-Unsubscribe=One-Click")
	}
	message.SetBodyString(gomail.TypeTextPlain, m.Text)
	message.AddAlternativeString(gomail.TypeTextHTML, m.HTML)
	return message
}
