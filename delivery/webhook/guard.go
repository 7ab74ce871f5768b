package webhook

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"syscall"

	"code.dny.dev/ssrf"
)

// refusal is the guard's error. It is not final, since the operator may change the setting.
type refusal string

func (r refusal) Error() string { return string(r) }

// guard keeps an agent's webhook URL from reaching into the operator's network.
type guard struct {
	allowed []netip.Prefix
	public  *ssrf.Guardian
}

func newGuard(allowed []netip.Prefix) guard { return guard{allowed, ssrf.New(ssrf.WithAnyPort())} }

// Check says why a webhook may not go to an address by a scheme, or returns nil.
func Check(allowed []netip.Prefix, scheme string, addr netip.Addr) error {
	return newGuard(allowed).check(scheme, addr)
}

func (g guard) check(scheme string, addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	network := "tcp6"
	if addr.Is4() {
		network = "tcp4"
	}
	switch {
	case slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return nil
	case g.public.Safe(network, netip.AddrPortFrom(addr, 443).String(), nil) != nil:
		return refusal(fmt.Sprintf("%s is not a public address; the operator can allow it in webhooks.allow_cidrs", addr))
	case scheme != "https":
		return refusal("plain http goes only to addresses in webhooks.allow_cidrs; use https")
	}
	return nil
}

// control checks the very address that is dialled, so that a name cannot resolve one way and then another.
func (g guard) control(scheme string) func(string, string, syscall.RawConn) error {
	return func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return g.check(scheme, target.Addr())
	}
}

// checkBehindProxy looks the name up here, since only the proxy is dialled.
// A name that only the proxy can resolve is left to the proxy's own rules.
func (g guard) checkBehindProxy(ctx context.Context, u *url.URL) error {
	addrs, err := net.DefaultResolver.LookupNetIP(ctx, "ip", u.Hostname())
	if err != nil && u.Scheme != "https" {
		return refusal("plain http goes only to addresses in webhooks.allow_cidrs, and this name has none; use https")
	}
	for _, addr := range addrs {
		if err := g.check(u.Scheme, addr); err != nil {
			return err
		}
	}
	return nil
}
