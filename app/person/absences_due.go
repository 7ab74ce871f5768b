package person

import (
	"context"
	"errors"
	"slices"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/store"
)

// SeeToAbsences passes on what waits for those whose absence has begun, and deletes the absences that are over.
func (s *Service) SeeToAbsences(ctx context.Context) error {
	const few = 50
	for {
		var due []store.Absence
		err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
			due, err = tx.DueAbsences(s.core.Now(), few)
			return err
		})
		if err != nil || len(due) == 0 {
			return err
		}
		for _, absence := range due {
			if err := s.seeTo(ctx, absence); err != nil {
				return err
			}
		}
	}
}

// seeTo settles each open request anew, which is what asks deputies. It takes several writes, and begins again after a crash.
func (s *Service) seeTo(ctx context.Context, absence store.Absence) error {
	const perWrite = 20
	if !s.core.Now().Before(absence.EndsAt) {
		return s.core.Write(ctx, func(tx *store.Tx) error { return tx.DeleteAbsence(absence.Seq) })
	}
	var open []store.Involvement
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		open, err = tx.Unanswered(s.core.Keyring.EmailHash(absence.Email), s.core.Now(), mostLookedAt)
		return err
	})
	if err != nil {
		return err
	}
	for places := range slices.Chunk(open, perWrite) {
		if err := s.core.WriteBatch(ctx, func(tx *store.Tx) error { return s.settleApprovals(tx, places) }); err != nil {
			return err
		}
	}
	return s.core.Write(ctx, func(tx *store.Tx) error { return tx.MarkAbsenceBegun(absence.Seq) })
}

func (s *Service) settleApprovals(tx *store.Tx, places []store.Involvement) error {
	for _, place := range places {
		r, err := lifecycle.LoadBySeq(s.core, tx, place.RequestSeq)
		if errors.Is(err, store.ErrNotFound) || err == nil && r.Approval == nil {
			continue
		}
		if err != nil {
			return err
		}
		if err := r.Settle(identity.System); err != nil {
			return err
		}
	}
	return nil
}
