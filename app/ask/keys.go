package ask

import (
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// CreateKey makes an API key. Its secret is in the result, and nowhere else.
func (s *Service) CreateKey(ctx context.Context, name string) (wire.Key, error) {
	v := &review{Service: s}
	key := store.Key{ID: keyring.NewID("key"), Name: v.line("name", name, maxName), CreatedAt: s.now()}
	if key.Name == "" {
		v.faults.Add("name", "Give the key a name. People see it as who asks.")
	}
	if err := v.faults.Err(); err != nil {
		return wire.Key{}, err
	}
	secret := keyring.NewID("sayso")
	err := s.write(ctx, func(tx *store.Tx) error {
		if other, err := tx.KeyByName(key.Name); err == nil && !other.Revoked() {
			return fault.New(fault.Conflict, "There is already a key named %q. Choose another name.", other.Name)
		} else if ignoreMissing(err) != nil {
			return err
		}
		return tx.InsertKey(&key, keyring.Hash(secret))
	})
	out := describeKey(key)
	out.Key = secret
	return out, err
}

// Keys lists the keys, revoked ones too.
func (s *Service) Keys(ctx context.Context) (out []wire.Key, err error) {
	err = s.read(ctx, func(tx *store.Tx) error {
		keys, err := tx.Keys()
		for _, key := range keys {
			out = append(out, describeKey(key))
		}
		return err
	})
	return out, err
}

// RevokeKey ends a key and closes its open requests. It returns how many those were.
func (s *Service) RevokeKey(ctx context.Context, nameOrID string) (closed int, err error) {
	for more := true; more && err == nil; {
		err = s.write(ctx, func(tx *store.Tx) error {
			key, err := findKey(tx, nameOrID)
			if err != nil {
				return err
			}
			if key.ID == store.LocalKeyID {
				return fault.New(fault.Conflict, "The key %q is built in, has no secret and cannot be revoked.", key.Name)
			}
			open, err := tx.UnendedRequests(key.Seq, batch)
			for i := 0; err == nil && i < len(open); i++ {
				err = s.finish(tx, &open[i])
			}
			nameOrID, closed, more = key.ID, closed+len(open), len(open) == batch
			return errors.Join(err, tx.RevokeKey(key.Seq, s.now()))
		})
	}
	return closed, err
}

// Local returns the caller that commands on the data directory act as.
func (s *Service) Local(ctx context.Context) (c Caller, err error) {
	err = s.read(ctx, func(tx *store.Tx) (err error) {
		c.Key, err = tx.KeyByName(store.LocalKeyID)
		return err
	})
	return c, err
}

func findKey(tx *store.Tx, nameOrID string) (store.Key, error) {
	key, err := tx.KeyByName(nameOrID)
	if errors.Is(err, store.ErrNotFound) {
		return key, fault.New(fault.NotFound, "There is no key with the name or id %q. See sayso keys list.", nameOrID)
	}
	return key, err
}

func describeKey(k store.Key) wire.Key {
	return wire.Key{ID: k.ID, Name: k.Name, CreatedAt: k.CreatedAt, RevokedAt: k.RevokedAt}
}
