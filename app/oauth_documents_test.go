package app_test

import (
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/wire"
)

// publisher is the host of clients' metadata documents, on loopback.
type publisher struct {
	*httptest.Server
	fetches atomic.Int32
	// answer, if set, takes the place of a good document.
	answer atomic.Pointer[http.HandlerFunc]
}

// startWithPublisher lists the publisher's host and lets the guard reach it, unless env says otherwise.
func startWithPublisher(t *testing.T, env ...string) (*site, *publisher) {
	p := &publisher{}
	p.Server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.fetches.Add(1)
		if answer := p.answer.Load(); answer != nil {
			(*answer)(w, r)
			return
		}
		w.Header().Set("Cache-Control", "public, max-age=600")
		//nolint:gosec // it is JSON, for the test's own server
		fmt.Fprintf(w, `{"client_id":%q,"client_name":"Desk Agent","redirect_uris":["http://127.0.0.1/callback","https://unlisted.example/cb"]}`, p.URL+r.URL.Path)
	}))
	t.Cleanup(p.Close)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	writeFile(t, roots, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.Certificate().Raw})))
	return start(t, append([]string{"SAYSO_TLS_CA_FILE=" + roots, "SAYSO_OAUTH_METADATA_HOSTS=127.0.0.1", "SAYSO_WEBHOOKS_ALLOW_CIDRS=127.0.0.1"}, env...)...), p
}

