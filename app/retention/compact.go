package retention

import (
	"context"
	"time"

	"sayso/app/core"
	"sayso/app/identity"
	"sayso/store"
)

// Compacting holds up answers, so it is done at most daily. A small file takes
// milliseconds, and waits only for a burst of deletions to pass.
const (
	compactionGap = 24 * time.Hour
	smallFile     = 4 << 20
	smallFileGap  = 2 * time.Second
)

func (s *Service) compaction(ctx context.Context) (c store.Compaction, err error) {
	err = s.core.Read(ctx, func(tx *store.Tx) (err error) {
		c, err = tx.Compaction()
		return err
	})
	return c, err
}

// Compact rewrites the files if deletions call for it and it is time. Otherwise it returns when it will be, or the zero time.
func (s *Service) Compact(ctx context.Context) (due time.Time, err error) {
	c, err := s.compaction(ctx)
	if err != nil || !c.Owed {
		return due, err
	}
	gap, now := compactionGap, s.core.Now()
	if c.Bytes <= smallFile {
		gap = smallFileGap
	}
	if due := c.Last.Add(gap); now.Before(due) && !now.Before(c.Last) { // a clock set back must not put it off
		return due, nil
	}
	return time.Time{}, core.Translate(s.core.DB.Compact(ctx, now))
}

// Purge deletes what is due, and returns once the files are compacted. While
// there is a leader that is left to it, so that its answers queue rather than fail.
func (s *Service) Purge(ctx context.Context, p identity.Principal, hasLeader func() bool) error {
	if err := identity.Do(ctx, s.core, p, identity.Inspect, func(*identity.Act) error { return nil }); err != nil {
		return err
	}
	if _, err := s.Sweep(ctx); err != nil {
		return err
	}
	if err := s.core.Write(ctx, (*store.Tx).UrgeCompaction); err != nil {
		return err
	}
	err := s.core.Watch(ctx, func() (time.Duration, error) {
		if c, err := s.compaction(ctx); err != nil || !c.Last.IsZero() {
			return 0, err
		}
		if hasLeader() {
			return time.Second, nil
		}
		_, err := s.Compact(ctx)
		return 0, err
	}, store.DeadlinesTopic())
	if err != nil {
		return err
	}
	// Audited last, since on a full disk purging is what makes room for the entry.
	return identity.Note(ctx, s.core, p, identity.Purge, "")
}
