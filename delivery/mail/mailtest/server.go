// Package mailtest runs a real SMTP server on loopback for a test.
package mailtest

import (
	"cmp"
	"crypto/tls"
	"encoding/pem"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http/httptest"
	"net/mail"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
)

// Options say how the server is reached.
type Options struct {
	TLS      string // starttls, tls, or "" for none
	Password string // that of the user "sayso", if one is wanted
}

// Server keeps the mail that it is sent.
type Server struct {
	Port int
	// CAFile holds the server's certificate.
	CAFile  string
	options Options

	mu       sync.Mutex
	messages []Message
	refusals map[string]int
	held     chan struct{}
}

// Message is a mail that was accepted.
type Message struct {
	To         string
	Header     mail.Header
	Text, HTML string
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
	s := &Server{options: o, refusals: map[string]int{}, CAFile: filepath.Join(t.TempDir(), "ca.pem")}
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

	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{server: s}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = o.TLS == "", log.New(io.Discard, "", 0)
	var served net.Listener = listener
	switch o.TLS {
	case "starttls":
		server.TLSConfig = config
	case "tls":
		served = tls.NewListener(listener, config)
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
	return env
}

// Refuse makes the server answer a recipient with a code. With 0 it takes them again.
func (s *Server) Refuse(address string, code int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[address] = code
}

// Hold makes the server hang before it accepts a mail, until release is called.
func (s *Server) Hold() (release func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	held := make(chan struct{})
	s.held = held
	return sync.OnceFunc(func() { close(held) })
}

// To returns the mail for an address so far, the oldest first.
func (s *Server) To(address string) []Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.messages), func(m Message) bool { return m.To != address })
}

type session struct {
	server   *Server
	signedIn bool
	to       string
}

func (*session) Reset()                   {}
func (*session) Logout() error            { return nil }
func (*session) AuthMechanisms() []string { return []string{sasl.Plain} }

func (c *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, user, password string) error {
		if c.signedIn = user == "sayso" && password == c.server.options.Password; !c.signedIn {
			return smtp.ErrAuthFailed
		}
		return nil
	}), nil
}

func (c *session) Mail(string, *smtp.MailOptions) error {
	if c.server.options.Password != "" && !c.signedIn {
		return smtp.ErrAuthRequired
	}
	return nil
}

func (c *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	c.server.mu.Lock()
	code, held := c.server.refusals[to], c.server.held
	c.server.mu.Unlock()
	if held != nil {
		<-held
	}
	if c.to = to; code != 0 {
		return &smtp.SMTPError{Code: code, Message: "not for " + to}
	}
	return nil
}

func (c *session) Data(r io.Reader) error {
	parsed, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	_, params, err := mime.ParseMediaType(parsed.Header.Get("Content-Type"))
	if err != nil {
		return err
	}
	m := Message{To: c.to, Header: parsed.Header}
	parts := multipart.NewReader(parsed.Body, params["boundary"])
	for _, body := range []*string{&m.Text, &m.HTML} {
		part, err := parts.NextPart()
		if err != nil {
			return err
		}
		text, err := io.ReadAll(part)
		if err != nil {
			return err
		}
		*body = strings.ReplaceAll(string(text), "\r\n", "\n")
	}
	c.server.mu.Lock()
	defer c.server.mu.Unlock()
	c.server.messages = append(c.server.messages, m)
	return nil
}
