package upstream

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"sayso/app/rpc"
)

const dialPatience = 10 * time.Second

var errNoReply = errors.New("its response ended without a reply")

// endpoint is a server that speaks Streamable HTTP.
type endpoint struct {
	conn    *Conn
	client  *http.Client
	headers map[string]string
	session atomic.Pointer[string]
	// hasListened tells a server that has forgotten its session from one that never offers a stream of changes.
	hasListened atomic.Bool
}

func dial(c *Conn) (*endpoint, error) {
	headers, err := readSecrets("headers", c.options.Headers)
	if err != nil {
		return nil, err
	}
	return &endpoint{conn: c, headers: headers, client: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: c.options.Roots, MinVersion: tls.VersionTLS12}, ForceAttemptHTTP2: true,
			DialContext: (&net.Dialer{Timeout: dialPatience}).DialContext, TLSHandshakeTimeout: dialPatience, MaxIdleConnsPerHost: 16,
			// Node.js closes an idle connection after 5 s. A call that met that would have an unknown outcome.
			IdleConnTimeout: 4 * time.Second,
		},
		// A redirect would send the call a second time, and the credentials to another place.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// do returns ErrNotSent where it got no connection. A server that cannot be dialled is down.
func (e *endpoint) do(ctx context.Context, method string, header http.Header, body []byte) (*http.Response, error) {
	// Both can be true, since the client dials again if an idle connection turns out to be closed.
	var dialling, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialling.Store(true) },
		GotConn: func(httptrace.GotConnInfo) {
			dialling.Store(false)
			connected.Store(true)
		},
	})
	request, err := http.NewRequestWithContext(ctx, method, e.conn.options.URL, bytes.NewReader(body))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	request.Header.Set("User-Agent", "Sayso/"+e.conn.options.Version)
	for name, value := range e.headers {
		request.Header.Set(name, value)
	}
	maps.Copy(request.Header, header)
	if protocol := e.conn.Protocol(); protocol != "" {
		request.Header.Set(rpc.ProtocolHeader, protocol)
	}
	if session := e.session.Load(); session != nil {
		request.Header.Set(rpc.SessionHeader, *session)
	}
	response, err := e.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok { // without the URL, which may hold a secret
		err = failure.Err
	}
	if err != nil && dialling.Load() && ctx.Err() == nil {
		e.conn.lose(err)
	}
	if err != nil && !connected.Load() {
		return nil, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	return response, err
}

func (e *endpoint) post(ctx context.Context, m rpc.Message, params http.Header) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, " + rpc.EventStream}}
	maps.Copy(header, params)
	if e.conn.isStateless() && m.Method != "" {
		header.Set(rpc.MethodHeader, m.Method)
		if member := rpc.NameMember(m.Method); member != "" {
			header.Set(rpc.NameHeader, rpc.HeaderValue(m.Params.Text(member)))
		}
	}
	return e.do(ctx, http.MethodPost, header, m.Encode())
}

func (e *endpoint) send(ctx context.Context, m rpc.Message, params http.Header) error {
	response, err := e.post(ctx, m, params)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if session := response.Header.Get(rpc.SessionHeader); session != "" && m.Method == "initialize" {
		e.session.Store(&session)
	}
	defer e.checkSession(ctx, response)
	if isRefusal(response.StatusCode) {
		return e.refusal(response)
	}
	replied, err := e.read(response, m.ID)
	switch {
	case replied:
		return nil
	case err != nil:
		return err
	case isBadRequest(response.StatusCode):
		return fmt.Errorf("%w: it answered %s", ErrNotSent, response.Status)
	case response.StatusCode/100 != 2: // after a proxy's 502 or 504, the server may have acted
		return fmt.Errorf("it answered %s", response.Status)
	case m.IsCall():
		return errNoReply
	}
	return nil
}

// read hands on a response's messages, and reports whether one was the reply to a call.
func (e *endpoint) read(response *http.Response, id rpc.JSON) (replied bool, err error) {
	take := func(text []byte) {
		repliedTo := e.conn.receive(text)
		if id != nil && bytes.Equal(repliedTo, id) {
			replied = true
		}
	}
	if !rpc.IsStream(response) {
		body, err := rpc.Whole(response.Body)
		take(body)
		return replied, err
	}
	for data, err := range rpc.Events(response.Body) {
		if err != nil {
			return replied, err
		}
		take(data)
		if replied { // a server may leave the stream open
			defer time.AfterFunc(noticePatience, func() { _ = response.Body.Close() }).Stop()
		}
	}
	return replied, nil
}

// listen reads the stream on which a server with a handshake announces changes.
func (e *endpoint) listen(ctx context.Context) (again bool) {
	response, err := e.do(ctx, http.MethodGet, http.Header{"Accept": {rpc.EventStream}}, nil)
	if err != nil {
		return true
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || !rpc.IsStream(response) {
		if !e.hasListened.Load() {
			return isTemporary(response.StatusCode)
		}
		e.checkSession(ctx, response)
		return true
	}
	e.hasListened.Store(true)
	_, _ = e.read(response, nil) // however it ends, another is opened
	return true
}

func (e *endpoint) close() {
	defer e.client.CloseIdleConnections()
	if e.session.Load() == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if response, err := e.do(ctx, http.MethodDelete, nil, nil); err == nil { // otherwise the session times out
		_ = response.Body.Close()
	}
}
