package identity

import (
	"context"
	"errors"
	"math"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/store"
)

// SignOut ends the sign-in that a cookie stands for, if that still holds.
func (s *SignIns) SignOut(ctx context.Context, area Area, cookie string) error {
	row, err := s.read(ctx, area, cookie, true)
	if errors.Is(err, errNoSignIn) {
		return nil
	}
	if err != nil {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		if _, err := tx.SignIn(row.Seq); err != nil {
			return store.IgnoreMissing(err)
		}
		if err := tx.DeleteSignIn(row.Seq); err != nil {
			return err
		}
		if area != Dashboard {
			return nil
		}
		return tx.InsertAuditEntry(store.AuditEntry{At: s.core.Now(), Actor: s.who(row), Action: string(AdminSignOut), Target: s.who(row)})
	})
}

// End signs one browser out, whoever's it is.
func (s *SignIns) End(ctx context.Context, p Principal, seq int64) error {
	return Do(ctx, s.core, p, AdminSignOut, func(act *Act) error {
		row, err := act.Tx.SignIn(seq)
		if err != nil {
			return store.IgnoreMissing(err)
		}
		if Area(row.Area) == Dashboard {
			act.Done(s.who(row))
			return act.Tx.DeleteSignIn(seq)
		}
		return errors.Join(act.Tx.DeleteSignIn(seq), s.auditEnding(act, row.Email))
	})
}

// EndAllOf signs out every browser of an address, voids its unused links, dismisses its deputy, and reports whether there was any.
func (s *SignIns) EndAllOf(ctx context.Context, p Principal, given string) (ended bool, err error) {
	_, address, ok := wire.ParseAddress(given)
	if !ok {
		return false, fault.New(fault.InvalidRequest, "%q is no email address.", given)
	}
	err = Do(ctx, s.core, p, AdminSignOut, func(act *Act) error {
		hash := s.core.Keyring.EmailHash(address)
		count, signInsErr := act.Tx.DeleteSignInsOf(hash)
		absence, absenceErr := act.Tx.AbsenceOf(hash)
		if absenceErr == nil {
			absenceErr = EndAbsence(s.core, act.Tx, act.Actor(), absence)
		}
		ended = count > 0 || absence.Seq != 0
		if err := errors.Join(signInsErr, store.IgnoreMissing(absenceErr)); err != nil {
			return err
		}
		if count == 0 {
			return nil
		}
		return s.auditEnding(act, address)
	})
	return ended, err
}

// auditEnding has a person's address in the field that their erasure blanks.
func (s *SignIns) auditEnding(act *Act, address string) error {
	return act.Tx.InsertAuditEntry(store.AuditEntry{
		At: act.Now, Actor: act.Actor(), Action: string(AdminSignOut), Email: address, EmailHash: s.core.Keyring.EmailHash(address),
	})
}

// EndAll signs every browser out, and voids the links that have not been used.
func (s *SignIns) EndAll(ctx context.Context, p Principal) error { return s.EndAllBut(ctx, p, 0) }

// EndAllBut is EndAll for an admin who stays signed in.
func (s *SignIns) EndAllBut(ctx context.Context, p Principal, ownSeq int64) error {
	return Do(ctx, s.core, p, AdminSignOut, func(act *Act) error {
		count, err := act.Tx.DeleteSignIns(ownSeq)
		if count > 0 {
			act.Done("everyone")
		}
		return err
	})
}

// Prune deletes what the settings no longer allow, so that changing them back does not bring it back.
func (s *SignIns) Prune(ctx context.Context) error {
	return errors.Join(s.pruneSignIns(ctx), s.pruneAbsences(ctx))
}

func (s *SignIns) pruneSignIns(ctx context.Context) error {
	var void []int64
	err := s.core.Read(ctx, func(tx *store.Tx) error {
		for _, area := range []Area{Dashboard, Inbox} {
			links, linksErr := tx.NewestSignIns(string(area), false, math.MaxInt)
			browsers, browsersErr := tx.NewestSignIns(string(area), true, math.MaxInt)
			if err := errors.Join(linksErr, browsersErr); err != nil {
				return err
			}
			for _, row := range append(links, browsers...) {
				if !s.holds(row) {
					void = append(void, row.Seq)
				}
			}
		}
		return nil
	})
	if err != nil || len(void) == 0 {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		for _, seq := range void {
			if err := tx.DeleteSignIn(seq); err != nil {
				return err
			}
		}
		return nil
	})
}

// DeleteExpired deletes the links and sign-ins whose time is up, since they hold addresses.
func (s *SignIns) DeleteExpired(ctx context.Context) error {
	const batch = 200
	for {
		var first time.Time
		err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
			first, err = tx.FirstSignInExpiry()
			return err
		})
		now := s.core.Now()
		if err != nil || first.IsZero() || first.After(now) {
			return err
		}
		if err := s.core.WriteBatch(ctx, func(tx *store.Tx) error { return tx.DeleteExpiredSignIns(now, batch) }); err != nil {
			return err
		}
	}
}
