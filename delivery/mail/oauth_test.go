package mail

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wneessen/go-mail/smtp"

	"sayso/delivery/mail/mailtest"
)

func TestATokenIsKeptUntilShortlyBeforeItsEnd(t *testing.T) {
	issuer := mailtest.StartIssuer(t)
	r := newRoute(t, mailtest.Options{TLS: "starttls", Issuer: issuer})
	var callers sync.WaitGroup
	for range 6 {
		callers.Go(func() { r.deliver(kim) })
	}
	callers.Wait()
	r.Close()
	r.time.Advance(54 * time.Minute)
	r.deliver(kim)
	equal(t, issuer.Issued(), 1)
	r.Close()
	r.time.Advance(2 * time.Minute)
	r.deliver(kim)
	equal(t, issuer.Issued(), 2)
}

func TestARefusedTokenIsReplaced(t *testing.T) {
	issuer := mailtest.StartIssuer(t)
	r := newRoute(t, mailtest.Options{TLS: "starttls", Issuer: issuer})
	r.deliver(kim)
	r.Close()
	issuer.Revoke()
	r.deliver(kim)
	equal(t, issuer.Issued(), 2)

	r = newRoute(t, mailtest.Options{TLS: "starttls", Issuer: issuer}, func(o *Options) { o.Username = "another" })
	for attempt := range 2 {
		outcome := r.try(kim)
		wantIn(t, outcome.Err, "535", "smtp.username", "smtp.oauth.scopes")
		equal(t, outcome.Pause, shortestPause)
		equal(t, issuer.Issued(), 3+attempt)
	}
}

func TestATokenEndpointsTroubleIsToldWithoutTheSecret(t *testing.T) {
	issuer := mailtest.StartIssuer(t)
	endpoint := func(answer http.HandlerFunc) func(*Options) {
		server := httptest.NewServer(answer)
		t.Cleanup(server.Close)
		return func(o *Options) { o.OAuth.TokenURL = server.URL + "?key=" + mailtest.ClientSecret }
	}
	echo := func(status int, format string) func(*Options) {
		return endpoint(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprintf(w, format, mailtest.ClientSecret)
		})
	}
	for want, change := range map[string]func(*Options){
		"401 invalid_client AADSTS7000215": func(o *Options) { o.OAuth.ClientSecret += "x" },
		"check smtp.oauth.scopes":          func(o *Options) { o.OAuth.Scopes = nil },
		"tls.ca_file":                      func(o *Options) { o.Roots = nil },
		"answered 400.":                    echo(http.StatusBadRequest, `{"error":%[1]q,"error_description":%[1]q}`),
		"holds no token":                   echo(http.StatusOK, `<p>%s</p>`),
		"cannot be reached":                endpoint(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"answered 307": endpoint(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, issuer.URL, http.StatusTemporaryRedirect)
		}),
	} {
		outcome := newRoute(t, mailtest.Options{TLS: "starttls", Issuer: issuer}, change).try(kim)
		wantIn(t, outcome.Err, want, "operator")
		equal(t, outcome.Final, false)
		equal(t, strings.Contains(fmt.Sprint(outcome.Err), "s3cret"), false)
	}

	arrived := make(chan struct{}, 2)
	r := newRoute(t, mailtest.Options{Issuer: issuer}, endpoint(func(http.ResponseWriter, *http.Request) {
		arrived <- struct{}{}
		<-t.Context().Done()
	}))
	wantIn(t, r.outwait(arrived, 15*time.Second), "token endpoint gave no answer within 15 seconds")
}

// farSocket claims to lead to another machine.
type farSocket struct{ net.Conn }

func (farSocket) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestATokenLeavesTheMachineOnlyOverTLS(t *testing.T) {
	issuer := mailtest.StartIssuer(t)
	loginFarAway := func(tls string) (smtp.Auth, error) {
		r := newRoute(t, mailtest.Options{TLS: tls, Issuer: issuer})
		r.deliver(kim)
		conn := r.pool.idle[0].connection
		conn.socket = farSocket{conn.socket}
		return r.tokenLogin(conn, "token")
	}
	_, err := loginFarAway("")
	wantIn(t, err, "without TLS")
	for _, tls := range []string{"starttls", "tls"} {
		_, err = loginFarAway(tls)
		equal(t, err, nil)
	}
}

func TestALoginOfTheWrongKindSaysWhichIsWanted(t *testing.T) {
	issuer := mailtest.StartIssuer(t)
	withPassword := newRoute(t, mailtest.Options{Issuer: issuer}, func(o *Options) { o.OAuth, o.Password = nil, "pw" })
	wantIn(t, withPassword.Check(t.Context()), "set smtp.oauth")
	plainOnly := mailtest.Start(t, mailtest.Options{Password: "pw"})
	withToken := newRoute(t, mailtest.Options{Issuer: issuer}, func(o *Options) { o.Port = plainOnly.Port })
	wantIn(t, withToken.Check(t.Context()), "does not offer XOAUTH2")
}
