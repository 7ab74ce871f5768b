package operator

import (
	"cmp"
	"context"
	"math"
	"time"

	"sayso/app/identity"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// Note audits something that an admin has done outside the store, such as a backup.
func (s *Service) Note(ctx context.Context, p identity.Principal, action identity.Action, target string) error {
	return identity.Note(ctx, s.core, p, action, target)
}

// Audit returns a page of the audit log, the newest first.
func (s *Service) Audit(ctx context.Context, p identity.Principal, in wire.AuditInput) (out wire.Audit, err error) {
	faults := in.Faults()
	before, limit := paging.Audit.Position(&faults, in.Cursor), paging.Limit(&faults, in.Limit, paging.DefaultItems)
	if err := faults.Err(); err != nil {
		return out, err
	}
	err = identity.Do(ctx, s.core, p, identity.AuditRead, func(act *identity.Act) (err error) {
		var after int64
		if !in.Since.IsZero() {
			after, err = act.Tx.AuditSeqBefore(in.Since)
		}
		if err != nil {
			return err
		}
		entries, err := act.Tx.AuditEntriesBetween(after, cmp.Or(before, math.MaxInt64), limit+1)
		entries, out.Cursor, out.More = paging.Cut(paging.Audit, entries, limit, func(e store.AuditEntry) int64 { return e.Seq })
		for _, e := range entries {
			out.Entries = append(out.Entries, identity.Describe(e))
		}
		return err
	})
	return out, err
}

// FollowAudit hands over each entry from a time on, the oldest first, and then each new one, until ctx ends.
// The zero time begins with the next entry.
func (s *Service) FollowAudit(ctx context.Context, p identity.Principal, since time.Time, emit func(wire.AuditEntry) error) error {
	var after int64
	err := identity.Do(ctx, s.core, p, identity.AuditRead, func(act *identity.Act) (err error) {
		after, err = act.Tx.AuditSeqBefore(cmp.Or(since, time.UnixMilli(math.MaxInt64)))
		return err
	})
	if err != nil {
		return err
	}
	return s.core.Watch(ctx, func() (time.Duration, error) {
		for {
			var entries []store.AuditEntry
			err := identity.Do(ctx, s.core, p, identity.AuditRead, func(act *identity.Act) (err error) {
				entries, err = act.Tx.AuditEntriesAfter(after, paging.MaxItems)
				return err
			})
			if err != nil || len(entries) == 0 {
				return time.Hour, err
			}
			for _, e := range entries {
				if err := emit(identity.Describe(e)); err != nil {
					return 0, err
				}
				after = e.Seq
			}
		}
	}, store.AuditTopic())
}
