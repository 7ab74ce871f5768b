package mailtest

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// What an Issuer must be asked with.
const (
	ClientID     = "sayso-app"
	ClientSecret = "s3cret~of+the/app"
	Scope        = "https://mail.example/.default"
)

// Issuer is a token endpoint with the certificate in a Server's CAFile. Its tokens last an hour, and only the newest is valid.
type Issuer struct {
	URL string

	mu      sync.Mutex
	issued  int
	revoked bool
}

// StartIssuer returns an endpoint that runs until the test ends.
func StartIssuer(t testing.TB) *Issuer {
	i := &Issuer{}
	server := httptest.NewUnstartedServer(http.HandlerFunc(i.issue))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	i.URL = server.URL + "/token"
	return i
}

func (i *Issuer) issue(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	r.Body = http.MaxBytesReader(w, r.Body, 1<<16)
	switch {
	case r.PostFormValue("client_id") != ClientID || r.PostFormValue("client_secret") != ClientSecret:
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"error":"invalid_client","error_description":"AADSTS7000215: that is not the secret"}`)
	case r.PostFormValue("grant_type") != "client_credentials" || r.PostFormValue("scope") != Scope:
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":"invalid_scope"}`)
	default:
		i.mu.Lock()
		defer i.mu.Unlock()
		i.issued++
		i.revoked = false
		fmt.Fprintf(w, `{"token_type":"Bearer","expires_in":3600,"access_token":"token-%d"}`, i.issued)
	}
}

// Issued returns how many tokens it has given out.
func (i *Issuer) Issued() int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return i.issued
}

// Revoke ends the valid token early.
func (i *Issuer) Revoke() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.revoked = true
}

func (i *Issuer) valid() string {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.revoked {
		return "none"
	}
	return fmt.Sprint("token-", i.issued)
}
