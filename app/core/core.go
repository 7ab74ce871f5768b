// Package core is what every operation works with: the store, the secret, the clock and the settings.
package core

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/render/form"
	"sayso/render/locale"
	"sayso/store"
)

// Parts are what a Core is made from.
type Parts struct {
	DB      *store.DB
	Keyring *keyring.Keyring
	Locales *locale.Set
	Clock   clockwork.Clock
	Log     *slog.Logger
	Config  config.Config
	// AnotherServes reports whether another process takes answers. It may be nil if none can.
	AnotherServes func(context.Context) (bool, error)
}

// Core is shared by all operations on one data directory. No door holds it.
type Core struct {
	Parts
	Forms    *form.Cache
	waits    waits
	arrivals arrivals
}

// New returns a Core.
func New(p Parts) *Core {
	return &Core{Parts: p, Forms: form.NewCache(), waits: waits{byKey: map[int64]int{}, draining: make(chan struct{})}}
}

// Now is as exact as the store keeps it.
func (c *Core) Now() time.Time { return c.Clock.Now().UTC().Truncate(time.Millisecond) }

// Read is the store's, with its failures worded for a caller.
func (c *Core) Read(ctx context.Context, fn func(*store.Tx) error) error {
	return Translate(c.DB.Read(ctx, fn))
}

// Write is the store's, with its failures worded for a caller.
func (c *Core) Write(ctx context.Context, fn func(*store.Tx) error) error {
	return Translate(c.DB.Write(ctx, fn))
}

// WriteBatch is the store's, with its failures worded for a caller.
func (c *Core) WriteBatch(ctx context.Context, fn func(*store.Tx) error) error {
	return Translate(c.DB.WriteBatch(ctx, fn))
}

// Translate makes a fault of a storage failure that may pass.
func Translate(err error) error {
	if errors.Is(err, store.ErrUncertain) {
		return &fault.Error{
			Code: fault.Unavailable, RetryAfter: 5 * time.Second, Cause: err,
			Detail: "Sayso lost its database while saving this, and cannot tell whether it took effect. Check shortly, before you repeat it.",
		}
	}
	if errors.Is(err, store.ErrUnavailable) {
		return &fault.Error{
			Code: fault.Unavailable, RetryAfter: 5 * time.Second, Cause: err,
			Detail: "Sayso cannot use its storage just now, and has changed nothing. Try again shortly.",
		}
	}
	return err
}

// LinkURL returns the link of a recipient, or of a request with an open one, after so many reissues.
func (c *Core) LinkURL(site store.Site, id string, counter int) string {
	return site.BaseURL + "/r/" + c.Keyring.LinkToken(id, counter)
}

// LinkHash returns what that link is found by.
func (c *Core) LinkHash(id string, counter int) []byte {
	return keyring.Hash(c.Keyring.LinkToken(id, counter))
}
