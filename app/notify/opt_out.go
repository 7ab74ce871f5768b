package notify

import (
	"context"
	"errors"

	"sayso/app/fault"
	"sayso/store"
)

var errNoOptOut = fault.New(fault.NotFound, "This link is unknown. It may be incomplete.")

// OptOut is whether one address gets one key's mail.
type OptOut struct {
	KeyName string
	Out     bool
}

// OptOut returns how things stand for the holder of a token from a mail.
func (s *Service) OptOut(ctx context.Context, token string) (o OptOut, err error) {
	keySeq, emailHash, ok := s.core.Keyring.ReadOptOutToken(token)
	if !ok {
		return o, errNoOptOut
	}
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		key, keyErr := tx.Key(keySeq)
		out, outErr := tx.OptedOut(keySeq, emailHash)
		o = OptOut{key.Name, out}
		return errors.Join(keyErr, outErr)
	})
	return o, err
}

// SetOptOut stops a key's mail to the holder of a token, or allows it again.
func (s *Service) SetOptOut(ctx context.Context, token string, out bool) error {
	keySeq, emailHash, ok := s.core.Keyring.ReadOptOutToken(token)
	if !ok {
		return errNoOptOut
	}
	return s.core.Write(ctx, func(tx *store.Tx) error { return tx.SetOptOut(keySeq, emailHash, out) })
}
