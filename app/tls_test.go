package app_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/app/wire"
)

// pemFiles are a self-signed certificate and its key.
type pemFiles struct{ cert, key string }

func newPEMFiles(t testing.TB, host string, left time.Duration) pemFiles {
	dir := t.TempDir()
	files := pemFiles{filepath.Join(dir, "cert.pem"), filepath.Join(dir, "key.pem")}
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))(t)
	template := &x509.Certificate{DNSNames: []string{host}, NotBefore: time.Now().Add(left - 90*day), NotAfter: time.Now().Add(left)}
	if ip := net.ParseIP(host); ip != nil {
		template.DNSNames, template.IPAddresses = nil, []net.IP{ip}
	}
	writeFile(t, files.cert, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))(t)})))
	writeFile(t, files.key, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(key))(t)})))
	return files
}

func (f pemFiles) env() []string {
	return []string{"SAYSO_TLS_CERT_FILE=" + f.cert, "SAYSO_TLS_KEY_FILE=" + f.key}
}

func writeFile(t testing.TB, path, content string) {
	t.Helper()
	must(0, os.WriteFile(path, []byte(content), 0o600))(t)
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	return string(must(os.ReadFile(path))(t))
}

func (s *site) address() string { return strings.TrimPrefix(s.url, "http://") }

// trusting returns a transport that trusts these certificates alone.
func trusting(t testing.TB, certificates string) *http.Transport {
	roots := x509.NewCertPool()
	equal(t, roots.AppendCertsFromPEM([]byte(certificates)), true)
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}, ForceAttemptHTTP2: true, DisableKeepAlives: true}
}

func TestTLSFromFilesFollowsARenewal(t *testing.T) {
	files, renewed := newPEMFiles(t, "127.0.0.1", day), newPEMFiles(t, "127.0.0.1", 89*day)
	s := start(t, files.env()...)
	link := must(s.Ask.Create(t.Context(), identity.Local(), wire.CreateInput{Title: "a"}))(t).Links[0].URL
	opens := func(transport *http.Transport) bool {
		response, err := (&http.Client{Transport: transport}).Get(link)
		if err == nil {
			defer response.Body.Close()
			equal(t, response.Proto+" "+response.Status, "HTTP/2.0 200 OK")
		}
		return err == nil
	}
	before, after := trusting(t, readFile(t, files.cert)), trusting(t, readFile(t, renewed.cert))
	equal(t, opens(before), true)

	writeFile(t, files.cert, "\ufeff"+strings.ReplaceAll(readFile(t, renewed.cert), "\n", "\r\n"))
	equal(t, opens(before) && !opens(after), true)
	equal(t, strings.Count(s.log.String(), "keeping the last certificate"), 1)
	must(0, os.Rename(renewed.key, files.key))(t)
	equal(t, opens(after), true)

	s.eventually("the refused handshake", func() bool {
		return strings.Contains(s.log.String(), `level=DEBUG msg="http: TLS handshake error from …`)
	})
}

func TestWhatCannotBeServedStopsTheStart(t *testing.T) {
	files, other := newPEMFiles(t, "127.0.0.1", day), newPEMFiles(t, "127.0.0.1", day)
	acme := []string{"SAYSO_TLS_ACME_EMAIL=ops@acme.example", "SAYSO_TLS_ACME_DIRECTORY=https://127.0.0.1:0/"}
	for want, env := range map[string][]string{
		"tls.key_file: open":     pemFiles{files.cert, files.key + ".gone"}.env(),
		"does not match":         pemFiles{files.cert, other.key}.env(),
		"begin it with https://": append(files.env(), "SAYSO_BASE_URL=http://localhost"),
		"must have the name":     append(acme, "SAYSO_BASE_URL=https://127.0.0.1"),
		"set base_url":           {"SAYSO_LISTEN=:0"},
	} {
		contains(t, shellIn(t, t.TempDir(), append([]string{"SAYSO_LISTEN=127.0.0.1:0"}, env...)...).complains("serve"), want)
	}
}

func TestAnAuthoritysRefusalIsLoggedAtTheStart(t *testing.T) {
	authority := httptest.NewServer(http.NotFoundHandler())
	defer authority.Close()
	s := start(t, "SAYSO_TLS_ACME_EMAIL=ops@acme.example", "SAYSO_TLS_ACME_DIRECTORY="+authority.URL, "SAYSO_BASE_URL=https://ask.acme.example")
	s.eventually("the refusal", func() bool { return strings.Contains(s.log.String(), "cannot get a certificate") })
	contains(t, s.log.String(), "404")
}

func TestHealthcheckFindsItsServer(t *testing.T) {
	secure := newPEMFiles(t, "elsewhere.example", day).env()
	for name, c := range map[string]struct{ shared, serveOnly []string }{
		"plain":                       {},
		"TLS":                         {shared: secure},
		"a sub-path behind a proxy":   {shared: []string{"SAYSO_BASE_URL=https://acme.example/ask"}},
		"a wildcard, TLS, a sub-path": {shared: append(secure, "SAYSO_LISTEN=:0", "SAYSO_BASE_URL=https://acme.example/ask")},
		"base_url as serve's flag":    {[]string{"SAYSO_LISTEN=0.0.0.0:0"}, []string{"SAYSO_BASE_URL=https://acme.example/ask"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, append(c.shared, c.serveOnly...)...)
			if s.config.SharesDatabase() { // which records no node's address
				c.shared = append(slices.Clone(c.shared), "SAYSO_LISTEN="+s.address())
			}
			equal(t, s.shell(c.shared...).prints("healthcheck"), "ok\n")
			s.stop()
			contains(t, s.shell(c.shared...).complains("healthcheck"), "not healthy at "+s.address())
		})
	}
}

func TestHealthcheckNeedsNoDataAndTakesOnlySaysosWord(t *testing.T) {
	s, sh := start(t), shellIn(t, filepath.Join(t.TempDir(), "none"))
	sh.prints("healthcheck", "--listen", s.address())
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer other.Close()
	contains(t, sh.complains("healthcheck", "--listen", other.Listener.Addr().String()), "not as Sayso")
	must(0, s.Close())(t)
	contains(t, sh.complains("healthcheck", "--listen", s.address()), "/healthz answered 50")
}
