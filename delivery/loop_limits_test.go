package delivery_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"sayso/delivery"
	"sayso/store"
)

var errBusy = errors.New("429")

// service is a channel whose attempts a test can see. Each gets its outcome from answer, or hangs until the test ends it.
type service struct {
	*fixture
	answer func(store.Job) delivery.Outcome
	ends   chan delivery.Outcome

	mu    sync.Mutex
	lanes []string
	times []time.Duration // since the start
}

// withService runs a test in a bubble, where it can wait until the loop has done all that it will.
func withService(t *testing.T, test func(*testing.T, *service)) {
	if *onPostgres {
		t.Skip("a bubble never comes to rest while a connection listens for commits")
	}
	synctest.Test(t, func(t *testing.T) { test(t, &service{fixture: newFixture(t), ends: make(chan delivery.Outcome)}) })
}

func succeed(store.Job) delivery.Outcome { return delivery.Outcome{} }

func (s *service) start(limits delivery.Limits) {
	began := s.clock.Now()
	handle := func(ctx context.Context, job store.Job) delivery.Outcome {
		s.mu.Lock()
		s.lanes, s.times = append(s.lanes, job.Destination), append(s.times, s.clock.Since(began))
		s.mu.Unlock()
		if s.answer != nil {
			return s.answer(job)
		}
		select {
		case outcome := <-s.ends:
			return outcome
		case <-ctx.Done():
			return delivery.Outcome{Err: ctx.Err()}
		}
	}
	s.runKinds(map[string]delivery.Kind{testKind: {
		Handle: handle, Retries: []time.Duration{time.Minute}, Limits: limits,
		Urgent: func(lane store.Lane) bool { return strings.HasPrefix(lane.Destination, "urgent") },
	}})
	synctest.Wait()
}

func (s *service) add(n int, lane string) {
	s.queue(n, store.Job{Lane: store.Lane{Destination: lane}})
	synctest.Wait()
}

func (s *service) end(outcome delivery.Outcome) {
	s.ends <- outcome
	synctest.Wait()
}

func (s *service) pass(steps int, step time.Duration) {
	for range steps {
		s.clock.Advance(step)
		synctest.Wait()
	}
}

func (s *service) wantBegun(lanes string) {
	s.t.Helper()
	if got := strings.Join(s.lanes, " "); got != lanes {
		s.t.Fatalf("begun: %q, want %q", got, lanes)
	}
}

func TestOrdinaryLanesLeaveTheLastConnection(t *testing.T) {
	withService(t, func(_ *testing.T, s *service) {
		s.add(5, "a")
		s.start(delivery.Limits{Connections: 3})
		s.add(5, "b")
		s.wantBegun("a a")
		s.add(2, "urgent")
		s.wantBegun("a a urgent")
		s.end(delivery.Outcome{})
		s.wantBegun("a a urgent urgent")
		s.end(delivery.Outcome{})
		s.wantBegun("a a urgent urgent")
		s.end(delivery.Outcome{})
		s.wantBegun("a a urgent urgent b")
	})
}

func TestUrgentLanesGoFirstAndEqualsTakeTurns(t *testing.T) {
	withService(t, func(_ *testing.T, s *service) {
		s.answer = succeed
		for lane, n := range map[string]int{"a": 4, "b": 1, "c": 2, "urgent1": 3, "urgent2": 1} {
			s.add(n, lane)
		}
		s.start(delivery.Limits{Connections: 1})
		s.wantBegun("urgent1 urgent2 urgent1 urgent1 a b c a c a a")
	})
}

func TestThePaceIsReachedAndNeverPassed(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		s.answer = succeed
		s.add(100, "a")
		s.add(4, "urgent burst")
		s.start(delivery.Limits{PerMinute: 12})
		s.wantBegun(strings.TrimSpace(strings.Repeat("urgent burst ", 4)))
		for _, seconds := range []int{41, 36, 36, 36} {
			s.pass(seconds, time.Second)
			before := len(s.lanes)
			s.add(1, "urgent")
			s.pass(5, time.Second)
			if !slices.Contains(s.lanes[before:], "urgent") {
				t.Errorf("an urgent job waited for more than an interval: %v", s.times)
			}
		}
		s.pass(10, time.Second)
		if len(s.times) != 36 {
			t.Errorf("%d attempts in three minutes: %v", len(s.times), s.times)
		}
		for i := 12; i < len(s.times); i++ {
			if s.times[i]-s.times[i-12] < time.Minute {
				t.Errorf("13 attempts within a minute, up to %s", s.times[i])
			}
		}
	})
}

func TestAQuietMinutesFirstFewGoAtOnce(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		s.answer = succeed
		s.add(5, "a")
		s.start(delivery.Limits{PerMinute: 15})
		s.pass(4, 4*time.Second)
		if got := fmt.Sprint(s.times); got != "[0s 0s 0s 12s 16s]" {
			t.Errorf("begun at %s", got)
		}
	})
}

