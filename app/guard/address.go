package guard

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// Clients tells who is at the other end. What it returns stays in memory: it is never stored or logged.
type Clients struct {
	TrustedProxies []netip.Prefix
	Log            *slog.Logger
	warn           sync.Once
}

// Address returns a name for a request's client: its IPv4 address, or its IPv6 /64, which is one subscriber's.
func (c *Clients) Address(r *http.Request) string {
	client := parseAddr(r.RemoteAddr)
	forwarded := r.Header.Values("X-Forwarded-For")
	if len(forwarded) == 0 {
		return nameOf(client)
	}
	if len(c.TrustedProxies) == 0 {
		c.warn.Do(func() {
			c.Log.WarnContext(r.Context(), "requests come with X-Forwarded-For, but trusted_proxies is empty, so all behind the proxy share one rate limit")
		})
	}
	// From the right, and only while a trusted proxy wrote it: the rest is the client's own claim.
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwarded, ","), ",")) {
		next := parseAddr(strings.TrimSpace(hop))
		if !next.IsValid() || !c.trusts(client) {
			break
		}
		client = next
	}
	return nameOf(client)
}

func (c *Clients) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(c.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(address) })
}

func nameOf(client netip.Addr) string {
	if client.Is6() {
		return netip.PrefixFrom(client, 64).Masked().String()
	}
	return client.String()
}

func parseAddr(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	addr := withPort.Addr()
	if err != nil {
		addr, _ = netip.ParseAddr(text)
	}
	return addr.Unmap().WithZone("")
}
