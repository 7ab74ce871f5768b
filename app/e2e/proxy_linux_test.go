package e2e

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/security"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"sayso/app/wire"
)

var proxies = flag.Bool("proxies", false, "run Sayso behind nginx and Caddy, which must be on PATH")

// front is a real proxy on loopback, whose files are in dir.
type front struct {
	t                      *testing.T
	dir, address, upstream string
}

// configuration returns a file of assets/deploy as its comment has it for a path, with the test's addresses in place.
func (f front) configuration(name, wholeHost string, replacements ...string) string {
	text := string(must(os.ReadFile(filepath.Join(projectRoot, "assets/deploy", name))))
	text = regexp.MustCompile(`# (.*)\n\s*`+regexp.QuoteMeta(wholeHost)).ReplaceAllString(text, "$1")
	return strings.NewReplacer(append(replacements, "127.0.0.1:7297", f.upstream)...).Replace(text)
}

func (f front) start(program, configuration string, args ...string) *process {
	must(0, os.WriteFile(filepath.Join(f.dir, "config"), []byte(configuration), 0o600)) //nolint:gosec // the test's own folder
	return (&installation{t: f.t, binary: program, env: []string{"HOME=" + f.dir}}).start(append(args, filepath.Join(f.dir, "config"))...)
}

func (f front) nginx() *process {
	site := f.configuration("nginx.conf", "location / {", "listen 443", "listen "+f.address,
		"/etc/letsencrypt/live/ask.example.org", f.dir, "/var/log/nginx/error.log", "stderr")
	return f.startNginx("nginx", site)
}

func (f front) startNginx(program, site string) *process {
	var folders strings.Builder
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		fmt.Fprintf(&folders, "%s_temp_path %s/%[1]s;", use, f.dir)
	}
	// Debian's own nginx.conf logs every request, and compresses.
	return f.start(program, fmt.Sprintf("daemon off; master_process off; pid %s/pid; error_log stderr; events {} http { access_log /dev/stdout; gzip on; %s\n%s}", f.dir, &folders, site),
		"-e", "stderr", "-c")
}

func (f front) caddy() *process {
	return f.start("caddy", f.configuration("Caddyfile", "@sayso path *",
		"\n{\n", "\n{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n",
		"\nask.example.org {", fmt.Sprintf("\nhttps://%s {\ntls %s/fullchain.pem %[2]s/privkey.pem", f.address, f.dir)),
		"run", "--adapter", "caddyfile", "--config")
}

// newFront has a certificate for 127.0.0.1, which all of Go's clients trust until the test ends.
func newFront(t *testing.T) front {
	lender := httptest.NewTLSServer(nil)
	lender.Close() // its port is free now
	f := front{t: t, dir: t.TempDir(), address: lender.Listener.Addr().String()}
	for name, block := range map[string]*pem.Block{
		"fullchain.pem": {Type: "CERTIFICATE", Bytes: lender.Certificate().Raw},
		"privkey.pem":   {Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey))},
	} {
		must(0, os.WriteFile(filepath.Join(f.dir, name), pem.EncodeToMemory(block), 0o600))
	}
	plain := http.DefaultTransport
	http.DefaultTransport = lender.Client().Transport
	t.Cleanup(func() { http.DefaultTransport = plain })
	return f
}

