package notify

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

var errNoOptOut = fault.New(fault.NotFound, "This link is unknown. It may be incomplete.")

// OptOut is whether one address gets one key's mail.
type OptOut struct {
	// Sender is whom the mail named, and Lang its language. Where a link does not say, they are the key's name and "".
	Sender, Lang string
	Out          bool
}

// OptOut returns how things stand for the holder of a token from a mail.
func (s *Service) OptOut(ctx context.Context, token string) (o OptOut, err error) {
	link, ok := s.core.Keyring.ReadOptOutToken(token)
	if !ok {
		return o, errNoOptOut
	}
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		key, keyErr := tx.Key(link.KeySeq)
		out, outErr := tx.OptedOut(link.KeySeq, link.EmailHash)
		o = OptOut{Sender: cmp.Or(link.Sender, key.Name), Lang: link.Lang, Out: out}
		return errors.Join(keyErr, outErr)
	})
	if errors.Is(err, store.ErrNotFound) { // its key was lost in a restore
		return o, errNoOptOut
	}
	return o, err
}

// SetOptOut stops a key's mail to the holder of a token, or allows it again.
func (s *Service) SetOptOut(ctx context.Context, token string, out bool) error {
	link, ok := s.core.Keyring.ReadOptOutToken(token)
	if !ok {
		return errNoOptOut
	}
	err := s.core.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.Key(link.KeySeq); err != nil {
			return err
		}
		return tx.SetOptOut(link.KeySeq, link.EmailHash, out)
	})
	if errors.Is(err, store.ErrNotFound) {
		return errNoOptOut
	}
	return err
}

// optOutURL returns the link at the foot of a letter to a recipient.
func (s *Sender) optOutURL(site store.Site, l *letter) string {
	const longestSender = 400 // bytes: the link stands in a header, whose line can have 998
	sender := l.content.Requester
	if len(sender) > longestSender {
		sender = strings.ToValidUTF8(sender[:longestSender], "") + "…"
	}
	keys := s.Core.Keyring
	return site.BaseURL + "/opt-out/" + keys.OptOutToken(keyring.OptOut{
		KeySeq: l.request.KeySeq, EmailHash: keys.EmailHash(l.recipient.Email),
		Lang: s.wordsFor(l).Lang, Sender: sender,
	})
}
