// Package keys makes, changes and ends API keys, and holds their open requests to a new policy.
package keys

import (
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// Service carries out the operations.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }

// Create makes an API key. Its secret is in the result, and nowhere else.
func (s *Service) Create(ctx context.Context, p identity.Principal, name string, in wire.KeyInput) (wire.Key, error) {
	var v review.Review
	key := store.Key{ID: keyring.NewID("key"), Name: v.Line("NAME", name, review.MaxName), CreatedAt: s.core.Now()}
	if key.Name == "" {
		v.Faults.Add("NAME", "Give the key a name. People see it as who asks.")
	}
	if err := s.configure(&v, &key, in); err != nil {
		return wire.Key{}, err
	}
	secret := keyring.NewID("sayso")
	err := identity.Do(ctx, s.core, p, identity.KeysCreate, func(act *identity.Act) error {
		if other, err := act.Tx.KeyByName(key.Name); err == nil && !other.Revoked() {
			return fault.New(fault.Conflict, "There is already a key named %q. Choose another name.", other.Name)
		} else if store.IgnoreMissing(err) != nil {
			return err
		}
		if err := bind(act.Tx, &key); err != nil {
			return err
		}
		act.Done(key.Name)
		return act.Tx.InsertKey(&key, keyring.Hash(secret))
	})
	if err != nil {
		return wire.Key{}, err
	}
	return s.withSecrets(key, secret), nil
}

// Update changes a key's settings. A tighter policy holds for its open requests too, and the result lists those that it closed.
func (s *Service) Update(ctx context.Context, p identity.Principal, nameOrID string, in wire.KeyInput) (wire.Key, error) {
	var key store.Key
	var actor string
	err := identity.Do(ctx, s.core, p, identity.KeysUpdate, func(act *identity.Act) error {
		before, err := findInForce(act.Tx, nameOrID)
		if err != nil {
			return err
		}
		key, actor = before, act.Actor()
		if err := s.configure(&review.Review{}, &key, in); err != nil || key == before {
			return err
		}
		if err := bind(act.Tx, &key); err != nil {
			return err
		}
		notePolicyChange(&key, before, act.Now)
		act.Done(key.Name)
		return act.Tx.UpdateKey(&key)
	})
	if err != nil {
		return wire.Key{}, err
	}
	out := describe(key)
	out.Closed, err = s.enforce(ctx, key, actor)
	return out, err
}

// notePolicyChange marks a key whose open requests are to be held to its new policy.
func notePolicyChange(key *store.Key, before store.Key, now time.Time) {
	if !lifecycle.AllowList(*key).Covers(lifecycle.AllowList(before)) {
		key.AllowEdition++
	}
	if key.Policy != before.Policy {
		key.UnenforcedSince = now
	}
}

// Revoke ends a key and closes its open requests. It returns those.
func (s *Service) Revoke(ctx context.Context, p identity.Principal, nameOrID string) ([]wire.Closure, error) {
	var key store.Key
	var actor string
	var atGates []wire.Closure
	err := identity.Do(ctx, s.core, p, identity.KeysRevoke, func(act *identity.Act) (err error) {
		actor = act.Actor()
		key, err = Find(act.Tx, nameOrID)
		switch {
		case err != nil || key.Revoked():
			return err
		case key.BuiltIn:
			return fault.New(fault.Conflict, "The key %q is built in, has no secret and cannot be revoked.", key.Name)
		}
		key.RevokedAt, key.UnenforcedSince = act.Now, act.Now
		act.Done(key.Name)
		if err := act.Tx.UpdateKey(&key); err != nil {
			return err
		}
		atGates, err = s.closeGateCalls(act, key)
		return err
	})
	if err != nil {
		return nil, err
	}
	closed, err := s.enforce(ctx, key, actor)
	return append(closed, atGates...), err
}

// closeGateCalls spares people the questions about a revoked key's calls, which could no longer run. Each gate bounds their number.
func (s *Service) closeGateCalls(act *identity.Act, key store.Key) (closed []wire.Closure, err error) {
	calls, err := act.Tx.OpenGateCalls(key.Seq)
	if err != nil {
		return nil, err
	}
	for _, call := range calls {
		r, err := lifecycle.LoadBySeq(s.core, act.Tx, call.RequestSeq)
		if err != nil {
			return nil, err
		}
		wasOpen, err := r.Close(act.Actor())
		if err != nil {
			return nil, err
		}
		if wasOpen {
			closed = append(closed, wire.Closure{RequestID: r.ID, Cause: "the key whose call it is about was revoked"})
		}
	}
	return closed, nil
}

// List returns the keys, revoked ones too.
func (s *Service) List(ctx context.Context, p identity.Principal) (out []wire.Key, err error) {
	err = identity.Do(ctx, s.core, p, identity.Inspect, func(act *identity.Act) error {
		keys, err := act.Tx.Keys()
		for _, key := range keys {
			out = append(out, describe(key))
		}
		return err
	})
	return out, err
}

// Find returns the key that an admin names.
func Find(tx *store.Tx, nameOrID string) (store.Key, error) {
	key, err := tx.KeyByName(nameOrID)
	if errors.Is(err, store.ErrNotFound) {
		return key, fault.New(fault.NotFound, "There is no key with the name or id %q. See sayso keys list.", nameOrID)
	}
	return key, err
}

func findInForce(tx *store.Tx, nameOrID string) (store.Key, error) {
	key, err := Find(tx, nameOrID)
	if err == nil && key.Revoked() {
		return key, fault.New(fault.Conflict, "The key %q has been revoked. Create a new one.", key.Name)
	}
	return key, err
}

func describe(k store.Key) wire.Key {
	return wire.Key{
		ID: k.ID, Name: k.Name, BuiltIn: k.BuiltIn, Owner: k.Owner, WebhookURL: k.WebhookURL, CreatedAt: k.CreatedAt, RevokedAt: k.RevokedAt,
		AllowRecipients: wire.AllowList(k.AllowRecipients).Entries(), RequireVerify: k.RequireVerify, MinApprovals: k.MinApprovals,
		RequireSSO: k.RequireSSO, NoOpenLinks: k.NoOpenLinks, MinRetention: wire.Duration(k.MinRetention),
	}
}

func (s *Service) withSecrets(k store.Key, secret string) wire.Key {
	out := describe(k)
	out.Key, out.WebhookSecret = secret, s.core.Keyring.WebhookSecret(k.ID, k.Rotations)
	return out
}
