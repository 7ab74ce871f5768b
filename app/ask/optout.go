package ask

import (
	"context"

	"sayso/store"
)

// OptOut is whether one address gets one key's mail.
type OptOut struct {
	KeyName string
	Out     bool
}

// OptOut returns how things stand for the holder of a token from a mail.
func (s *Service) OptOut(ctx context.Context, token string) (o OptOut, err error) {
	keySeq, emailHash, ok := s.keyring.ReadOptOutToken(token)
	if !ok {
		return o, errNoLink
	}
	err = s.read(ctx, func(tx *store.Tx) error {
		key, err := tx.Key(keySeq)
		if o.KeyName = key.Name; err != nil {
			return err
		}
		o.Out, err = tx.OptedOut(keySeq, emailHash)
		return err
	})
	return o, err
}

// SetOptOut stops a key's mail to the holder of a token, or allows it again.
func (s *Service) SetOptOut(ctx context.Context, token string, out bool) error {
	keySeq, emailHash, ok := s.keyring.ReadOptOutToken(token)
	if !ok {
		return errNoLink
	}
	return s.write(ctx, func(tx *store.Tx) error { return tx.SetOptOut(keySeq, emailHash, out) })
}
