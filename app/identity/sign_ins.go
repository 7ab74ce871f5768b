package identity

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/store"
)

// How long a link to the dashboard waits to be used, and how long it then signs a browser in.
const (
	LinkLife   = 15 * time.Minute
	SignInLife = 24 * time.Hour
)

var errNoSignIn = fault.New(fault.Unauthorized, "This sign-in link has been used or has expired. Get a new one.")

// SignIns lets admins into the dashboard. It keeps none in memory, so ending one takes effect at once.
type SignIns struct{ core *core.Core }

// NewSignIns returns a SignIns.
func NewSignIns(c *core.Core) *SignIns { return &SignIns{c} }

// SignIn is a browser that is signed in. Who is an address, or the user whose command made the link.
type SignIn struct {
	Seq          int64
	Who          string
	Since, Until time.Time
}

// Peek returns whom a link would sign in, and leaves it as it is.
func (s *SignIns) Peek(ctx context.Context, link string) (SignIn, error) {
	return s.read(ctx, link, false)
}

// Authenticate returns the sign-in that a cookie stands for, and its principal.
func (s *SignIns) Authenticate(ctx context.Context, cookie string) (SignIn, Principal, error) {
	in, err := s.read(ctx, cookie, true)
	if err != nil {
		return SignIn{}, Principal{}, err
	}
	access := s.core.Config.Admin.AccessOf(in.Who, nil)
	access.Admin = access.Admin || strings.HasSuffix(in.Who, " (admin link)")
	return in, dashboardUser(in.Who, access, in.Until, func(tx *store.Tx) error {
		_, err := s.find(tx, cookie, true)
		return err
	}), nil
}

// Spend uses a link up, and returns the cookie of a new sign-in.
func (s *SignIns) Spend(ctx context.Context, link string) (cookie string, err error) {
	cookie = newToken()
	return cookie, s.core.Write(ctx, func(tx *store.Tx) error {
		row, err := s.find(tx, link, false)
		if err != nil {
			return err
		}
		now := s.core.Now()
		next := store.SignIn{Spent: true, EmailHash: row.EmailHash, Actor: row.Actor, CreatedAt: now, ExpiresAt: now.Add(SignInLife)}
		return errors.Join(
			tx.DeleteSignIn(row.Seq),
			tx.InsertSignIn(&next, keyring.Hash(cookie)),
			tx.InsertAuditEntry(store.AuditEntry{At: now, Actor: s.who(row), Action: "admin sign-in"}),
		)
	})
}

// List returns the browsers that are signed in, the newest first.
func (s *SignIns) List(ctx context.Context, p Principal) (list []SignIn, err error) {
	err = Do(ctx, s.core, p, Inspect, func(act *Act) error {
		rows, err := act.Tx.SignIns()
		for _, row := range rows {
			if row.Spent && s.holds(row) {
				list = append(list, s.describe(row))
			}
		}
		return err
	})
	return list, err
}

// End signs one browser out.
func (s *SignIns) End(ctx context.Context, p Principal, seq int64) error {
	return Do(ctx, s.core, p, AdminSignOut, func(act *Act) error {
		ended, err := deleteSignIns(act.Tx, func(row store.SignIn) bool { return row.Seq == seq })
		if len(ended) > 0 {
			act.Done(s.who(ended[0]))
		}
		return err
	})
}

// EndAll signs every browser out, and voids the links that have not been used.
func (s *SignIns) EndAll(ctx context.Context, p Principal) error {
	return Do(ctx, s.core, p, AdminSignOut, func(act *Act) error {
		ended, err := deleteSignIns(act.Tx, func(store.SignIn) bool { return true })
		if len(ended) > 0 {
			act.Done("everyone")
		}
		return err
	})
}

// Prune deletes what no longer holds, so that an address which returns to admin.emails does not get its sign-ins back.
func (s *SignIns) Prune(ctx context.Context) error {
	var rows []store.SignIn
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		rows, err = tx.SignIns()
		return err
	})
	if err != nil || !slices.ContainsFunc(rows, s.void) {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		_, err := deleteSignIns(tx, s.void)
		return err
	})
}

func deleteSignIns(tx *store.Tx, wanted func(store.SignIn) bool) (deleted []store.SignIn, err error) {
	rows, err := tx.SignIns()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if !wanted(row) {
			continue
		}
		if err := tx.DeleteSignIn(row.Seq); err != nil {
			return nil, err
		}
		deleted = append(deleted, row)
	}
	return deleted, nil
}

func (s *SignIns) read(ctx context.Context, token string, spent bool) (in SignIn, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) error {
		row, err := s.find(tx, token, spent)
		in = s.describe(row)
		return err
	})
	return in, err
}

// find keeps links and cookies apart, so that neither does the other's work.
func (s *SignIns) find(tx *store.Tx, token string, spent bool) (store.SignIn, error) {
	row, err := tx.SignInByHash(keyring.Hash(token))
	if errors.Is(err, store.ErrNotFound) || err == nil && (row.Spent != spent || !s.holds(row)) {
		return store.SignIn{}, errNoSignIn
	}
	return row, err
}

func (s *SignIns) holds(row store.SignIn) bool {
	return s.core.Now().Before(row.ExpiresAt) && s.who(row) != ""
}

func (s *SignIns) void(row store.SignIn) bool { return !s.holds(row) }

// who is empty once the address has left admin.emails.
func (s *SignIns) who(row store.SignIn) string {
	for _, address := range s.core.Config.Admin.Addresses() {
		if bytes.Equal(s.core.Keyring.EmailHash(address), row.EmailHash) {
			return address
		}
	}
	return row.Actor
}

func (s *SignIns) describe(row store.SignIn) SignIn {
	return SignIn{Seq: row.Seq, Who: s.who(row), Since: row.CreatedAt, Until: row.ExpiresAt}
}

func newToken() string { return strings.ToLower(rand.Text()) }
