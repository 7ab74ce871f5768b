package keys

import (
	"context"
	"errors"
	"strings"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// Create makes an API key. Its secret is in the result, and nowhere else.
func (s *Service) Create(ctx context.Context, p identity.Principal, name string, in wire.KeyInput) (wire.Key, error) {
	return s.CreateByForm(ctx, p, Form{}, name, in)
}

// CreateByForm is Create, but a repeat of the form returns the same key and secrets for the RepeatWindow.
func (s *Service) CreateByForm(ctx context.Context, p identity.Principal, form Form, name string, in wire.KeyInput) (wire.Key, error) {
	if err := p.Permit(identity.KeysCreate); err != nil {
		return wire.Key{}, err
	}
	var v review.Review
	key := store.Key{Name: v.Line("NAME", name, review.MaxName), CreatedAt: s.core.Now()}
	if key.Name == "" {
		v.Faults.Add("NAME", "Give the key a name. People see it as who asks.")
	}
	if err := s.configure(&v, &key, in); err != nil {
		return wire.Key{}, err
	}
	// The id is derived too, so that the form is known for good, and cannot bring back a secret that has been ended.
	seed := form.seed(strings.ToLower(key.Name))
	key.ID = s.core.Keyring.DerivedID("key", seed)
	secret := s.core.Keyring.DerivedID(secretPrefix, seed)
	err := identity.Do(ctx, s.core, p, identity.KeysCreate, func(act *identity.Act) error {
		made, err := act.Tx.KeyByID(key.ID)
		if errors.Is(err, store.ErrNotFound) {
			return insert(act, &key, secret)
		}
		if err != nil {
			return err
		}
		if made.Revoked() || made.Rotations > 0 || !s.isRecent(made.CreatedAt) || len(settingsOf(made).ChangesTo(settingsOf(key))) > 0 {
			return fault.New(fault.Conflict, "This form has made the key %q already, and its secrets are not shown again. Find it among the keys, or choose another name.", made.Name)
		}
		key = made
		return nil
	})
	if err != nil {
		return wire.Key{}, err
	}
	return s.withSecrets(key, secret), nil
}

func insert(act *identity.Act, key *store.Key, secret string) error {
	other, err := act.Tx.KeyByName(key.Name)
	if store.IgnoreMissing(err) != nil {
		return err
	}
	if err == nil && !other.Revoked() {
		return fault.New(fault.Conflict, "There is already a key named %q. Choose another name.", other.Name)
	}
	if err := bind(act.Tx, key); err != nil {
		return err
	}
	auditSettings(act, store.Key{}, *key)
	return act.Tx.InsertKey(key, keyring.Hash(secret))
}
