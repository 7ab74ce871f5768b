package retention

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/wire"
	"sayso/store"
)

// A clock that is ahead would have everything deleted early, and Sayso cannot tell it from having been stopped for as long.
// So deletions go by the clock less its jumps, until each jump has stood for a day of running. Older deletions go on meanwhile.
const (
	leastJump = 24 * time.Hour
	holdFor   = 24 * time.Hour
	// standsAfter ends a jump's hold by the date, or a Sayso that only ever runs for minutes would delete nothing.
	standsAfter = 7 * 24 * time.Hour
	// noteEvery is how often running is written down. A kill loses that much of a hold's day.
	noteEvery = 10 * time.Minute
)

// Hold is how far deletions are behind the clock, and for how much more running. Both are 0 if they are not.
type Hold struct{ Ahead, For time.Duration }

func holdOf(jumps []store.ClockJump) (h Hold) {
	for _, j := range jumps {
		h.Ahead += j.Ahead
		h.For = max(h.For, j.HeldFor)
	}
	return h
}

// Rounded returns Ahead and For as people are told them.
func (h Hold) Rounded() (ahead, left wire.Duration) {
	return wire.Duration(h.Ahead.Round(time.Hour)), wire.Duration(max(time.Minute, h.For.Round(time.Minute)))
}

// HoldAt returns the hold that a start at some time would find.
func HoldAt(tx *store.Tx, now time.Time) (Hold, error) {
	record, err := tx.ClockRecord()
	jumps, _ := jumpsAfter(record, now, 0)
	return holdOf(jumps), err
}

// clockWatch is when this process last wrote the record.
type clockWatch struct {
	sync.Mutex
	// noted has its monotonic reading, which no setting of the clock moves. ranAt is the same as stored.
	noted, ranAt time.Time
}

// ranSince returns how long this process has run since it wrote the record. Another
// may have written it since, as a purge does. That counts for nothing unless it saw a jump.
func (w *clockWatch) ranSince(recorded time.Time, clock clockwork.Clock) (ran time.Duration, ours bool) {
	if w.noted.IsZero() {
		return 0, false
	}
	ran = clock.Since(w.noted)
	if later := recorded.Sub(w.ranAt); later < 0 || later > ran+time.Minute {
		return 0, false
	}
	return ran, true
}

// watchClock returns the time, and the hold that goes with it.
func (s *Service) watchClock(ctx context.Context) (now time.Time, hold Hold, err error) {
	s.clock.Lock()
	defer s.clock.Unlock()
	var before store.ClockRecord
	err = s.core.Read(ctx, func(tx *store.Tx) (err error) {
		before, err = tx.ClockRecord()
		return err
	})
	if err != nil {
		return now, hold, err
	}
	reading := s.core.Clock.Now()
	now = reading.UTC().Truncate(time.Millisecond)
	ran, ours := s.clock.ranSince(before.RanAt, s.core.Clock)
	if ours {
		before.RanAt = s.clock.ranAt
	}
	jumps, jumped := jumpsAfter(before, now, ran)
	hold = holdOf(jumps)
	if ours && ran < noteEvery && jumped == 0 {
		return now, hold, nil
	}
	err = s.core.Write(ctx, func(tx *store.Tx) error { return tx.SetClockRecord(store.ClockRecord{RanAt: now, Jumps: jumps}) })
	if errors.Is(err, store.ErrUnavailable) { // the next look comes to the same
		return now, hold, nil
	}
	s.clock.noted, s.clock.ranAt = reading, now
	s.logHold(ctx, holdOf(before.Jumps), hold, jumped > 0 || !ours)
	return now, hold, err
}

// jumpsAfter returns the jumps that are held after some running, and how far the clock has jumped meanwhile, if it has.
func jumpsAfter(before store.ClockRecord, now time.Time, ran time.Duration) (jumps []store.ClockJump, jumped time.Duration) {
	for _, j := range before.Jumps {
		j.HeldFor -= ran
		if j.HeldFor > 0 && now.Sub(j.SeenAt) < standsAfter {
			jumps = append(jumps, j)
		}
	}
	jumped = now.Sub(before.RanAt.Add(ran))
	switch {
	case before.RanAt.IsZero(), jumped.Abs() < leastJump/2, jumped > 0 && jumped < leastJump:
		return jumps, 0
	case jumped > 0:
		return append(jumps, store.ClockJump{SeenAt: now, Ahead: jumped, HeldFor: holdFor}), jumped
	}
	return undone(jumps, -jumped), jumped
}

// undone returns what is left of some jumps after the clock has been put back.
func undone(jumps []store.ClockJump, back time.Duration) []store.ClockJump {
	for i := range slices.Backward(jumps) {
		part := min(back, jumps[i].Ahead)
		jumps[i].Ahead -= part
		back -= part
	}
	return slices.DeleteFunc(jumps, func(j store.ClockJump) bool { return j.Ahead < leastJump })
}

func (s *Service) logHold(ctx context.Context, before, now Hold, news bool) {
	switch {
	case now.Ahead > 0 && news:
		ahead, left := now.Rounded()
		s.core.Log.WarnContext(ctx, "the clock has jumped ahead, or Sayso was not in use for long: check the date. What that makes due is not deleted yet",
			"ahead", ahead.String(), "held_for", left.String())
	case now.Ahead == 0 && before.Ahead > 0:
		s.core.Log.InfoContext(ctx, "deletions go by the clock again")
	}
}

// trustClock ends any hold.
func (s *Service) trustClock(ctx context.Context) error {
	s.clock.Lock()
	defer s.clock.Unlock()
	return s.core.Write(ctx, func(tx *store.Tx) error { return tx.SetClockRecord(store.ClockRecord{RanAt: s.core.Now()}) })
}
