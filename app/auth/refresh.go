package auth

import (
	"context"
	"errors"
	"time"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// refreshGrace is how long a refresh token still works once it has been replaced. A client's processes share one, and each
// refreshes by itself: most within a second, and some minutes later.
const refreshGrace = 15 * time.Minute

// refresh replaces a refresh token. During the grace the old and the new one both yield the very tokens that the first use did, and
// nothing is replaced again. So it does not matter which process stores its tokens last, and a grant has only a few rows.
func (o *OAuth) refresh(ctx context.Context, c claim) (out wire.Tokens, err error) {
	err = o.write(ctx, func(tx *store.Tx) error {
		token, err := o.claimed(tx, c)
		if err != nil {
			return err
		}
		if o.isStale(token) {
			o.Log.WarnContext(ctx, "a client sent a refresh token that had been replaced", "client", c.client.ID, "grant", token.ID)
			return fault.New(InvalidGrant, "This refresh token was replaced more than %d minutes ago. Use the one that replaced it, or sign in again.", int(refreshGrace.Minutes()))
		}
		if o.inGrace(token.Grant) {
			latest := c.secret
			if token.Spent {
				latest = o.successor(c.secret)
			}
			out = o.tokensWith(latest, accessLife-o.Clock.Since(token.RefreshedAt))
			return nil
		}
		now := o.Clock.Now()
		if err := errors.Join(tx.NoteRefresh(token.Seq, now), tx.KeepToken(keyring.Hash(c.secret), now.Add(refreshGrace))); err != nil {
			return err
		}
		out, err = o.spend(tx, token.Grant, c.secret)
		return err
	})
	return out, err
}

func (o *OAuth) inGrace(grant store.Grant) bool {
	return o.Clock.Now().Before(grant.RefreshedAt.Add(refreshGrace))
}

// isStale reports whether a refresh token was replaced longer ago than the grace. Only the last one that was replaced has a row.
func (o *OAuth) isStale(token store.Token) bool {
	return token.Kind == store.RefreshToken && token.Spent && !o.inGrace(token.Grant)
}
