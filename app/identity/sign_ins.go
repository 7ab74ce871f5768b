package identity

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// Area is what a sign-in opens. None opens both, so a person's is of no use in the dashboard, whatever their role.
type Area string

// The areas.
const (
	Dashboard Area = "dashboard"
	Inbox     Area = "inbox"
)

// SignInPath returns the path of the area's page for signing in, below the base URL.
func (a Area) SignInPath() string {
	if a == Dashboard {
		return "/admin/sign-in"
	}
	return "/inbox/sign-in"
}

// SignInLife is how long a browser stays signed in.
const SignInLife = 24 * time.Hour

// mostSignIns is how many browsers one address can have signed in at once. A further one ends the oldest.
const mostSignIns = 20

var errNoSignIn = fault.New(fault.Unauthorized, "This sign-in has ended, or its link has been used or has expired. Sign in again.")

// SignIns lets people into their inbox, and admins into the dashboard. It keeps none in memory, so ending one takes effect at once.
type SignIns struct{ core *core.Core }

// NewSignIns returns a SignIns.
func NewSignIns(c *core.Core) *SignIns { return &SignIns{c} }

// Method is how someone proved who they are.
type Method string

// The methods.
const (
	ByCommand  Method = "command"
	ByMail     Method = "mail"
	ByProvider Method = "provider"
)

// SignIn is a browser that is signed in. Who is an address, or the user whose command made the link.
type SignIn struct {
	Seq          int64
	Area         Area
	Who          string
	Method       Method
	Since, Until time.Time
}

// Authenticate returns the sign-in to the dashboard that a cookie stands for, and its principal.
func (s *SignIns) Authenticate(ctx context.Context, cookie string) (SignIn, Principal, error) {
	row, err := s.read(ctx, Dashboard, cookie, true)
	if err != nil {
		return SignIn{}, Principal{}, err
	}
	holds := func(tx *store.Tx) error {
		_, err := s.find(tx, Dashboard, cookie, true)
		return err
	}
	return s.describe(row), dashboardUser(s.who(row), s.access(row), row.ExpiresAt, holds), nil
}

// admit signs a browser in with a cookie, as whom a row describes.
func (s *SignIns) admit(tx *store.Tx, row store.SignIn, cookie string) error {
	now := s.core.Now()
	row.Spent, row.CreatedAt, row.ExpiresAt = true, now, now.Add(SignInLife)
	if err := errors.Join(s.makeRoom(tx, row.EmailHash), tx.InsertSignIn(&row, keyring.Hash(cookie))); err != nil {
		return err
	}
	if Area(row.Area) != Dashboard {
		return nil
	}
	entry := store.AuditEntry{At: now, Actor: s.who(row), Action: "admin sign-in"}
	if methodOf(row) == ByProvider {
		entry.Cause = "at the provider"
	}
	return tx.InsertAuditEntry(entry)
}

func (s *SignIns) makeRoom(tx *store.Tx, emailHash []byte) error {
	rows, err := tx.SignInsByEmail(emailHash)
	if err != nil {
		return err
	}
	kept := 0
	for _, row := range rows {
		if !row.Spent {
			continue
		}
		kept++
		if kept < mostSignIns {
			continue
		}
		if err := tx.DeleteSignIn(row.Seq); err != nil {
			return err
		}
	}
	return nil
}

// justAdmitted reports whether a cookie was given out a moment ago, so that the same proof may fetch it again after a lost reply.
func (s *SignIns) justAdmitted(tx *store.Tx, area Area, cookie string) (bool, error) {
	row, err := s.find(tx, area, cookie, true)
	if errors.Is(err, errNoSignIn) {
		return false, nil
	}
	return err == nil && s.core.Now().Sub(row.CreatedAt) < LinkLife, err
}

func (s *SignIns) read(ctx context.Context, area Area, token string, spent bool) (row store.SignIn, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) (err error) {
		row, err = s.find(tx, area, token, spent)
		return err
	})
	return row, err
}

// find keeps the areas apart, and links from cookies, so that none does another's work.
func (s *SignIns) find(tx *store.Tx, area Area, token string, spent bool) (store.SignIn, error) {
	row, err := tx.SignInByHash(keyring.Hash(token))
	if errors.Is(err, store.ErrNotFound) || err == nil && (Area(row.Area) != area || row.Spent != spent || !s.holds(row)) {
		return store.SignIn{}, errNoSignIn
	}
	return row, err
}

// holds reports whether a link or a sign-in is in force, under the settings as they are now.
func (s *SignIns) holds(row store.SignIn) bool {
	if !s.core.Now().Before(row.ExpiresAt) || methodOf(row) != ByCommand && !s.isWayIn(row.Issuer) {
		return false
	}
	return Area(row.Area) == Inbox || s.access(row).Any()
}

// isWayIn reports whether the settings take the word of an issuer or, for "", of a mailed link.
func (s *SignIns) isWayIn(issuer string) bool {
	if issuer == "" {
		return !s.core.Config.OIDC.Only
	}
	return issuer == s.core.Config.OIDC.Issuer
}

func methodOf(row store.SignIn) Method {
	switch {
	case row.Actor != "":
		return ByCommand
	case row.Issuer != "":
		return ByProvider
	}
	return ByMail
}

// access goes by the settings at each call, so a role that is taken away ends at the next start.
func (s *SignIns) access(row store.SignIn) config.Access {
	if methodOf(row) == ByCommand {
		return config.Access{Admin: true}
	}
	return s.core.Config.Admin.AccessOf(s.who(row), wire.StoredList[string](row.Groups))
}

// who is empty for a mailed sign-in to the dashboard whose address has no role.
func (s *SignIns) who(row store.SignIn) string {
	if name := cmp.Or(row.Actor, row.Email); name != "" {
		return name
	}
	for _, address := range s.core.Config.Admin.Addresses() {
		if bytes.Equal(s.core.Keyring.EmailHash(address), row.EmailHash) {
			return address
		}
	}
	return ""
}

func (s *SignIns) describe(row store.SignIn) SignIn {
	return SignIn{Seq: row.Seq, Area: Area(row.Area), Who: s.who(row), Method: methodOf(row), Since: row.CreatedAt, Until: row.ExpiresAt}
}
