package app_test

import (
	"testing"
	"time"

	"sayso/app/wire"
)

func (c oauthClient) refreshed(token string) wire.Tokens {
	c.t.Helper()
	return decode[wire.Tokens](c.refresh(token).is(200))
}

func TestProcessesThatShareARefreshTokenAllGetTheSameTokens(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	shared := c.signIn()
	s.oauthClient().refresh(shared.RefreshToken).refused(400, "invalid_grant")
	s.clock.Advance(time.Hour)

	replies := make([]reply, 5)
	together(len(replies), func(i int) reply {
		replies[i] = c.refresh(shared.RefreshToken)
		return replies[i]
	})
	next := decode[wire.Tokens](replies[0].is(200))
	equal(t, next.RefreshToken != shared.RefreshToken && next.AccessToken != shared.AccessToken, true)
	for _, r := range replies {
		equal(t, decode[wire.Tokens](r.is(200)), next)
	}

	s.stop()
	s.serve()
	s.clock.Advance(8 * time.Minute)
	next.ExpiresIn = 52 * 60
	equal(t, c.refreshed(shared.RefreshToken), next)
	equal(t, c.refreshed(next.RefreshToken), next) // so a slow process cannot store a token that a fast one has replaced
	s.ping(next.AccessToken).is(200)

	s.clock.Advance(52 * time.Minute)
	s.ping(next.AccessToken).is(401)
	s.ping(c.refreshed(next.RefreshToken).AccessToken).is(200)
}

func TestAStaleRefreshTokenIsRefusedAndSignsNobodyOut(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	first := c.signIn()
	second := c.refreshed(first.RefreshToken)
	s.clock.Advance(15*time.Minute - time.Second)
	c.refreshed(first.RefreshToken) // which does not prolong the grace
	s.clock.Advance(time.Second)
	contains(t, c.refresh(first.RefreshToken).refused(400, "invalid_grant"), "replaced more than 15 minutes ago")
	contains(t, s.log.String(), "a refresh token that had been replaced")
	c.revoke(first.RefreshToken).is(200)
	s.ping(second.AccessToken).is(200)

	third := c.refreshed(second.RefreshToken)
	c.refresh(first.RefreshToken).refused(400, "invalid_grant") // the new grace is not its own
	s.ping(second.AccessToken).is(200)                          // a call may be on its way
	s.ping(third.AccessToken).is(200)

	c.revoke(second.RefreshToken).is(200) // in its grace it is as good as the new one
	c.refresh(second.RefreshToken).refused(400, "invalid_grant")
	s.ping(third.AccessToken).is(401)
}

func TestRefreshingWithoutEndKeepsFewRows(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	tokens := c.signIn()
	for range 200 {
		s.clock.Advance(time.Minute)
		tokens = c.refreshed(tokens.RefreshToken)
	}
	equal(t, s.oauthRows(), "1 clients, 1 grants, 6 tokens") // an hour's access tokens, and the last two refresh tokens
}

func TestARefreshTokenThatWasAboutToExpireHasItsWholeGrace(t *testing.T) {
	s := start(t)
	c := s.oauthClient()
	first := c.signIn()
	s.clock.Advance(90*day - time.Minute)
	second := c.refreshed(first.RefreshToken)
	s.clock.Advance(14 * time.Minute)
	equal(t, c.refreshed(first.RefreshToken).RefreshToken, second.RefreshToken)
	s.clock.Advance(time.Minute)
	c.refresh(first.RefreshToken).refused(400, "invalid_grant")
}