func (p *publisher) answers(status int, body string) {
	p.answer.Store(new(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", p.URL+"/elsewhere.json")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	})))
}

func (p *publisher) host() string { return strings.TrimPrefix(p.URL, "https://") }

func (s *site) clientAt(id string) oauthClient { return oauthClient{s, wire.Registration{ID: id}} }

func (c oauthClient) consentPage(changes ...string) reply {
	c.t.Helper()
	return c.visit(c.consentLink(changes...))
}

const unchecked = "nobody has checked it"

func TestAClientSignsInByItsMetadataDocument(t *testing.T) {
	s, p := startWithPublisher(t)
	contains(t, s.visit("/.well-known/oauth-authorization-server").body, `"client_id_metadata_document_supported":true`)
	c := s.clientAt(p.URL + "/client.json")
	page := c.consentPage().is(200).says("Connect Desk Agent to Sayso?", "Vouched for by "+p.host(), "a program on this device")
	lacks(t, page.body, unchecked)
	c.consentPage("redirect_uri", "http://127.0.0.1:4000/other").is(400)
	c.consentPage("redirect_uri", "https://unlisted.example/cb").is(400).says("oauth.redirect_hosts")
	c.refresh("sayso_refresh_a").refused(401, "invalid_client")
	equal(t, s.oauthRows(), "0 clients, 0 grants, 0 tokens") // a stranger has written nothing

	code := c.code()
	c.redeem(code, "client_secret", "any").refused(401, "invalid_client")
	tokens := decode[wire.Tokens](c.redeem(code).is(200))
	s.ping(tokens.AccessToken).is(200)
	equal(t, p.fetches.Load(), 1)

	p.Close() // tokens do not hang on the document's host
	s.stop()
	s.serve()
	s.post("/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens.RefreshToken}},
		"Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(url.QueryEscape(c.ID)+":"))).is(200)
}

func TestADocumentIsKeptForAsLongAsItSaysAndThroughAnOutage(t *testing.T) {
	s, p := startWithPublisher(t)
	c := s.clientAt(p.URL + "/client.json")
	equal(t, together(8, func(int) reply { return c.consentPage() })[200], 8)
	s.clock.Advance(599 * time.Second)
	c.consentPage().says("Desk Agent")
	equal(t, p.fetches.Load(), 1)

	s.clock.Advance(time.Second)
	p.answers(200, fmt.Sprintf(`{"client_id":%q,"client_name":"Renamed","redirect_uris":[%q]}`, c.ID, callback))
	c.consentPage().says("Renamed")

	p.answers(503, "")
	s.clock.Advance(6 * day)
	c.consentPage().says("Renamed", "Vouched for by")
	c.consentPage().says("Renamed")
	equal(t, p.fetches.Load(), 3)
	s.clock.Advance(day)
	c.consentPage().says(unchecked)

	p.answer.Store(nil)
	s.clock.Advance(5 * time.Minute)
	c.consentPage().says("Desk Agent")
	p.answers(410, "")
	s.clock.Advance(10 * time.Minute)
	c.consentPage().is(400)
	p.answers(503, "")
	c.consentPage().says(unchecked) // what was withdrawn does not come back
}

func TestAFaultyDocumentStopsTheSignInAndSaysWhy(t *testing.T) {
	s, p := startWithPublisher(t)
	c := s.clientAt(p.URL + "/client.json")
	good := fmt.Sprintf(`{"client_id":%q,"redirect_uris":[%q]}`, c.ID, callback)
	for i, answer := range []struct {
		status     int
		body, says string
	}{
		{404, good, "no document"}, {302, good, "redirects are not followed"}, {200, "<html>", "no JSON object"},
		{200, good + strings.Repeat(" ", 5<<10), "more than 5120 bytes"}, {200, strings.Replace(good, "client.json", "other.json", 1), "other than its own URL"},
	} {
		p.answers(answer.status, answer.body)
		refusal := c.consentPage().is(400).says("Nothing was connected", answer.says)
		equal(t, refusal.header.Get("Location"), "")
		equal(t, int(p.fetches.Load()), i+1)
	}
	s.clientAt(p.URL + "/a/../client.json").consentPage().is(400).says("dot segments")
	equal(t, p.fetches.Load(), 5)
	p.answers(200, good)
	c.consentPage().is(200).says("Vouched for by") // no error was kept
}

func TestAClientWhoseDocumentIsNotToBeHadSignsInUnvouched(t *testing.T) {
	for name, env := range map[string]string{
		"an unlisted host": "SAYSO_OAUTH_METADATA_HOSTS=localhost", "a private address": "SAYSO_WEBHOOKS_ALLOW_CIDRS=",
		"an unknown authority": "SAYSO_TLS_CA_FILE=", "no way out": "SAYSO_WEBHOOKS_PROXY_URL=" + deadEnd(t),
	} {
		t.Run(name, func(t *testing.T) {
			s, p := startWithPublisher(t, env)
			c := s.clientAt(p.URL + "/client.json")
			lacks(t, c.consentPage().is(200).says(unchecked).body, "Vouched")
			c.consentPage("redirect_uri", "https://unlisted.example/cb").is(400)
			s.ping(c.signIn().AccessToken).is(200)
			equal(t, must(s.Keys.Clients(t.Context(), operator, "bot"))(t)[0].VouchedBy, "")
			equal(t, p.fetches.Load(), 0)
		})
	}
}

// deadEnd returns a proxy that lets nothing out.
func deadEnd(t *testing.T) string {
	wall := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(wall.Close)
	return wall.URL
}

func TestAHostThatNeverAnswersHoldsUpOnePageOnly(t *testing.T) {
	t.Parallel() // the timeout goes by the real clock
	s, p := startWithPublisher(t)
	p.answer.Store(new(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })))
	s.ping(s.clientAt(p.URL + "/client.json").signIn().AccessToken).is(200)
	equal(t, p.fetches.Load(), 1)
}

func TestManyClientIDsMakeFewFetches(t *testing.T) {
	s, p := startWithPublisher(t)
	known := s.clientAt(p.URL + "/client.json")
	known.consentPage().is(200)
	for i := range 60 {
		s.clientAt(fmt.Sprintf("%s/%d.json", p.URL, i)).consentPage().is(200)
	}
	equal(t, p.fetches.Load(), 20)
	known.consentPage().says("Vouched for by")
	s.clock.Advance(time.Minute)
	s.clientAt(p.URL + "/next.json").consentPage().says("Vouched for by")
	s.clientAt(p.URL + "/another.json").consentPage().says(unchecked)
}

func TestWithoutMetadataHostsClientsAreToldToRegister(t *testing.T) {
	s := start(t, "SAYSO_OAUTH_METADATA_HOSTS=off")
	contains(t, s.visit("/.well-known/oauth-authorization-server").body, `"client_id_metadata_document_supported":false`)
}

func TestAProgramsOwnSchemeIsListedWhole(t *testing.T) {
	const own = "desk://agent/callback"
	s := start(t, "SAYSO_OAUTH_REDIRECT_HOSTS="+own)
	s.register(wire.ClientMetadata{RedirectURIs: []string{own + "/x", own + "?a", "desk://other/callback"}}).refused(400, "invalid_redirect_uri")
	c := s.oauthClient(own)
	page := c.consentPage("redirect_uri", own).is(200).says("desk://agent", "a program on this device")
	contains(t, page.header.Get("Content-Security-Policy"), "form-action 'self' https: http: desk:;")
	back := c.enter(s.key.Key, "redirect_uri", own)
	contains(t, back.header.Get("Location"), own+"?code=")
	c.redeem(back.sentBack().Get("code"), "redirect_uri", own).is(200)
}
