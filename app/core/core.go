// Package core is what every operation works with: the store, the secret, the clock and the settings.
package core

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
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
	// Node is this process's name among those that share a database.
	Node string
	// AnotherServes reports whether another process takes answers. It may be nil if none can.
	AnotherServes func(context.Context) (bool, error)
}

// Core is shared by all operations on one data directory. No door holds it.
type Core struct {
	Parts
	Forms *form.Cache
	// Moment is how long, by the real clock, another process is given to write what only it knows of.
	Moment   time.Duration
	waits    waits
	arrivals arrivals
}

// New returns a Core.
func New(p Parts) *Core {
	return &Core{Parts: p, Forms: form.NewCache(), Moment: 2 * time.Second, waits: waits{byKey: map[int64]int{}, draining: make(chan struct{})}}
}

// Now is as exact as the store keeps it.
func (c *Core) Now() time.Time { return c.Clock.Now().UTC().Truncate(time.Millisecond) }

// HasOtherNodes reports whether a process other than this one has joined the database.
func (c *Core) HasOtherNodes(tx *store.Tx) (bool, error) {
	nodes, err := tx.Nodes()
	return slices.ContainsFunc(nodes, func(n store.Node) bool { return n.Name != c.Node }), err
}

// LinkURL returns the link of a recipient, or of a request with an open one, after so many reissues.
func (c *Core) LinkURL(site store.Site, id string, counter int) string {
	return site.BaseURL + "/r/" + c.Keyring.LinkToken(id, counter)
}

// LinkHash returns what that link is found by.
func (c *Core) LinkHash(id string, counter int) []byte {
	return keyring.Hash(c.Keyring.LinkToken(id, counter))
}
