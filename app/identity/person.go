package identity

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/wire"
	"sayso/store"
)

// RecentSignIn is how long after a sign-in at the provider a person can decide an approval that needs one.
const RecentSignIn = 15 * time.Minute

// Person is someone who has signed in to their inbox. They have no role, and are no Principal.
type Person struct {
	SignIn
	// Issuer and Subject are set where they signed in at the provider.
	Issuer, Subject string

	provedAt time.Time
}

// Address returns the one that they have proved to be theirs.
func (p *Person) Address() string { return p.Who }

// RecentAtProvider reports whether they signed in at the provider shortly before a time. The zero time, for a provider that did not say when, is long ago.
func (p *Person) RecentAtProvider(now time.Time) bool {
	return p.Method == ByProvider && now.Before(p.provedAt.Add(RecentSignIn))
}

// PersonOf returns whom a cookie signs in as a transaction stands, or nil.
func PersonOf(c *core.Core, tx *store.Tx, cookie string) (*Person, error) {
	if cookie == "" {
		return nil, nil
	}
	s := NewSignIns(c)
	row, err := s.find(tx, Inbox, cookie, true)
	if errors.Is(err, errNoSignIn) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return &Person{SignIn: s.describe(row), Issuer: row.Issuer, Subject: row.Subject, provedAt: row.ProvedAt}, nil
}

// Transact is a Core's Read or Write.
type Transact func(context.Context, func(*store.Tx) error) error

// AsPerson runs work in a transaction, if a cookie still signs someone in there.
func AsPerson(ctx context.Context, c *core.Core, transact Transact, cookie string, work func(*store.Tx, *Person) error) error {
	return transact(ctx, func(tx *store.Tx) error {
		person, err := PersonOf(c, tx, cookie)
		switch {
		case err != nil:
			return err
		case person == nil:
			return errNoSignIn
		}
		return work(tx, person)
	})
}

// Person returns whom a cookie signs in.
func (s *SignIns) Person(ctx context.Context, cookie string) (person *Person, err error) {
	err = AsPerson(ctx, s.core, s.core.Read, cookie, func(_ *store.Tx, p *Person) error {
		person = p
		return nil
	})
	return person, err
}

// Own returns the browsers that are signed in to a person's inbox, the newest first.
func (s *SignIns) Own(ctx context.Context, cookie string) (list []SignIn, err error) {
	err = AsPerson(ctx, s.core, s.core.Read, cookie, func(tx *store.Tx, p *Person) error {
		rows, err := s.rowsOf(tx, p)
		list = s.inForce(rows)
		return err
	})
	return list, err
}

// EndOthers signs a person's other browsers out of their inbox, and voids their unused links to it.
func (s *SignIns) EndOthers(ctx context.Context, cookie string) error {
	return AsPerson(ctx, s.core, s.core.Write, cookie, func(tx *store.Tx, p *Person) error {
		rows, err := s.rowsOf(tx, p)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if row.Seq == p.Seq {
				continue
			}
			if err := tx.DeleteSignIn(row.Seq); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *SignIns) rowsOf(tx *store.Tx, p *Person) ([]store.SignIn, error) {
	rows, err := tx.SignInsByEmail(s.core.Keyring.EmailHash(p.Address()))
	return slices.DeleteFunc(rows, func(row store.SignIn) bool { return Area(row.Area) != Inbox }), err
}

// PersonActor returns how the audit log names someone at their inbox. Their address has a field of its own, which can be erased.
const PersonActor = "a person" + wire.SignedInSuffix

// SignedInActor is LinkActor for a recipient who was signed in.
func SignedInActor(recipientID string) string { return recipientID + wire.SignedInSuffix }

// AbsentActor is LinkActor for a recipient whose seat goes to their deputy.
func AbsentActor(recipientID string) string { return recipientID + wire.AbsentSuffix }
