package keys

import (
	"context"
	"errors"
	"time"

	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/store"
)

// secretOverlap is how long a receiver has to take on a rotated webhook secret.
const secretOverlap = 24 * time.Hour

// Rotate gives a key new secrets. The old API key ends at once. If the key
// has leaked, so do the old webhook secret and every link that is still open.
func (s *Service) Rotate(ctx context.Context, p identity.Principal, nameOrID string, leaked bool) (wire.Key, error) {
	action := identity.KeysRotate
	if leaked {
		action = identity.KeysRotateLeaked
	}
	var key store.Key
	var secret string
	err := identity.Do(ctx, s.core, p, action, func(act *identity.Act) (err error) {
		key, err = findInForce(act.Tx, nameOrID)
		if err != nil {
			return err
		}
		key.RotationsBefore = key.Rotations
		key.Rotations, err = act.Tx.NextCount(key.Rotations)
		if err != nil {
			return err
		}
		key.OverlapEnds = act.Now.Add(secretOverlap)
		if leaked {
			key.OverlapEnds, key.LeakedAt = time.Time{}, act.Now
		}
		act.Done(key.Name)
		if key.BuiltIn { // it has only the webhook secret
			return act.Tx.UpdateKey(&key)
		}
		secret = keyring.NewID("sayso")
		return errors.Join(act.Tx.UpdateKey(&key), act.Tx.SetKeyHash(key.Seq, keyring.Hash(secret)))
	})
	if err != nil {
		return wire.Key{}, err
	}
	if leaked {
		err = s.eachOpen(ctx, key.Seq, new(linkReplacement).goOn)
	}
	return s.withSecrets(key, secret), err
}

// linkReplacement is how far the links of a leaked key have been replaced: in one request, up to one recipient.
type linkReplacement struct{ requestSeq, recipientSeq int64 }

func (at *linkReplacement) goOn(tx *store.Tx, r *lifecycle.Request) (more bool, err error) {
	if r.Open {
		return false, r.ReplaceOpenLink()
	}
	site, siteErr := tx.Site()
	content, contentErr := tx.Content(r.Seq)
	if err := errors.Join(siteErr, contentErr); err != nil {
		return false, err
	}
	if at.requestSeq != r.Seq {
		*at = linkReplacement{requestSeq: r.Seq}
	}
	at.recipientSeq, more, err = r.ForAStint(at.recipientSeq, func(p *store.Recipient) error {
		if err := r.ReplaceLink(p, p.Email); err != nil {
			return err
		}
		return r.Invite(site, content, p, notify.SendsReplacement(&r.Request, p))
	})
	return more, err
}
