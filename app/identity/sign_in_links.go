package identity

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

// linksMailed is how many unused links one admin may have. It bounds the mail that a
// stranger can cause, and locks nobody out, since each of them is in the admin's inbox.
const linksMailed = 3

// Link returns a one-time link for whoever runs a command.
func (s *SignIns) Link(ctx context.Context, p Principal) (link string, err error) {
	err = Do(ctx, s.core, p, AdminLink, func(act *Act) (err error) {
		// The audit log gives this name to all that the browser goes on to do.
		browser := strings.TrimSuffix(act.Actor(), commandSuffix) + " (admin link)"
		link, err = s.newLink(act.Tx, &store.SignIn{Actor: browser})
		act.Done("")
		return err
	})
	return link, err
}

// MailLink hands send a one-time link, if the address is an admin's and has not had too many. Otherwise it does nothing.
func (s *SignIns) MailLink(ctx context.Context, address string, send func(link string) error) error {
	if !slices.Contains(s.core.Config.Admin.Addresses(), address) {
		return nil
	}
	var link string
	row := store.SignIn{EmailHash: s.core.Keyring.EmailHash(address)}
	err := s.core.Write(ctx, func(tx *store.Tx) error {
		rows, err := tx.SignIns()
		unused := slices.DeleteFunc(rows, func(r store.SignIn) bool { return r.Spent || s.void(r) || !bytes.Equal(r.EmailHash, row.EmailHash) })
		if err == nil && len(unused) < linksMailed {
			link, err = s.newLink(tx, &row)
		}
		return err
	})
	if err != nil || link == "" {
		return err
	}
	if err := send(link); err != nil { // a link that never arrived must not count
		return errors.Join(err, s.core.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSignIn(row.Seq) }))
	}
	return nil
}

func (s *SignIns) newLink(tx *store.Tx, row *store.SignIn) (string, error) {
	site, err := tx.Site()
	if err != nil {
		return "", err
	}
	if site.BaseURL == "" {
		return "", fault.New(fault.Conflict, "Sayso has not served from this data directory yet, so the dashboard has no address. Start sayso serve first.")
	}
	// By time alone: a command may run with other settings than the server's.
	now, token := s.core.Now(), newToken()
	if _, err := deleteSignIns(tx, func(r store.SignIn) bool { return !now.Before(r.ExpiresAt) }); err != nil {
		return "", err
	}
	row.CreatedAt, row.ExpiresAt = now, now.Add(LinkLife)
	return site.BaseURL + "/admin/sign-in/" + token, tx.InsertSignIn(row, keyring.Hash(token))
}
