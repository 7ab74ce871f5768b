package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sayso/app/ask"
	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// Service carries out the operations.
type Service struct {
	core   *core.Core
	ask    *ask.Service
	counts counts
	// shown has the ids of the requests whose link this process has brought to its user.
	shown sync.Map
}

// New returns a Service.
func New(c *core.Core) *Service { return &Service{core: c, ask: ask.New(c)} }

// owner returns the principal that a gate asks as. Its key is made at its first use.
func (s *Service) owner(ctx context.Context, g *Gate) (identity.Principal, error) {
	wanted := g.ownKey()
	var key store.Key
	find := func(tx *store.Tx) (err error) {
		key, err = tx.KeyByID(wanted.ID)
		return err
	}
	err := s.core.Read(ctx, find)
	if errors.Is(err, store.ErrNotFound) {
		err = s.core.Write(ctx, func(tx *store.Tx) error {
			if err := find(tx); !errors.Is(err, store.ErrNotFound) {
				return err
			}
			if other, err := tx.KeyByName(wanted.Name); err == nil && !other.Revoked() {
				return fmt.Errorf("the gate %s needs the name %q for its own key: rename the gate, or revoke that key", g.Name, other.Name)
			}
			key = wanted
			key.CreatedAt = s.core.Now()
			return tx.InsertKey(&key, nil)
		})
	}
	return identity.BuiltIn(key.Seq), err
}

// Caller returns the name of the principal's key, if that may call the gate.
func (s *Service) Caller(ctx context.Context, p identity.Principal, g *Gate) (name string, err error) {
	key, err := s.caller(ctx, p, g)
	return key.Name, err
}

func (s *Service) caller(ctx context.Context, p identity.Principal, g *Gate) (key store.Key, err error) {
	err = identity.Do(ctx, s.core, p, identity.GatesRead, func(act *identity.Act) error {
		key = act.Key
		return g.admit(key)
	})
	return key, err
}

// Linger returns when a caller that only listens has to go: it has hung up, its credential has ended, or the server stops.
func (s *Service) Linger(ctx context.Context, p identity.Principal, g *Gate, listening func()) error {
	key, err := s.caller(ctx, p, g)
	if err != nil {
		return err
	}
	done, err := s.core.BeginWait(key.Seq)
	if err != nil {
		return err
	}
	defer done()
	listening()
	return s.core.Watch(ctx, func() (time.Duration, error) {
		_, err := s.caller(ctx, p, g)
		return p.Within(time.Hour, s.core.Now()), err
	}, store.CredentialsTopic())
}
