package carrier

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"
)

const lookUpPatience = 2 * time.Second

var errPlainToPublic = errors.New("messages hold links, so plain http goes only to a private address")

// sharedRange is that of RFC 6598, from which VPNs such as Tailscale take their addresses.
var sharedRange = netip.MustParsePrefix("100.64.0.0/10")

// IsPrivate reports whether an address is on this machine or the operator's own network.
func IsPrivate(addr netip.Addr) bool {
	addr = addr.Unmap()
	return addr.IsLoopback() || addr.IsPrivate() || addr.IsLinkLocalUnicast() || sharedRange.Contains(addr)
}

// onlyPrivate checks the very address that is dialled, so that a name cannot resolve one way and then another.
func onlyPrivate(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err == nil && !IsPrivate(target.Addr()) {
		return errPlainToPublic
	}
	return err
}

func newTransport(dialer *net.Dialer) *http.Transport {
	return &http.Transport{
		DialContext: dialer.DialContext, TLSHandshakeTimeout: dialer.Timeout,
		MaxIdleConnsPerHost: 16, IdleConnTimeout: 30 * time.Second, MaxResponseHeaderBytes: 64 << 10, DisableCompression: true,
	}
}

// plainTransport uses no proxy, which would read the links.
func plainTransport(o Options) *http.Transport {
	return newTransport(&net.Dialer{Timeout: o.Timeout, Control: onlyPrivate})
}

// HTTPClient reaches a service that the operator has named by an https URL, for a library that makes its own calls.
func HTTPClient(o Options) *http.Client {
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	return &http.Client{Transport: secureTransport(o), Timeout: o.Timeout}
}

func secureTransport(o Options) *http.Transport {
	t := newTransport(&net.Dialer{Timeout: o.Timeout})
	t.TLSClientConfig = &tls.Config{RootCAs: o.Roots, MinVersion: tls.VersionTLS12}
	t.Proxy = func(r *http.Request) (*url.URL, error) { return proxyFor(r.Context(), o.Proxy, r.URL.Hostname()), nil }
	return t
}

// proxyFor returns nil for a host on the operator's own network, since a proxy for webhooks is there to refuse those.
func proxyFor(ctx context.Context, proxy *url.URL, host string) *url.URL {
	if proxy == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpPatience)
	defer cancel()
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil || slices.ContainsFunc(addrs, func(addr netip.Addr) bool { return !IsPrivate(addr) }) {
		return proxy
	}
	return nil
}
