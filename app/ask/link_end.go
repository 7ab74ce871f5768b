package ask

import (
	"context"
	"encoding/hex"
	"errors"

	"sayso/app/fault"
)

// Fingerprint names a link without opening it.
func (l *Link) Fingerprint() string { return hex.EncodeToString(l.hash) }

// LinkEnded reports whether the link with a fingerprint takes no answer any more.
func (s *Service) LinkEnded(ctx context.Context, fingerprint string) (bool, error) {
	hash, _ := hex.DecodeString(fingerprint) // what is no fingerprint finds no link
	l, err := s.readLink(ctx, bearer{hash: hash})
	if _, retired := errors.AsType[*RetiredError](err); retired || fault.Is(err, fault.NotFound) {
		return true, nil
	}
	return err == nil && l.Refusal != nil && !errors.Is(l.Refusal, ErrNotYet), err
}
