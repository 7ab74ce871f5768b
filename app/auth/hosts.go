package auth

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"sayso/app/fault"
)

// Site is the names that a server goes by.
type Site struct {
	BaseURL *url.URL
	Listen  string
}

// Check refuses a request from a page of another site, even one whose owner pointed its name at this server.
func (s Site) Check(r *http.Request) error {
	if !s.answersTo(hostname(r.Host)) {
		return fault.New(fault.Forbidden, "This server is %s, and the request is for another host. Use that URL; a proxy must pass on its Host.", s.BaseURL)
	}
	from := r.Header.Get("Origin")
	u, err := url.Parse(from)
	if from != "" && (err != nil || origin(u) != origin(s.BaseURL) && !strings.EqualFold(u.Host, r.Host)) {
		return fault.New(fault.Forbidden, "This server takes no MCP calls from pages of another site. Call it without an Origin header.")
	}
	return nil
}

// answersTo also takes what a proxy sends in place of the public name: an address,
// or a name without a dot, such as localhost or a container's. No stranger's DNS serves those.
func (s Site) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || !strings.Contains(host, ".") || host == s.BaseURL.Hostname() || host == hostname(s.Listen)
}

func hostname(hostPort string) string { return strings.ToLower((&url.URL{Host: hostPort}).Hostname()) }

// OwnOriginOnly returns the check that refuses a post from a page of another site.
func OwnOriginOnly(baseURL *url.URL) (*http.CrossOriginProtection, error) {
	origins := http.NewCrossOriginProtection()
	// Behind a proxy that rewrites Host, only this tells our own posts from others.
	return origins, origins.AddTrustedOrigin(baseURL.Scheme + "://" + baseURL.Host)
}
