// Package webhook posts a finished message, signed as Standard Webhooks has it.
package webhook

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"sayso/delivery"
)

// PerDestination is how many posts may be under way to one receiver.
const PerDestination = 16

const (
	defaultTimeout = 15 * time.Second
	maxReplyBytes  = 16 << 10
)

// Options say where webhooks may go, and how.
type Options struct {
	// Allowed are ranges that may be reached though they are private, and by plain http.
	Allowed   []netip.Prefix
	Proxy     *url.URL
	Roots     *x509.CertPool // nil for the system's
	UserAgent string
	Timeout   time.Duration // 15 seconds if zero
}

// Message is one webhook.
type Message struct {
	URL, ID string
	Time    time.Time
	Body    []byte
	// Secrets each give a signature. There are two while one is being rotated.
	Secrets []string
}

// Sender posts webhooks.
type Sender struct {
	Options
	guard      guard
	transports map[string]*http.Transport // by scheme, since plain http may reach fewer addresses
}

// New returns a Sender. It ignores the environment's proxy variables.
func New(o Options) *Sender {
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	s := &Sender{o, newGuard(o.Allowed), map[string]*http.Transport{}}
	for _, scheme := range []string{"http", "https"} {
		dialer := &net.Dialer{Timeout: o.Timeout}
		if o.Proxy == nil {
			dialer.Control = s.guard.control(scheme)
		}
		s.transports[scheme] = &http.Transport{
			Proxy: http.ProxyURL(o.Proxy), DialContext: dialer.DialContext, TLSHandshakeTimeout: o.Timeout,
			TLSClientConfig:     &tls.Config{RootCAs: o.Roots, MinVersion: tls.VersionTLS12},
			MaxIdleConnsPerHost: PerDestination, MaxIdleConns: 256, IdleConnTimeout: time.Minute,
			MaxResponseHeaderBytes: maxReplyBytes, DisableCompression: true,
		}
	}
	return s
}

// Close drops the connections that are kept for reuse.
func (s *Sender) Close() {
	for _, t := range s.transports {
		t.CloseIdleConnections()
	}
}

// Send makes one attempt. The outcome never holds the URL or the receiver's words.
func (s *Sender) Send(ctx context.Context, m Message) delivery.Outcome {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	request, err := s.request(ctx, m)
	if err != nil {
		return delivery.Outcome{Err: err}
	}
	reply, err := s.RoundTrip(request)
	if err != nil {
		return s.failure(err)
	}
	defer reply.Body.Close()
	if reply.ContentLength >= 0 && reply.ContentLength <= maxReplyBytes {
		_, _ = io.Copy(io.Discard, reply.Body) // only so that the connection can be reused
	}
	return judge(reply, m.Time)
}

// RoundTrip makes any request through the guard, and the proxy if there is one. It follows no redirect, and has no deadline but the request's.
func (s *Sender) RoundTrip(request *http.Request) (*http.Response, error) {
	transport := s.transports[request.URL.Scheme]
	if transport == nil {
		return nil, errors.New("the URL is no http or https URL")
	}
	if s.Proxy != nil {
		if err := s.guard.checkBehindProxy(request.Context(), request.URL); err != nil {
			return nil, err
		}
	}
	request = request.Clone(request.Context())
	request.Header.Set("User-Agent", s.UserAgent)
	return transport.RoundTrip(request)
}

func (s *Sender) request(ctx context.Context, m Message) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.URL, bytes.NewReader(m.Body))
	if err != nil || s.transports[request.URL.Scheme] == nil {
		return nil, errors.New("the webhook's URL is no http or https URL")
	}
	if err := m.Sign(request.Header); err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header["Idempotency-Key"] = nil // not sent; it lets the transport retry on a connection that had gone stale
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	return request, nil
}

func (s *Sender) failure(err error) delivery.Outcome {
	switch refused, ok := errors.AsType[refusal](err); {
	case ok:
		err = refused
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("the receiver did not answer within %s", s.Timeout)
	case strings.Contains(err.Error(), "malformed"): // that error quotes what it sent
		err = errors.New("the receiver did not answer in HTTP")
	}
	return delivery.Outcome{Err: err}
}

func judge(reply *http.Response, now time.Time) delivery.Outcome {
	o := delivery.Outcome{Code: reply.StatusCode, Final: reply.StatusCode == http.StatusGone}
	switch reply.StatusCode / 100 {
	case 2:
	case 3:
		o.Err = fmt.Errorf("the receiver answered %d, and redirects are not followed: give the final URL", o.Code)
	default:
		o.Err = fmt.Errorf("the receiver answered %d %s", o.Code, http.StatusText(o.Code))
	}
	o.RetryAfter = RetryAfter(reply.Header, now)
	return o
}

// RetryAfter returns how long a reply asks to be left alone, or 0.
func RetryAfter(header http.Header, now time.Time) time.Duration {
	wish := header.Get("Retry-After")
	seconds, err := strconv.ParseUint(wish, 10, 31)
	if err == nil || errors.Is(err, strconv.ErrRange) && strings.Trim(wish, "0123456789") == "" { // then it is the largest
		return time.Duration(seconds) * time.Second
	}
	at, err := http.ParseTime(wish)
	if err != nil {
		return 0
	}
	return at.Sub(now)
}
