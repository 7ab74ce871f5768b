package operator

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"sayso/app/identity"
	"sayso/store"
)

// ReportsRead returns the time up to which the principal's reports are marked as read.
// Admins have one mark. Members have one for each key, so that none can keep a report from the admins or from another key's members.
func (s *Service) ReportsRead(ctx context.Context, p identity.Principal) (until time.Time, err error) {
	err = identity.Do(ctx, s.core, p, identity.ReportsList, func(act *identity.Act) (err error) {
		until, err = readUntil(act)
		return err
	})
	return until, err
}

// readUntil goes, for a member, by the key that has had reports for the longest without a mark.
func readUntil(act *identity.Act) (time.Time, error) {
	if act.Keys.All {
		return act.Tx.ReportsReadUntil()
	}
	var behind, upToDate []time.Time
	for _, keySeq := range act.Keys.Seqs {
		mark, markErr := act.Tx.ReportsReadByMembers(keySeq)
		newest, newestErr := act.Tx.Reports(store.OneKey(keySeq), math.MaxInt64, 1)
		if err := errors.Join(markErr, newestErr); err != nil {
			return time.Time{}, err
		}
		if len(newest) > 0 && newest[0].At.After(mark) {
			behind = append(behind, mark)
		} else {
			upToDate = append(upToDate, mark)
		}
	}
	if len(behind) > 0 {
		return slices.MinFunc(behind, time.Time.Compare), nil
	}
	return slices.MaxFunc(append(upToDate, time.Time{}), time.Time.Compare), nil
}

// MarkReportsRead takes the time of the newest report that the reader saw, so that one which has come since stays unread.
func (s *Service) MarkReportsRead(ctx context.Context, p identity.Principal, until time.Time) error {
	return identity.Do(ctx, s.core, p, identity.ReportsRead, func(act *identity.Act) error {
		if until.After(act.Now) {
			until = act.Now
		}
		if read, err := readUntil(act); err != nil || !until.After(read) {
			return err
		}
		act.Done("")
		if act.Keys.All {
			return act.Tx.SetReportsReadUntil(until)
		}
		for _, keySeq := range act.Keys.Seqs {
			if err := act.Tx.SetReportsReadByMembers(keySeq, until); err != nil {
				return err
			}
		}
		return nil
	})
}