func TestOnlyAskingTheServiceUsesUpThePace(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		outcomes := []delivery.Outcome{{Skip: "no need"}, {Postpone: s.clock.Now().Add(time.Hour)}, {Unknown: true}, {Unknown: true, Code: 404}, {}, {}}
		s.answer = func(job store.Job) delivery.Outcome { return outcomes[job.Seq-1] }
		s.add(6, "a")
		s.start(delivery.Limits{PerMinute: 2})
		s.pass(6, 10*time.Second)
		if got := fmt.Sprint(s.times); got != "[0s 0s 0s 0s 30s 1m0s]" {
			t.Errorf("begun at %s", got)
		}
		if job, history := s.job("3"); job.State != store.JobSkipped || job.Detail != delivery.SkipUnknown || len(history) != 0 {
			t.Errorf("the unknown address: %+v, %v", job, history)
		}
	})
}

func TestAPauseStopsTheKindAndCostsNoRetry(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		s.add(1, "a")
		s.start(delivery.Limits{Connections: 1})
		for range 3 {
			s.end(delivery.Outcome{Err: errBusy, Code: 429, Pause: 10 * time.Second})
			s.pass(2, 5*time.Second)
		}
		if job, history := s.job("1"); job.State != store.JobWaiting || job.Attempts == 0 || job.Detail != "429" || len(history) != 3 {
			t.Errorf("after three pauses: %+v, %v", job, history)
		}
		s.end(delivery.Outcome{Err: errBusy, Pause: 1000 * time.Hour})
		s.add(1, "urgent")
		s.pass(2, 30*time.Minute)
		s.end(delivery.Outcome{})
		s.wantBegun("a a a a urgent a")
		if got := fmt.Sprint(s.times); got != "[0s 10s 20s 30s 1h0m30s 1h0m30s]" {
			t.Errorf("begun at %s", got)
		}
		s.end(delivery.Outcome{Err: errors.New("down")})
		if job, _ := s.job("1"); job.State != store.JobWaiting || job.Detail != "down" {
			t.Errorf("its one retry was lost: %+v", job)
		}
	})
}

func TestAJobThatAlwaysBringsAPauseLetsTheOthersPass(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		s.answer = func(job store.Job) delivery.Outcome {
			if job.ID == "1" {
				return delivery.Outcome{Err: errBusy, Pause: 10 * time.Second}
			}
			return delivery.Outcome{}
		}
		s.add(2, "a")
		s.queue(1, store.Job{Lane: store.Lane{Destination: "a"}, DueAt: s.clock.Now().Add(5 * time.Second)})
		s.start(delivery.Limits{Connections: 1})
		s.pass(2, 10*time.Second)
		for _, id := range []string{"2", "3"} {
			if job, _ := s.job(id); job.State != store.JobDone {
				t.Errorf("got %+v", job)
			}
		}
	})
}

func TestEndlessPausesEndAJob(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		s.answer = func(store.Job) delivery.Outcome { return delivery.Outcome{Err: errBusy, Pause: time.Hour} }
		s.add(1, "a")
		s.start(delivery.Limits{})
		s.pass(75, time.Hour)
		job, history := s.job("1")
		if job.State != store.JobFailed || len(s.times) != 73 || len(history) != store.AttemptsKept {
			t.Errorf("%s after %d attempts, of which %d are kept", job.State, len(s.times), len(history))
		}
		s.requeue()
		synctest.Wait()
		if job, _ := s.job("1"); job.State != store.JobWaiting || job.Attempts != 1 {
			t.Errorf("a retry does not begin the three days anew: %+v", job)
		}
	})
}

func TestAKindThatHangsDelaysNoOther(t *testing.T) {
	withService(t, func(t *testing.T, s *service) {
		var jobs []store.Job
		for i := range 300 {
			jobs = append(jobs, store.Job{Lane: store.Lane{Destination: fmt.Sprint(i)}})
		}
		s.queue(1, jobs...)
		s.runKinds(map[string]delivery.Kind{
			testKind: {Handle: func(ctx context.Context, _ store.Job) delivery.Outcome {
				<-ctx.Done()
				return delivery.Outcome{Err: ctx.Err()}
			}},
			"other": {Handle: func(context.Context, store.Job) delivery.Outcome { return delivery.Outcome{} }},
		})
		synctest.Wait()
		s.queue(1, store.Job{Lane: store.Lane{Kind: "other", Destination: "a"}})
		synctest.Wait()
		if job, _ := s.job("301"); job.State != store.JobDone {
			t.Errorf("got %+v", job)
		}
	})
}

// BenchmarkDispatch times one job from being queued to being handled, beside 30,000 that wait for the pace.
func BenchmarkDispatch(b *testing.B) {
	for _, lanes := range []int{1, 30, 1000} {
		b.Run(fmt.Sprint(lanes, " lanes"), func(b *testing.B) {
			f := newFixture(b)
			var jobs []store.Job
			for i := range lanes {
				jobs = append(jobs, store.Job{Lane: store.Lane{Destination: fmt.Sprint(i)}})
			}
			f.queue(30_000/lanes, jobs...)
			handled := make(chan struct{})
			f.runKinds(map[string]delivery.Kind{testKind: {
				Limits: delivery.Limits{Connections: 3, PerMinute: 30},
				Urgent: func(lane store.Lane) bool { return lane.Destination == "urgent" },
				Handle: func(_ context.Context, job store.Job) delivery.Outcome {
					if job.Destination != "urgent" {
						return delivery.Outcome{}
					}
					handled <- struct{}{}
					return delivery.Outcome{Skip: "so that it leaves the pace to the next"}
				},
			}})
			for b.Loop() {
				f.queue(1, store.Job{Lane: store.Lane{Destination: "urgent"}})
				<-handled
			}
		})
	}
}
