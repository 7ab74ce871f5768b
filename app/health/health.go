// Package health asks a running Sayso whether it is well and which one it is, and tells whether it is ready.
package health

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sayso/app/config"
	"sayso/store"
)

// InstanceHeader is on /healthz. Its value tells one running process from any other, even on a copy of its data.
const InstanceHeader = "Sayso-Instance"

const patience = 5 * time.Second

// Reply is what came back from /healthz.
type Reply struct {
	Instance string
	// Chain is the server's certificates, which nothing has verified.
	Chain []*x509.Certificate
}

// Locate returns c with the addresses at which its server runs. Those that the
// last leader recorded fill in what c leaves open, since serve may have had flags.
func Locate(ctx context.Context, c config.Config) config.Config {
	if c.SharesDatabase() { // no node records its own address
		return c
	}
	var site store.Site
	// Without the data, the settings alone must do.
	_ = store.Inspect(ctx, store.Source{Dir: c.DataDir}, func(in *store.Inspection) (err error) {
		site, err = in.Site()
		return err
	})
	if c.Listen == config.DefaultListen || strings.HasSuffix(c.Listen, ":0") {
		c.Listen = cmp.Or(site.Listen, c.Listen)
	}
	c.BaseURL = cmp.Or(c.BaseURL, site.BaseURL)
	return c
}

// Local asks the listener itself, past any proxy and without looking up a name.
func Local(ctx context.Context, c config.Config) (Reply, error) {
	base, err := url.Parse(c.BaseURL)
	if err != nil {
		return Reply{}, err
	}
	// A wildcard address, when dialled, means this machine.
	dial := func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, c.Listen)
	}
	base.Scheme, base.Host = c.TLS.Scheme(), cmp.Or(base.Host, "localhost")
	return probe(ctx, base.String(), dial)
}

// Public asks by the way that people come.
func Public(ctx context.Context, baseURL string) (Reply, error) { return probe(ctx, baseURL, nil) }

func probe(ctx context.Context, baseURL string, dial func(ctx context.Context, network, address string) (net.Conn, error)) (reply Reply, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no answer within %s", patience))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, baseURL+"/healthz", nil)
	if err != nil {
		return reply, err
	}
	transport := &http.Transport{
		DialContext: dial, DisableKeepAlives: true,
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, //nolint:gosec // nothing secret is sent, and the caller gets the chain to judge
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	reply.Instance = response.Header.Get(InstanceHeader)
	if response.TLS != nil {
		reply.Chain = response.TLS.PeerCertificates
	}
	switch body, _ := io.ReadAll(io.LimitReader(response.Body, 200)); { // the status is what counts
	case reply.Instance == "":
		return reply, fmt.Errorf("%s answered %d %s, and not as Sayso's health check does", request.URL.Path, response.StatusCode, http.StatusText(response.StatusCode))
	case response.StatusCode != http.StatusOK:
		return reply, fmt.Errorf("%s answered %d: %q", request.URL.Path, response.StatusCode, strings.TrimSpace(string(body)))
	}
	return reply, nil
}
