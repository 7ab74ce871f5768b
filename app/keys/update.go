package keys

import (
	"context"
	"time"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

// Update changes a key's settings. A tighter policy holds for its open requests too, and the result lists those that it closed.
func (s *Service) Update(ctx context.Context, p identity.Principal, nameOrID string, in wire.KeyInput) (wire.Key, error) {
	return s.update(ctx, p, nil, nameOrID, in)
}

// UpdateByForm is Update, but is Overtaken if the key's settings have changed since the form was drawn, unless they are those that it asks for.
func (s *Service) UpdateByForm(ctx context.Context, p identity.Principal, form Form, id string, in wire.KeyInput) (wire.Key, error) {
	return s.update(ctx, p, &form, id, in)
}

func (s *Service) update(ctx context.Context, p identity.Principal, form *Form, nameOrID string, in wire.KeyInput) (wire.Key, error) {
	var key store.Key
	var actor string
	var repeat bool
	err := identity.Do(ctx, s.core, p, identity.KeysUpdate, func(act *identity.Act) error {
		before, err := findInForce(act.Tx, nameOrID)
		if err != nil {
			return err
		}
		key, actor = before, act.Actor()
		if err := s.configure(&review.Review{}, &key, in); err != nil {
			return err
		}
		outdated := form != nil && form.isOlderThan(before)
		if key == before {
			repeat = outdated
			return nil
		}
		if outdated {
			return overtaken(before)
		}
		if err := bind(act.Tx, &key); err != nil {
			return err
		}
		key.Edits++
		notePolicyChange(&key, before, act.Now)
		auditSettings(act, before, key)
		return act.Tx.UpdateKey(&key)
	})
	if err != nil {
		return wire.Key{}, err
	}
	out := describe(key)
	out.Closed, err = s.enforce(ctx, key, actor)
	if err == nil && repeat {
		out.Closed, err = s.closedLately(ctx, key, actor, identity.KeysUpdate)
	}
	return out, err
}

// isOlderThan goes by the count too, since a change that has been taken back leaves the settings as the form showed them.
func (f Form) isOlderThan(key store.Key) bool {
	return f.Edits != key.Edits || len(f.Settings.ChangesTo(settingsOf(key))) > 0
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
