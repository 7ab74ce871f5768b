package app_test

import (
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const jumpWarning = "the clock has jumped ahead"

func (s *site) sweep() {
	s.t.Helper()
	must(s.Retention.Sweep(s.t.Context()))(s.t)
}

// run lets time pass with Sayso running.
func (s *site) run(d time.Duration) {
	s.t.Helper()
	s.sweep()
	s.clock.Advance(d)
	s.sweep()
}

// stopFor is a stop, or a start with a clock that is that far ahead: Sayso cannot tell them apart.
func (s *site) stopFor(d time.Duration) {
	s.t.Helper()
	s.sweep()
	s.stop()
	s.clock.Advance(d)
	s.serve()
}

func (s *site) answered(rest string) wire.Created {
	s.t.Helper()
	c := s.create(`{"title":"a"` + rest + `}`)
	s.answer(c.Links[0].URL, hello).is(201)
	return c
}

func TestAStartWithTheClockAheadAnnouncesEndsAndDeletesNothingForADay(t *testing.T) {
	s := start(t, allowLoopback)
	hooks := newReceiver(t)
	open, answered := s.create(`{"title":"a","approval":{},"webhookUrl":"`+hooks.url+`"}`), s.answered("")
	s.stopFor(40 * day)

	equal(t, decode[wire.Event](s.awaitPosts(hooks, 1)[0]).Type, wire.EventExpired)
	equal(t, s.status(open).Verdict, "expired")
	s.run(12 * time.Hour)
	contains(t, s.log.String(), jumpWarning)
	contains(t, s.log.String(), "ahead=40d held_for=1d")

	s.stopFor(10 * time.Hour) // which does not count
	s.run(11 * time.Hour)
	equal(t, s.stored(open) && s.stored(answered), true)
	s.run(time.Hour)
	equal(t, s.stored(open) || s.stored(answered), false)
	contains(t, s.log.String(), "deletions go by the clock again")
}

func TestAClockThatIsPutRightHasCostNoAnswer(t *testing.T) {
	s := start(t)
	clock := s.useWallClock()
	open, answered := s.create(`{"title":"a"}`), s.answered("")
	s.sweep()
	clock.jump(3650 * day)
	s.run(time.Hour)
	s.api("GET", "/v1/requests/"+answered.RequestID+"/status", "").fails(fault.NotFound)
	clock.jump(-3650 * day)
	s.sweep()
	equal(t, len(s.status(answered).Responses), 1)
	equal(t, s.status(open).Status, "expired") // which was announced, and so stands

	// Nor is anything kept for the ten years.
	s.run(30 * day)
	equal(t, s.stored(answered), false)
	s.run(7 * day)
	equal(t, s.stored(open), false)
}

func TestAHoldKeepsOnlyWhatTheJumpMadeDue(t *testing.T) {
	s := start(t)
	soon, later := s.answered(`,"retention":"2h"`), s.answered(`,"retention":"2d"`)
	s.stopFor(3 * day)
	erased := s.answered("")
	s.close(erased, "?erase=true").is(200)
	s.run(3 * time.Hour)
	equal(t, s.stored(soon) || s.stored(erased), false)
	equal(t, s.stored(later), true)

	// A second weekend does not begin the first one's day again.
	s.stopFor(3 * day)
	s.run(21 * time.Hour)
	equal(t, s.stored(later), false)
}

func TestPurgeSaysWhatAJumpHoldsAndCanBeToldThatTheClockIsRight(t *testing.T) {
	s := start(t)
	answered := s.answered("")
	s.sweep()
	s.stop()
	s.clock.Advance(40 * day)
	report, _ := s.shell().exits(1, "doctor") // since nothing serves
	contains(t, report, "it has jumped 40d ahead")
	contains(t, s.shell().prints("purge"), "Purged in part. The clock has jumped 40d ahead")
	equal(t, s.stored(answered), true)
	lacks(t, s.shell().prints("purge", "--trust-clock"), "jumped")
	equal(t, s.stored(answered), false)
}

func TestAnEndThatIsAnnouncedLateCanStillBeRead(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","expiresIn":"1h","retention":"2h"}`)
	s.stopFor(20 * time.Hour)
	s.sweep()
	lacks(t, s.log.String(), jumpWarning)
	equal(t, s.status(c).Status, "expired")
	equal(t, len(s.events()), 1)
	s.run(time.Hour)
	equal(t, s.stored(c), false)
}

func TestWhatIsHeldCanBeExportedAndErased(t *testing.T) {
	s := start(t)
	clock := s.useWallClock()
	erased, foreign := s.answered(`,"audience":{"recipients":[{"email":"`+kim+`"}]}`), s.answered("")
	s.sweep()
	clock.jump(40 * day)
	s.sweep()
	equal(t, len(must(s.Retention.ExportPerson(t.Context(), operator, kim))(t).Requests), 1)
	s.close(erased, "?erase=true").fails(fault.NotFound)
	s.as(s.newKey("other", wire.KeyInput{})).close(foreign, "?erase=true").fails(fault.NotFound)
	clock.jump(-40 * day)
	s.sweep()
	equal(t, s.stored(erased), false)
	equal(t, len(s.status(foreign).Responses), 1)
}

func TestASaysoThatRunsForMomentsStillDeletes(t *testing.T) {
	s := start(t)
	answered := s.answered("")
	for week := 1; week <= 6; week++ {
		s.stopFor(7 * day)
		s.sweep()
		equal(t, s.stored(answered), week < 6) // it is due in the fifth
	}
}

func TestFrequentPurgesDoNotKeepAHoldFromEnding(t *testing.T) {
	s := start(t)
	answered := s.answered("")
	s.stopFor(40 * day)
	s.sweep()
	for range 4 {
		s.clock.Advance(5 * time.Minute)
		s.shell().prints("purge")
		s.run(6 * time.Hour)
	}
	equal(t, s.stored(answered), false)
}
