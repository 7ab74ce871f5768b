package doctor

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"sayso/app/config"
)

const mendSetting = "Correct the setting, and restart Sayso. config.example.yaml explains each."

func (p Patient) settings(c check) {
	s := p.Config
	switch {
	case len(p.Faults) > 0:
	case s.File != "":
		c.ok("read from %s", s.File)
	default:
		c.ok("there is no config file, so flags, the environment and defaults hold")
	}
	for _, fault := range p.Faults {
		c.fail(fault.Error(), mendSetting)
	}
	for _, warning := range s.Warnings {
		c.warn(warning, "Correct or remove the variable.")
	}
	if !s.Limits.Enabled {
		c.warn("rate limits and the bot check are off", "Remove limits.enabled, unless this is a load test.")
	}
	if strings.HasPrefix(s.BaseURL, "http:") && !config.IsLoopbackURL(s.BaseURL) {
		c.warn("base_url is plain http, so keys, links and answers cross the network in the clear", "Set up tls or a proxy with TLS, and begin base_url with https://.")
	}
	if strings.HasPrefix(s.BaseURL, "https:") && s.TLS.Scheme() == "http" && !p.mayTrustProxy() {
		c.warn("a proxy is in front but is not trusted, so everybody shares one rate limit",
			"Put the proxy's address in trusted_proxies. While listen is a loopback address, removing trusted_proxies does the same.")
	}
}

func (p Patient) mayTrustProxy() bool {
	listen := p.Config.Listen
	if p.Served {
		listen = cmp.Or(p.Site.Listen, listen) // serve may have had it as a flag
	}
	proxies := p.Config.Proxies(listen)
	if !config.IsLoopbackAddress(listen) {
		return len(proxies) > 0
	}
	return slices.ContainsFunc(proxies, func(trusted netip.Prefix) bool {
		return trusted.Addr().IsLoopback() || trusted.Contains(netip.IPv6Loopback()) || trusted.Contains(netip.MustParseAddr("127.0.0.1"))
	})
}