// openTrusting is open for a link with the test's certificate.
func openTrusting(t *testing.T, link string) *tab {
	p := open(t, "about:blank")
	command(p, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	p.visit(link)
	return p
}

func TestBehindAProxy(t *testing.T) {
	if !*proxies {
		t.Skip("it needs nginx and Caddy, and two minutes: run it with -proxies")
	}
	for name, start := range map[string]func(front) *process{"nginx": front.nginx, "Caddy": front.caddy} {
		t.Run(name, func(t *testing.T) {
			f := newFront(t)
			// The default trusts all of loopback, where this test has its clients too.
			in := install(t, "SAYSO_BASE_URL=https://"+f.address+"/ask", "SAYSO_TRUSTED_PROXIES=127.0.0.1")
			s := in.serve("team")
			f.upstream = s.Listen
			proxy := start(f)
			eventually(t, func() error {
				_, err := s.try(http.MethodGet, "/healthz", "")
				return err
			})
			waited := make(chan error, 2)
			for _, a := range []agent{restAgent(s), httpAgent(t, s)} {
				id := s.create(`{"title":"Nobody answers"}`).ID
				go func() { waited <- wantFullWait(a, id) }()
			}
			r := wantFormAndUpload(t, s)
			wantOAuth(t, s)
			wantDashboard(t, in, s)
			wantClientsToldApart(t, s)
			for range 2 {
				if err := <-waited; err != nil {
					t.Error(err)
				}
			}

			s.stop(syscall.SIGTERM)
			if _, err := s.try(http.MethodGet, strings.TrimPrefix(r.Link, s.URL), ""); err == nil {
				t.Error("the link answers without Sayso")
			}
			proxy.stop(syscall.SIGTERM)
			if log := proxy.Stdout.String() + proxy.Stderr.String(); strings.Contains(log, "/r/") || strings.Contains(log, "/sign-in/") {
				t.Errorf("the proxy's log holds a link:\n%s", log)
			}
		})
	}
}

func wantFullWait(a agent, id string) error {
	began := time.Now()
	status, err := a.await(id)
	if took := time.Since(began); err != nil || took < 50*time.Second || !bytes.Contains(status, []byte(`"status":"pending"`)) {
		return fmt.Errorf("a wait ended after %s with %s: %w", took, status, err)
	}
	return nil
}

func wantFormAndUpload(t *testing.T, s *server) request {
	r := s.ask(claim)
	scan := strings.Repeat("0123456789", 1_000_000)
	tooLarge, body := fileForm([]byte(scan + "x"))
	s.exchange(http.MethodPost, strings.TrimPrefix(r.Link, s.URL)+"/files", tooLarge, body).want(t, http.StatusRequestEntityTooLarge, "10 MB")
	p := openTrusting(t, r.Link)
	p.fill("Reason", "Travel")
	p.attach("Receipt", "scan.txt", []byte(scan))
	p.send()
	if got := s.call(http.MethodGet, strings.TrimPrefix(r.response().Files[0].URL, s.URL), ""); string(got) != scan {
		t.Errorf("the file came back with %d bytes", len(got))
	}
	return r
}

func wantOAuth(t *testing.T, s *server) {
	for _, path := range []string{"/.well-known/oauth-authorization-server/ask", "/.well-known/oauth-protected-resource/ask/mcp"} {
		(&server{process: s.process, URL: strings.TrimSuffix(s.URL, "/ask")}).exchange(http.MethodGet, path, "", "").want(t, http.StatusOK, s.URL)
	}
	returned := make(chan url.Values, 1)
	client := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/callback" {
			returned <- r.URL.Query()
		}
	}))
	defer client.Close()
	handler := must(auth.NewAuthorizationCodeHandler(&auth.AuthorizationCodeHandlerConfig{
		DynamicClientRegistrationConfig: &auth.DynamicClientRegistrationConfig{Metadata: &oauthex.ClientRegistrationMetadata{
			ClientName: "e2e", RedirectURIs: []string{client.URL + "/callback"},
		}},
		AuthorizationCodeFetcher: func(_ context.Context, args *auth.AuthorizationArgs) (*auth.AuthorizationResult, error) {
			p := openTrusting(t, args.URL)
			p.fill("API key", s.Key)
			p.mu.Lock()
			p.origins = append(p.origins, "") // it is about to leave for the client's
			p.mu.Unlock()
			p.tap("Connect")
			eventually(t, func() error { return wantCount(len(returned), 1) })
			query := <-returned
			return &auth.AuthorizationResult{Code: query.Get("code"), State: query.Get("state"), Iss: query.Get("iss")}, nil
		},
	}))
	wantMainJob(t, mcpAgent(t, &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp", OAuthHandler: handler}))
}

func wantDashboard(t *testing.T, in *installation, s *server) {
	r := s.create(`{"title":"Lunch on Friday?"}`)
	p := openTrusting(t, strings.TrimSpace(string(in.run("admin", "link"))))
	p.tap("Sign in")
	p.see("Overview")
	p.visit(s.URL + "/admin/requests/" + r.ID + "/close")
	p.see("Lunch on Friday?")
	p.tap("Close the request")
	eventually(t, func() error {
		if status := r.status().Status; status != wire.StatusClosed {
			return fmt.Errorf("the request is %s", status)
		}
		return nil
	})
	p.settle()
}

// wantClientsToldApart uses up one address's failures, whatever it claims to be, and looks that another still has its own.
func wantClientsToldApart(t *testing.T, s *server) {
	guess := func(from byte, claimed int) int {
		plain, _ := http.DefaultTransport.(*http.Transport)
		dialer := &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, from)}}
		r := must(http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/r/unknown", nil))
		r.Header.Set("X-Forwarded-For", fmt.Sprint("192.0.2.", claimed))
		reply := must((&http.Transport{TLSClientConfig: plain.TLSClientConfig, DialContext: dialer.DialContext, DisableKeepAlives: true}).RoundTrip(r)) //nolint:bodyclose // it does not see through must
		defer reply.Body.Close()
		return reply.StatusCode
	}
	for tries := 0; guess(2, tries) != http.StatusTooManyRequests; tries++ {
		if tries == 100 {
			t.Fatal("a client got past the limit by naming other addresses")
		}
	}
	if status := guess(3, 0); status != http.StatusNotFound {
		t.Errorf("another client got %d", status)
	}
}
