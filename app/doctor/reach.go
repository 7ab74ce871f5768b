package doctor

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"sayso/app/config"
	"sayso/app/health"
)

// reach asks the listener who it is, and then sees whether base_url leads to the same process.
func (p Patient) reach(ctx context.Context, server, base, certificate check) {
	if !p.Served {
		server.fail("nothing serves "+p.Config.DataDir, "Start it, with sayso serve or systemctl start sayso, and run this again.")
		return
	}
	s := p.Config
	s.Listen, s.BaseURL = cmp.Or(p.Site.Listen, s.Listen), cmp.Or(p.Site.BaseURL, s.BaseURL)
	own, err := health.Local(ctx, s)
	if err != nil {
		mend := "See its log. Run this on its machine or in its container, with the same tls settings."
		if s.TLS.ACMEEmail != "" {
			mend = "It may have no certificate yet: see its log. Port 443 of " + s.Host() + " must lead straight to it."
		}
		server.fail(fmt.Sprintf("not healthy at %s: %v", s.Listen, err), mend)
		return
	}
	server.ok("healthy at %s", s.Listen)

	public, err := health.Public(ctx, s.BaseURL)
	switch {
	case p.Config.BaseURL != s.BaseURL:
		base.fail(fmt.Sprintf("it is set to %s, but the running Sayso makes links with %s", p.Config.BaseURL, s.BaseURL), "Restart Sayso, with the same settings as this command.")
	case err != nil:
		base.fail(fmt.Sprintf("%s does not reach Sayso: %v", s.BaseURL, err), mendRoute(s, err))
	case public.Instance != own.Instance:
		base.fail(s.BaseURL+" reaches another Sayso, which does not know this one's links", "Point the name or the proxy at "+s.Listen+" on this machine, or correct base_url.")
	case config.IsLoopbackURL(s.BaseURL):
		base.ok("%s reaches this instance, from this machine only", s.BaseURL)
	default:
		base.ok("%s reaches this instance", s.BaseURL)
	}

	if public.Chain == nil {
		public.Chain = own.Chain
	}
	p.shownCertificate(certificate, s, public.Chain)
}

func (p Patient) shownCertificate(c check, s config.Config, chain []*x509.Certificate) {
	switch {
	case chain != nil:
		p.certificate(c, s.Host(), chain)
	case strings.HasPrefix(s.BaseURL, "http:"):
		c.skip("base_url is plain http")
	default:
		c.skip("base_url showed none")
	}
}

func mendRoute(s config.Config, err error) string {
	if _, ok := errors.AsType[*net.DNSError](err); ok {
		return "Give " + s.Host() + " a DNS record that points here, or correct base_url."
	}
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return "Start the proxy or open the port, so that base_url leads to " + s.Listen + "; or correct base_url."
	}
	base, _ := url.Parse(s.BaseURL) // it was parsed to be asked
	return fmt.Sprintf("Have the proxy pass all below %s/ to %s://%s with the path unchanged, or correct base_url.", base.Path, s.TLS.Scheme(), s.Listen)
}

// certificate judges a chain as a browser would.
func (p Patient) certificate(c check, host string, chain []*x509.Certificate) {
	leaf, options := chain[0], x509.VerifyOptions{DNSName: host, Roots: p.Roots, Intermediates: x509.NewCertPool(), CurrentTime: p.Now}
	for _, issuer := range chain[1:] {
		options.Intermediates.AddCert(issuer)
	}
	renew := "Renew it at the proxy."
	if p.Config.TLS.CertFile != "" {
		renew = "Put a renewed one in " + p.Config.TLS.CertFile + ". It is used at once."
	} else if p.Config.TLS.ACMEEmail != "" {
		renew = "Renewing fails: see that port 443 of " + host + " leads straight to Sayso, and restart it."
	}
	// What renews by itself does so with a third of its life left, however short that is.
	soon := min(14*24*time.Hour, leaf.NotAfter.Sub(leaf.NotBefore)/6)
	until := leaf.NotAfter.UTC().Format("2006-01-02 15:04 MST")
	switch _, err := leaf.Verify(options); {
	case p.Now.After(leaf.NotAfter):
		c.fail("it expired on "+until, renew)
	case leaf.VerifyHostname(host) != nil:
		c.fail(leaf.VerifyHostname(host).Error(), "Get one for "+host+", or correct base_url.")
	case err != nil:
		c.fail(err.Error(), "Serve it with its whole chain (fullchain.pem). If the authority is your own, name its root in tls.ca_file.")
	case leaf.NotAfter.Sub(p.Now) < soon:
		c.warn("it expires on "+until, renew)
	default:
		c.ok("good for %s until %s", host, until)
	}
}
