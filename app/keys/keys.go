// Package keys makes, changes and ends API keys, and holds their open requests to a new policy.
package keys

import (
	"context"
	"errors"

	"golang.org/x/sync/singleflight"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// secretPrefix begins every API key.
const secretPrefix = "sayso"

// Service carries out the operations.
type Service struct {
	core *core.Core
	// rotating joins a form's second click to the rotation that its first began.
	rotating singleflight.Group
}

// New returns a Service.
func New(c *core.Core) *Service { return &Service{core: c} }

// List returns the keys that the principal may know of, revoked ones too.
func (s *Service) List(ctx context.Context, p identity.Principal) (out []wire.Key, err error) {
	err = identity.Do(ctx, s.core, p, identity.KeysList, func(act *identity.Act) error {
		keys, err := act.Tx.Keys()
		for _, key := range keys {
			if !act.Keys.Has(key.Seq) {
				continue
			}
			if !act.May(identity.KeysInspect) {
				key.Owner, key.WebhookURL = "", ""
			}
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
		RequireSSO: k.RequireSSO, NoOpenLinks: k.NoOpenLinks, MinRetention: wire.Duration(k.MinRetention), Edits: k.Edits, Rotations: k.Rotations, RotatedAt: k.RotatedAt,
	}
}

func (s *Service) withSecrets(k store.Key, secret string) wire.Key {
	out := describe(k)
	out.Key, out.WebhookSecret = secret, s.core.Keyring.WebhookSecret(k.ID, k.Rotations)
	return out
}
