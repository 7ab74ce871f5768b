package app_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestAGrantActsAsItsKeyAndOnlyOverMCP(t *testing.T) {
	s := start(t)
	own, others := s.create(`{"title":"a"}`), s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"b"}`)
	c := s.oauthClient()
	result := c.enter(s.key.Key).sentBack()
	equal(t, result.Get("state"), "a b&c")
	equal(t, result.Get("iss"), s.url)
	issued := c.redeem(result.Get("code")).is(200)
	equal(t, issued.header.Get("Cache-Control"), "no-store")
	tokens := decode[wire.Tokens](issued)

	signedIn := s.as(wire.Key{Key: tokens.AccessToken})
	a := signedIn.agent()
	a.call("getStatus", `{"requestId":%q}`, own.RequestID).is(200)
	a.call("getStatus", `{"requestId":%q}`, others.RequestID).fails(fault.NotFound)
	contains(t, signedIn.api("GET", "/v1/requests", "").fails(fault.Unauthorized).Detail, "only for an MCP endpoint")
	s.ping(s.key.Key).is(200)

	// No secret does the job of another.
	s.ping(tokens.RefreshToken).is(401)
	s.ping(c.code()).is(401)
	c.refresh(tokens.AccessToken).refused(400, "invalid_grant")
	c.refresh(c.code()).refused(400, "invalid_grant")
	c.enter(tokens.AccessToken).is(422)
}

func TestACodeIsOnlyForWhoAskedForIt(t *testing.T) {
	s := start(t)
	c := s.oauthClient("https://claude.ai/callback")
	code := c.code()
	for _, change := range [][]string{
		{"code_verifier", strings.Repeat("a", 43)}, {"code_verifier", pkceChallenge}, {"code_verifier", ""},
		{"client_id", s.oauthClient().ID}, {"code", code + "a"}, {"code", ""},
		{"redirect_uri", "https://claude.ai/callback"}, {"redirect_uri", "http://127.0.0.1:4001/callback"},
	} {
		c.redeem(code, change...).refused(400, "invalid_grant")
	}
	c.redeem(code, "client_id", "").refused(401, "invalid_client")
	c.redeem(code, "resource", "https://other.example/mcp").refused(400, "invalid_target")
	c.redeem(code, "grant_type", "password").refused(400, "unsupported_grant_type")
	s.send("POST", "/token", `{"code":"a"}`, "Content-Type", "application/json").refused(400, "invalid_request")
	s.send("GET", "/token", "").refused(405, "invalid_request")

	// None of that cost the client its code, and it need not repeat what the code is bound to.
	c.redeem(code, "redirect_uri", "", "resource", "").is(200)
}

func TestACodeCannotBeUsedTwice(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	code := c.code()
	tokens := decode[wire.Tokens](c.redeem(code).is(200))
	c.redeem(code, "code_verifier", strings.Repeat("a", 43)).refused(400, "invalid_grant")
	s.ping(tokens.AccessToken).is(200) // who only saw the code cannot sign the user out

	c.redeem(code).refused(400, "invalid_grant")
	s.ping(tokens.AccessToken).is(401)
	c.refresh(tokens.RefreshToken).refused(400, "invalid_grant")

	code = c.code()
	equal(t, together(8, func(int) reply { return c.redeem(code) })[200], 1)
}

func TestAGrantEndsWithItsKey(t *testing.T) {
	for name, end := range map[string]func(*site){
		"revoked": func(s *site) { must(s.Keys.Revoke(s.t.Context(), operator, "bot"))(s.t) },
		"rotated": func(s *site) { must(s.Keys.Rotate(s.t.Context(), operator, "bot", false))(s.t) },
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			c := s.oauthClient()
			tokens, code := c.signIn(), c.code()
			others := oauthClient{s.as(s.newKey("other", wire.KeyInput{})), c.Registration}.signIn()
			s.ping(tokens.AccessToken).is(200)

			end(s)
			contains(t, s.ping(tokens.AccessToken).is(401).header.Get("WWW-Authenticate"), `error="invalid_token"`)
			c.refresh(tokens.RefreshToken).refused(400, "invalid_grant")
			c.redeem(code).refused(400, "invalid_grant")
			c.enter(s.key.Key).is(422)
			s.ping(others.AccessToken).is(200)
		})
	}
}

func TestARotatedKeySignsInAgain(t *testing.T) {
	s := start(t)
	s.key = must(s.Keys.Rotate(t.Context(), operator, "bot", false))(t)
	s.ping(s.oauthClient().signIn().AccessToken).is(200)
}

func TestRevokingEitherTokenEndsTheGrant(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	first, second := c.signIn(), c.signIn()
	s.oauthClient().revoke(first.AccessToken).refused(400, "invalid_grant")
	c.revoke("").refused(400, "invalid_request")
	c.revoke(s.key.Key).is(200)
	s.ping(s.key.Key).is(200)

	c.revoke(first.AccessToken).is(200)
	c.refresh(first.RefreshToken).refused(400, "invalid_grant")
	s.ping(second.AccessToken).is(200)
	c.revoke(second.RefreshToken).is(200)
	s.ping(second.AccessToken).is(401)
}

func TestATokenOutlivesARestartButNotAnotherBaseURL(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	tokens := c.signIn()
	s.stop()
	s.serve()
	s.ping(tokens.AccessToken).is(200)

	s.stop()
	s.configure("SAYSO_BASE_URL=https://copy.example")
	s.serve()
	s.ping(s.key.Key).is(200)
	s.ping(tokens.AccessToken).is(401)
	c.refresh(tokens.RefreshToken).refused(400, "invalid_grant")
}

func (s *site) oauthRows() string {
	s.t.Helper()
	db := s.anotherProcess()
	return fmt.Sprintf("%d clients, %d grants, %d tokens", countRows(s.t, db, "oauth_clients"), countRows(s.t, db, "oauth_grants"), countRows(s.t, db, "oauth_tokens"))
}

func TestWhatSigningInLeavesExpiresAndIsDeleted(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	tokens, code := c.signIn(), c.code()
	equal(t, s.oauthRows(), "1 clients, 2 grants, 4 tokens")
	s.clock.Advance(5 * time.Minute)
	c.redeem(code).refused(400, "invalid_grant")
	s.ping(tokens.AccessToken).is(200)
	s.clock.Advance(55 * time.Minute)
	s.ping(tokens.AccessToken).is(401)

	for range 5 { // in use, it lasts for more than a year
		s.clock.Advance(89 * day)
		tokens = decode[wire.Tokens](c.refresh(tokens.RefreshToken).is(200))
	}
	equal(t, s.oauthRows(), "1 clients, 1 grants, 3 tokens")
	s.clock.Advance(90 * day)
	c.refresh(tokens.RefreshToken).refused(400, "invalid_grant")
	s.clock.Advance(275 * day)
	c.refresh(tokens.RefreshToken).refused(401, "invalid_client")
	s.oauthClient()
	equal(t, s.oauthRows(), "1 clients, 0 grants, 0 tokens")
}

func TestAClientWithASecretMustShowItAndNoSecretIsKept(t *testing.T) {
	s := start(t)
	c := oauthClient{s, decode[wire.Registration](s.register(wire.ClientMetadata{RedirectURIs: []string{callback}, AuthMethod: "client_secret_post"}).is(201))}
	code := c.code()
	c.redeem(code).refused(401, "invalid_client")
	c.redeem(code, "client_secret", "wrong").refused(401, "invalid_client")
	tokens := decode[wire.Tokens](c.redeem(code, "client_secret", c.Secret).is(200))
	s.post("/token", url.Values{"grant_type": {"refresh_token"}, "refresh_token": {tokens.RefreshToken}},
		"Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(c.ID+":"+c.Secret))).is(200)

	s.stop()
	kept := s.log.String() + string(s.seize().Bytes)
	contains(t, kept, callback)
	for _, secret := range []string{s.key.Key, c.Secret, code, tokens.AccessToken, tokens.RefreshToken, pkceVerifier} {
		lacks(t, kept, secret)
	}
}
