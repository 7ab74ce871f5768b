package identity

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"sayso/app/core"
	"sayso/store"
)

// A deputy acts on a sign-in that may be long over, so whoever can end sign-ins can see and end absences too.

// Absence is a time in which someone's approvals go to their deputy.
type Absence struct {
	Who, Deputy string
	From, Until time.Time
}

// Absences returns those that are planned or under way, the newest first. With an address, it returns only those that this is in.
func (s *SignIns) Absences(ctx context.Context, p Principal, address string) (list []Absence, err error) {
	err = Do(ctx, s.core, p, SignInsRead, func(act *Act) error {
		rows, err := s.absenceRows(act.Tx, address)
		for _, row := range rows {
			if act.Now.Before(row.EndsAt) {
				list = append(list, Absence{Who: row.Email, Deputy: row.Deputy, From: row.BeginsAt, Until: row.EndsAt})
			}
		}
		return err
	})
	return list, err
}

func (s *SignIns) absenceRows(tx *store.Tx, address string) ([]store.Absence, error) {
	if address == "" {
		return tx.NewestAbsences(MostListed)
	}
	return tx.AbsencesWith(s.core.Keyring.EmailHash(address))
}

// EndAbsence dismisses an absence's deputy, and audits that.
func EndAbsence(c *core.Core, tx *store.Tx, actor string, a store.Absence) error {
	entry := store.AuditEntry{At: c.Now(), Actor: actor, Action: "absence end", Email: a.Email, EmailHash: c.Keyring.EmailHash(a.Email)}
	return errors.Join(tx.DeleteAbsence(a.Seq), tx.InsertAuditEntry(entry))
}

// pruneAbsences ends those that rest on a way of signing in which the settings no longer have.
func (s *SignIns) pruneAbsences(ctx context.Context) error {
	if !s.core.Config.OIDC.Enabled() { // a start without the config file must not dismiss everyone's deputy
		return nil
	}
	var void []store.Absence
	err := s.core.Read(ctx, func(tx *store.Tx) error {
		all, err := tx.NewestAbsences(math.MaxInt)
		void = slices.DeleteFunc(all, func(a store.Absence) bool { return s.isWayIn(a.Issuer) })
		return err
	})
	if err != nil || len(void) == 0 {
		return err
	}
	return s.core.Write(ctx, func(tx *store.Tx) error {
		for _, a := range void {
			if err := EndAbsence(s.core, tx, System, a); err != nil {
				return err
			}
		}
		return nil
	})
}
