// Package carrier holds what the chat and push channels share: calling a service
// that the operator has named, and keeping an agent's words mere text.
package carrier

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sayso/delivery"
	"sayso/delivery/webhook"
)

const (
	defaultTimeout = 15 * time.Second
	maxReplyBytes  = 256 << 10
	// defaultPause is for a rate limit that does not say how long it lasts.
	defaultPause = 10 * time.Second
	maxPause     = time.Hour
)

// Options say how services are reached.
type Options struct {
	Proxy     *url.URL       // for those at public addresses
	Roots     *x509.CertPool // nil for the system's
	UserAgent string
	Timeout   time.Duration // of one call; 15 seconds if zero
}

// Client calls one service. Its errors never hold a URL or the service's own words.
type Client struct {
	options Options
	// service is its name in an error, and setting the one that has its URL.
	service, setting string
	plain, secure    *http.Transport
}

// NewClient returns a Client. It ignores the environment's proxy variables.
func NewClient(o Options, service, setting string) *Client {
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	return &Client{options: o, service: service, setting: setting, plain: plainTransport(o), secure: secureTransport(o)}
}

// Close drops the connections that are kept for reuse.
func (c *Client) Close() {
	c.plain.CloseIdleConnections()
	c.secure.CloseIdleConnections()
}

// Call is one request. A Body is JSON unless the Header says otherwise.
type Call struct {
	Method, URL string
	Token       string
	Header      http.Header
	Body        []byte
	// Repeatable says that getting it twice does no harm, so it is sent again at once if a kept connection has gone stale.
	Repeatable bool
}

// JSON encodes a body, which is made of structs, strings and numbers and so cannot fail.
func JSON(body any) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(body)
	return bytes.TrimSpace(encoded.Bytes())
}

// Reply is what a service answered, up to a bound.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
}

// OK reports whether the status is a 2xx.
func (r Reply) OK() bool { return r.Status/100 == 2 }

// Decode reads the body into a struct, and reports whether it was JSON of that shape.
func (r Reply) Decode(into any) bool { return json.Unmarshal(r.Body, into) == nil }

// UnknownAddress is the result with which a bridge or a flow says that it cannot reach a person.
// It is a word in the body, since any status alone could also come from a wrong URL.
const UnknownAddress = "unknown_address"

// SaysUnknown reports whether the body has that result.
func (r Reply) SaysUnknown() bool {
	var answer struct {
		Result string `json:"result"`
	}
	return r.Decode(&answer) && answer.Result == UnknownAddress
}

// Do makes a call. It follows no redirect, which could take a token or a link elsewhere.
func (c *Client) Do(ctx context.Context, call Call) (Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, call.Method, call.URL, bytes.NewReader(call.Body))
	if err != nil {
		return Reply{}, fmt.Errorf("%s is no URL", c.setting)
	}
	c.setHeaders(request, call)
	transport := c.secure
	if request.URL.Scheme != "https" {
		transport = c.plain
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return Reply{}, c.unreached(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	if err != nil {
		return Reply{}, c.unreached(err)
	}
	return Reply{response.StatusCode, response.Header, body}, nil
}

func (c *Client) setHeaders(request *http.Request, call Call) {
	request.Header.Set("User-Agent", c.options.UserAgent)
	if call.Body != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	if user := request.URL.User; user != nil {
		password, _ := user.Password()
		request.SetBasicAuth(user.Username(), password)
	}
	if call.Token != "" {
		request.Header.Set("Authorization", "Bearer "+call.Token)
	}
	if call.Repeatable {
		request.Header["Idempotency-Key"] = nil // not sent; the transport reads it as leave to retry
	}
	maps.Copy(request.Header, call.Header)
}

// Reach tries the connection to a URL's host. It leaves out the path and the query, so that nothing is set off.
func (c *Client) Reach(ctx context.Context, address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return fmt.Errorf("%s is no URL", c.setting)
	}
	_, err = c.Do(ctx, Call{Method: http.MethodHead, URL: u.Scheme + "://" + u.Host})
	return err
}

func (c *Client) unreached(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errPlainToPublic):
		return fmt.Errorf("%w: begin %s with https://", errPlainToPublic, c.setting)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s did not answer in time", c.service)
	case untrusted:
		return fmt.Errorf("%s's certificate was refused (%w): check %s, or name your own authority in tls.ca_file", c.service, err, c.setting)
	case strings.Contains(err.Error(), `"`): // such an error quotes what came back, which may be what was sent
		return fmt.Errorf("%s did not answer in HTTP: check %s", c.service, c.setting)
	}
	return fmt.Errorf("cannot reach %s (%w): check %s and the network", c.service, err, c.setting)
}

// Unexpected is the outcome of a reply for which a channel has no better reading.
func (c *Client) Unexpected(r Reply, now time.Time) delivery.Outcome {
	o := delivery.Outcome{Code: r.Status, RetryAfter: webhook.RetryAfter(r.Header, now)}
	answered := strings.TrimSpace(fmt.Sprintf("%s answered %d %s", c.service, r.Status, http.StatusText(r.Status)))
	switch {
	case r.Status == http.StatusTooManyRequests:
		return c.Limited(r, o.RetryAfter)
	case r.OK():
		o.Err = fmt.Errorf("%s, but not as its API does: check %s", answered, c.setting)
	case r.Status/100 == 3:
		o.Err = fmt.Errorf("%s, and redirects are not followed: give the final URL in %s", answered, c.setting)
	case r.Status/100 == 4:
		o.Err = fmt.Errorf("%s: check %s", answered, c.setting)
	default:
		o.Err = errors.New(answered)
	}
	return o
}

// Limited is the outcome of a rate limit. wait is 0 if the service did not say.
func (c *Client) Limited(r Reply, wait time.Duration) delivery.Outcome {
	if wait <= 0 {
		wait = defaultPause
	}
	return delivery.Outcome{Code: r.Status, Pause: min(wait, maxPause), Err: fmt.Errorf("%s's rate limit is reached", c.service)}
}

// Failed is the outcome of a reply that is worth another attempt.
func (r Reply) Failed(format string, args ...any) delivery.Outcome {
	return delivery.Outcome{Code: r.Status, Err: fmt.Errorf(format, args...)}
}

// Refused is the outcome of a reply which says that this message can never go.
func (r Reply) Refused(format string, args ...any) delivery.Outcome {
	return delivery.Outcome{Code: r.Status, Err: fmt.Errorf(format, args...), Final: true}
}

// Caution is what a channel's Check returns if messages can be sent, but something should be mended.
type Caution string

func (c Caution) Error() string { return string(c) }
