package app_test

import (
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// stored reports whether a request's row is still there, even if it counts as gone.
func (s *site) stored(c wire.Created) bool {
	s.t.Helper()
	db := s.openStore()
	defer db.Close()
	return db.Read(s.t.Context(), func(tx *store.Tx) error {
		_, err := tx.RequestByID(c.RequestID)
		return err
	}) == nil
}

func TestASweepDeletesSmallAndLargeRequestsAndNoOthers(t *testing.T) {
	s := start(t)
	due := []wire.Created{s.crowd(500, "a"), s.crowd(1001, "a")}
	for range 60 {
		due = append(due, s.create(`{"title":"a"}`))
	}
	s.clock.Advance(time.Second)
	kept := s.crowd(3, "a")
	s.run(7 * day)
	s.run(30*day - time.Second)
	for _, c := range due {
		equal(t, s.stored(c), false)
	}
	equal(t, len(s.status(kept).Responses), 3)
}

func TestASweepDeletesFeedbackAfterTheDefaultRetention(t *testing.T) {
	s := start(t, "SAYSO_RETENTION_DEFAULT=2d")
	s.agent().call("sendFeedback", `{"message":"Fine."}`).is(200)
	for _, want := range []int{1, 0} {
		s.clock.Advance(day)
		must(s.Retention.Sweep(t.Context()))(t)
		equal(t, len(s.stats(1).Feedback), want)
	}
}
