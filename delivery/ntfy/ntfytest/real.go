package ntfytest

import (
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/crypto/bcrypt"
)

// ReaderToken may read everyone's topic, as their phones would.
const ReaderToken = "tk_readerreaderreaderreaderreade"

const patience = 30 * time.Second

// Real is the program itself, with TLS and the default access deny-all.
type Real struct {
	URL    string
	Topics Topics
	// CAFile and Roots hold its certificate, which is the one that mailtest has.
	CAFile string
	Roots  *x509.CertPool
	client *http.Client
}

// StartReal runs the program that SAYSO_NTFY names until the test ends, or skips the test.
func StartReal(t testing.TB, addresses ...string) *Real {
	t.Helper()
	program := os.Getenv("SAYSO_NTFY")
	if program == "" {
		t.Skip("SAYSO_NTFY does not name an ntfy program")
	}
	dir, address := t.TempDir(), freeAddress(t)
	s := &Real{URL: "https://" + address, Topics: newTopics(addresses), CAFile: filepath.Join(dir, "cert.pem")}
	s.writeCertificate(t, dir)
	hash, err := bcrypt.GenerateFromPassword([]byte("unused"), bcrypt.DefaultCost)
	must(t, err)
	// The empty listen-http turns off port 80. With no upstream-base-url, nothing leaves this machine.
	settings := fmt.Sprintf(`
listen-http: ""
listen-https: %q
cert-file: cert.pem
key-file: key.pem
auth-file: users.db
auth-default-access: deny-all
auth-users: ["sayso:%[2]s:user", "phone:%[2]s:user"]
auth-access: ["sayso:sayso-*:write-only", "phone:sayso-*:read-only"]
auth-tokens: ["sayso:%s", "phone:%s"]
log-level: warn
`, address, hash, Token, ReaderToken)
	must(t, os.WriteFile(filepath.Join(dir, "server.yml"), []byte(settings), 0o600))

	server := exec.CommandContext(t.Context(), program, "serve", "--config", "server.yml") //nolint:gosec // whoever runs the tests names it
	server.Dir, server.Env, server.Stderr = dir, []string{"HOME=" + dir}, t.Output()
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	s.await(t)
	return s
}

// Env returns the settings that make Sayso use the server.
func (s *Real) Env() []string { return append(s.Topics.env(s.URL), "SAYSO_TLS_CA_FILE="+s.CAFile) }

// Subscribe returns a function that waits for the next event on a person's topic: a message, or a message_delete.
func (s *Real) Subscribe(t testing.TB, address string) (next func() Notification) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/"+s.Topics[address]+"/json", nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+ReaderToken)
	response, err := s.client.Do(request)
	must(t, err)
	t.Cleanup(func() { _ = response.Body.Close() })
	events := json.NewDecoder(response.Body)
	next = func() Notification {
		t.Helper()
		defer time.AfterFunc(patience, func() { _ = response.Body.Close() }).Stop()
		for {
			var n Notification
			must(t, events.Decode(&n))
			if n.Event != "keepalive" {
				return n
			}
		}
	}
	if first := next(); first.Event != "open" {
		t.Fatalf("ntfy answered %s, %+v", response.Status, first)
	}
	return next
}

func (s *Real) writeCertificate(t testing.TB, dir string) {
	t.Helper()
	lender := httptest.NewTLSServer(nil) // for its certificate, which is good for 127.0.0.1
	lender.Close()
	s.client, s.Roots = lender.Client(), x509.NewCertPool()
	s.Roots.AddCert(lender.Certificate())
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	must(t, errors.Join(err,
		os.WriteFile(s.CAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}), 0o600),
		os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
	))
}

func (s *Real) await(t testing.TB) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		response, err := s.client.Get(s.URL + "/v1/health")
		if err == nil {
			must(t, response.Body.Close())
			return
		}
		if time.Since(began) > patience {
			t.Fatalf("ntfy did not start: %v", err)
		}
	}
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
