package ask

import (
	"bytes"
	"context"
	"time"

	"sayso/app/keyring"
)

// A link is looked up before a post's body comes, so it may be out of date by then, and every write checks it anew.
// The pages that a crowd sends to an open link can therefore share one lookup, as if they had all begun a moment earlier.

const sharedLookupAge = 100 * time.Millisecond

// SharedLink is LinkWithSignIn for a page that is being sent. What it returns may be shown only once Unshared, Reread or Submit has checked it.
func (s *Service) SharedLink(ctx context.Context, token, cookie string) (*Link, error) {
	now := s.core.Now()
	if last := s.lastOpenLink.Load(); last != nil && last.servesFor(token, now) {
		l := *last
		l.Now, l.cookie, l.shared = now, cookie, true
		return &l, nil
	}
	l, err := s.LinkWithSignIn(ctx, token, cookie)
	if err == nil && l.takesCrowd() {
		kept := *l
		kept.cookie = ""
		s.lastOpenLink.Store(&kept)
	}
	return l, err
}

// takesCrowd is false for a preview, whose answers meet no write.
func (l *Link) takesCrowd() bool {
	return l.Request.Open && !l.Request.Preview && l.Draft == nil && l.Refusal == nil
}

func (l *Link) servesFor(token string, now time.Time) bool {
	age := now.Sub(l.Now)
	return age >= 0 && age < sharedLookupAge && bytes.Equal(l.hash, keyring.Hash(token))
}

// Unshared returns a link that has had a lookup of its own. Its post goes on, and keeps the time of its arrival.
func (s *Service) Unshared(ctx context.Context, l *Link) (*Link, error) {
	if !l.shared {
		return l, nil
	}
	own, err := s.readStoredLink(ctx, l.bearer)
	if err != nil {
		return nil, err
	}
	own.post = l.post
	return own, nil
}
