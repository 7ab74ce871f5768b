// Package mailtest runs a real SMTP server on loopback for a test.
package mailtest

import (
	"cmp"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"mime"
	"net"
	"net/http/httptest"
	"net/mail"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/emersion/go-smtp"
)

// Options say how the server is reached.
type Options struct {
	TLS      string // starttls, tls, or "" for none
	Password string // that of the user "sayso", if one is wanted
	// Issuer, if set, is whose tokens the user "sayso" must log in with.
	Issuer   *Issuer
	SMTPUTF8 bool
	// MailsPerConnection, if set, is how many it takes before it answers 421.
	MailsPerConnection int
}

// Server keeps the mail that it is sent.
type Server struct {
	Port int
	// CAFile holds the server's certificate.
	CAFile  string
	options Options

	mu                sync.Mutex
	messages          []Message
	refusals          map[string]*smtp.SMTPError
	held, unconfirmed chan struct{}
	open              map[net.Conn]bool
	connections       Connections
}

// Message is a mail that was accepted.
type Message struct {
	Hello, From, To string
	SMTPUTF8        bool
	Header          mail.Header
	Text, HTML      string
}

// Subject returns the decoded subject.
func (m Message) Subject() string {
	subject, _ := new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))
	return subject
}

// Link returns the request's link in the text, or "".
func (m Message) Link() string { return regexp.MustCompile(`https?://\S+/r/\w+`).FindString(m.Text) }

// Start returns a server that runs until the test ends.
func Start(t testing.TB, o Options) *Server {
	t.Helper()
	s := &Server{options: o, refusals: map[string]*smtp.SMTPError{}, open: map[net.Conn]bool{}, CAFile: filepath.Join(t.TempDir(), "ca.pem")}
	lender := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	lender.Close()
	config := &tls.Config{Certificates: lender.TLS.Certificates, MinVersion: tls.VersionTLS12}
	if err := os.WriteFile(s.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600); err != nil {
		t.Fatal(err)
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	s.Port, _ = strconv.Atoi(port)

	server := smtp.NewServer(smtp.BackendFunc(func(c *smtp.Conn) (smtp.Session, error) { return &session{server: s, conn: c}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = o.TLS == "", log.New(io.Discard, "", 0)
	server.EnableSMTPUTF8 = o.SMTPUTF8
	var served net.Listener = countingListener{listener, s}
	switch o.TLS {
	case "starttls":
		server.TLSConfig = config
	case "tls":
		served = tls.NewListener(served, config)
	}
	go func() { _ = server.Serve(served) }() // it ends by being closed
	t.Cleanup(func() { _ = server.Close() })
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Server) Env() []string {
	env := []string{
		"SAYSO_SMTP_HOST=127.0.0.1", "SAYSO_SMTP_PORT=" + strconv.Itoa(s.Port), "SAYSO_SMTP_FROM=ask@acme.example",
		"SAYSO_SMTP_TLS=" + cmp.Or(s.options.TLS, "none"), "SAYSO_TLS_CA_FILE=" + s.CAFile,
	}
	if s.options.Password != "" {
		env = append(env, "SAYSO_SMTP_USERNAME=sayso", "SAYSO_SMTP_PASSWORD="+s.options.Password)
	}
	if s.options.Issuer != nil {
		env = append(env, "SAYSO_SMTP_USERNAME=sayso", "SAYSO_SMTP_OAUTH_TOKEN_URL="+s.options.Issuer.URL,
			"SAYSO_SMTP_OAUTH_CLIENT_ID="+ClientID, "SAYSO_SMTP_OAUTH_CLIENT_SECRET="+ClientSecret, "SAYSO_SMTP_OAUTH_SCOPES="+Scope)
	}
	return env
}

// Refuse makes the server answer a recipient with a code. With 0 it takes them again.
func (s *Server) Refuse(address string, code int) { s.RefuseSaying(address, code, "not for "+address) }

// RefuseSaying is Refuse with the reply's text, which may begin with an enhanced code.
func (s *Server) RefuseSaying(address string, code int, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.refusals, address)
	if code != 0 {
		s.refusals[address] = &smtp.SMTPError{Code: code, EnhancedCode: smtp.NoEnhancedCode, Message: text}
	}
}

// Hold makes the server hang before it accepts a mail, until release is called.
func (s *Server) Hold() (release func()) { return s.hold(&s.held) }

// HoldConfirmation makes the server keep a mail, and hang before it says so.
func (s *Server) HoldConfirmation() (release func()) { return s.hold(&s.unconfirmed) }

func (s *Server) hold(at *chan struct{}) (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := make(chan struct{})
	*at = held
	return sync.OnceFunc(func() { close(held) })
}

// To returns the mail for an address so far, the oldest first.
func (s *Server) To(address string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return m.To != address })
}
