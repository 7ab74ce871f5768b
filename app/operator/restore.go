package operator

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"sayso/app/gate"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/store"
)

// Restoration is what has been done to restored data, before it is served.
type Restoration struct {
	// AsOf is when the backup was taken. If that is not known, it is the last time that the data records.
	AsOf   time.Time
	Closed int // approvals
	// Absences is how many people must name their deputy again.
	Absences int64
	// KeysInForce are the names of the API keys that work, though they may have been revoked since.
	KeysInForce []string
}

// BeginEpoch makes restored data safe to serve, though it knows nothing of what happened after its backup.
// taken is the zero time for a bare database. A planned move has lost nothing, so it ends nothing.
func (s *Service) BeginEpoch(ctx context.Context, p identity.Principal, taken time.Time, plannedMove bool) (Restoration, error) {
	out := Restoration{AsOf: taken}
	var keys []store.Key
	err := identity.Do(ctx, s.core, p, identity.Restore, func(act *identity.Act) (err error) {
		source := "the backup of "
		if taken.IsZero() {
			source = "a database whose last entry is of "
			out.AsOf, err = act.Tx.LastEntry()
		}
		if err != nil {
			return err
		}
		act.Done(source + out.AsOf.UTC().Format(time.RFC3339))
		highest, err := act.Tx.HighestSeq()
		if err != nil {
			return err
		}
		if err := act.Tx.BeginEpoch(nextEpoch(act.Now, highest)); err != nil {
			return err
		}
		keys, err = act.Tx.Keys()
		if err != nil || plannedMove {
			return err
		}
		// Sign-outs are undone too, and one-time links, codes and refresh tokens are unspent again.
		if err := act.Tx.DeleteSignInsAndGrants(); err != nil {
			return err
		}
		// Someone may have dismissed their deputy since.
		out.Absences, err = act.Tx.DeleteAbsences()
		if err != nil {
			return err
		}
		return gate.ForgetAfterRestore(act.Tx, out.AsOf)
	})
	if err != nil {
		return out, err
	}
	for _, key := range keys {
		if !key.Revoked() && !key.BuiltIn {
			out.KeysInForce = append(out.KeysInForce, key.Name)
		}
		if plannedMove {
			continue
		}
		closed, err := s.closeApprovals(ctx, p, key.Seq)
		if err != nil {
			return out, err
		}
		out.Closed += closed
	}
	return out, nil
}

// nextEpoch is the time in microseconds. Nothing is counted that fast, so it is above every number that
// was given out since the backup, also by an earlier restore of it. JavaScript holds it exactly until 2255.
func nextEpoch(now time.Time, highest int64) int64 {
	const day = int64(24 * time.Hour / time.Microsecond)
	if now.UnixMicro() > highest {
		return now.UnixMicro()
	}
	// The clock is behind the data, so only chance can keep two such restores apart.
	return highest + day + rand.Int64N(day) //nolint:gosec // an epoch is no secret
}

func (s *Service) closeApprovals(ctx context.Context, p identity.Principal, keySeq int64) (closed int, err error) {
	const few = 500
	var after int64
	for more := true; more && err == nil; {
		err = identity.Do(ctx, s.core, p, identity.RequestsClose, func(act *identity.Act) error {
			rows, err := act.Tx.UnendedRequests(keySeq, after, few)
			if err != nil {
				return err
			}
			more = len(rows) == few
			for _, row := range rows {
				after = row.Seq
				if !lifecycle.IsApproval(&row) {
					continue
				}
				if err := s.closeApproval(act, row); err != nil {
					return err
				}
				closed++
			}
			return nil
		})
	}
	return closed, err
}

func (s *Service) closeApproval(act *identity.Act, row store.Request) error {
	r, err := lifecycle.Load(s.core, act.Tx, row)
	if err != nil {
		return err
	}
	entry := store.AuditEntry{At: act.Now, Actor: act.Actor(), Action: string(identity.RequestsClose), Target: r.ID, KeySeq: r.KeySeq, Cause: lifecycle.Restored}
	return errors.Join(r.CloseAsRestored(act.Actor()), act.Tx.InsertAuditEntry(entry))
}
