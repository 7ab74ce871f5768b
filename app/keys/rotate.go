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

// linksPatience is how long after a leaked key's rotation a repeat leaves the links to whoever began on them, perhaps at another node.
const linksPatience = 30 * time.Second

// Rotate gives a key new secrets. The old API key ends at once. If the key
// has leaked, so do the old webhook secret and every link that is still open.
func (s *Service) Rotate(ctx context.Context, p identity.Principal, nameOrID string, leaked bool) (wire.Key, error) {
	return s.rotate(ctx, p, nameOrID, s.newRotation(nil, NewNonce(), leaked))
}

// RotateByForm is Rotate, but a repeat of the form returns the same secrets for the RepeatWindow.
// Otherwise it is Overtaken if the key has been rotated since the form was drawn.
func (s *Service) RotateByForm(ctx context.Context, p identity.Principal, form Form, id string, leaked bool) (wire.Key, error) {
	r := s.newRotation(&form, form.seed(id, form.Rotations, leaked), leaked)
	if err := p.Permit(r.action()); err != nil {
		return wire.Key{}, err
	}
	// At a second click the browser hangs up on the first, which must not leave half of the links as they were.
	key, err, _ := s.rotating.Do(r.mark, func() (any, error) { return s.rotate(context.WithoutCancel(ctx), p, id, r) })
	return key.(wire.Key), err
}

// rotation is an order to give a key new secrets. form is nil unless a page asked.
type rotation struct {
	form   *Form
	leaked bool
	secret string
	// mark is stored with the key once all is done. A repeat has the same.
	mark string
}

func (s *Service) newRotation(form *Form, seed string, leaked bool) rotation {
	return rotation{form: form, leaked: leaked, secret: s.core.Keyring.DerivedID(secretPrefix, seed), mark: s.core.Keyring.DerivedID("rotation", seed)}
}

// begunMark is stored in the place of mark while a leaked key's links are being replaced.
func (r rotation) begunMark() string { return "begun " + r.mark }

func (r rotation) action() identity.Action {
	if r.leaked {
		return identity.KeysRotateLeaked
	}
	return identity.KeysRotate
}

func (s *Service) rotate(ctx context.Context, p identity.Principal, nameOrID string, r rotation) (wire.Key, error) {
	var key store.Key
	var isRepeat bool
	begin := func(act *identity.Act) (err error) {
		key, err = findInForce(act.Tx, nameOrID)
		isRepeat = (key.RotationMark == r.mark || key.RotationMark == r.begunMark()) && s.isRecent(key.RotatedAt)
		switch {
		case err != nil, isRepeat:
			return err
		case r.form != nil && r.form.Rotations != key.Rotations:
			return overtaken(key)
		}
		act.Done(key.Name)
		return r.replaceSecrets(act, &key)
	}
	err := identity.Do(ctx, s.core, p, r.action(), begin)
	// Replacing the links beside the first click would send everyone two, of which one is dead.
	for err == nil && isRepeat && key.RotationMark != r.mark && s.core.Now().Sub(key.RotatedAt).Abs() < linksPatience && s.core.AwaitRetry(ctx) {
		err = identity.Do(ctx, s.core, p, r.action(), begin)
	}
	if err != nil {
		return wire.Key{}, err
	}
	if key.RotationMark != r.mark {
		err = s.replaceLinks(ctx, key, r.mark)
	}
	if key.BuiltIn { // it has only the webhook secret
		return s.withSecrets(key, ""), err
	}
	return s.withSecrets(key, r.secret), err
}

func (r rotation) replaceSecrets(act *identity.Act, key *store.Key) (err error) {
	key.RotationsBefore = key.Rotations
	key.Rotations, err = act.Tx.NextCount(key.Rotations)
	if err != nil {
		return err
	}
	key.RotatedAt, key.RotationMark, key.OverlapEnds = act.Now, r.mark, act.Now.Add(secretOverlap)
	if r.leaked { // its mark waits for the links, so that no repeat shows as done what a crash has cut short
		key.RotationMark, key.OverlapEnds, key.LeakedAt = r.begunMark(), time.Time{}, act.Now
	}
	if key.BuiltIn {
		return act.Tx.UpdateKey(key)
	}
	return errors.Join(act.Tx.UpdateKey(key), act.Tx.SetKeyHash(key.Seq, keyring.Hash(r.secret)))
}

// replaceLinks gives a leaked key's open requests new links, and then marks its rotation as done.
func (s *Service) replaceLinks(ctx context.Context, key store.Key, mark string) error {
	if err := s.eachOpen(ctx, key.Seq, new(linkReplacement).goOn); err != nil {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		current, err := tx.Key(key.Seq)
		if err != nil || current.Rotations != key.Rotations {
			return err
		}
		current.RotationMark = mark
		return tx.UpdateKey(&current)
	})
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
