package config

import (
	"net"
	"net/netip"
	"strings"
)

const proxiesPath = "trusted_proxies"

// Proxies returns whose X-Forwarded-For counts on a listener at an address. Only this machine
// reaches a loopback address, so whoever comes there from elsewhere has come through a proxy on it.
func (c Config) Proxies(listen string) []netip.Prefix {
	if c.TrustedProxies != nil || !IsLoopbackAddress(listen) {
		return c.TrustedProxies
	}
	return []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
}

// IsLoopbackAddress is IsLoopback for a host with a port.
func IsLoopbackAddress(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return IsLoopback(host)
}

// finishProxies tells an empty list of proxies, which trusts nobody, from none given.
func (l *loader) finishProxies(c *Config, env map[string]string) {
	_, inEnv := env[setting{path: proxiesPath}.variable()]
	if c.TrustedProxies == nil && (inEnv || l.values[proxiesPath].present) {
		c.TrustedProxies = []netip.Prefix{}
	}
}

// parseProxies also takes the file's spelling of an empty list.
func parseProxies(text string) ([]netip.Prefix, error) {
	if strings.ReplaceAll(text, " ", "") == "[]" {
		return nil, nil
	}
	return listOf(parseRange)(text)
}
