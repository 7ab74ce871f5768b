package delivery_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"sayso/delivery"
	"sayso/store"
	"sayso/store/migratedtest"
	"sayso/store/postgrestest"
)

var (
	delivered = delivery.Outcome{}
	busy      = delivery.Outcome{Err: errBusy}
	refused   = delivery.Outcome{Err: errors.New("no"), Final: true}
)

// runner is a process's loop, whose attempts hang until the test ends them.
type runner struct {
	begun, failed chan struct{}
	ends          chan delivery.Outcome
	// stop returns once all that has ended is saved.
	stop func()
}

// lease starts a runner, and returns once that has a job under way.
func (f *fixture) lease(db *store.DB) runner {
	r := runner{begun: make(chan struct{}, 2), failed: make(chan struct{}, 2), ends: make(chan delivery.Outcome)}
	handle := func(ctx context.Context, _ store.Job) delivery.Outcome {
		r.begun <- struct{}{}
		select {
		case outcome := <-r.ends:
			return outcome
		case <-ctx.Done():
			return delivery.Outcome{Err: ctx.Err()}
		}
	}
	r.stop = f.runLoop(&delivery.Loop{
		DB: db, Kinds: map[string]delivery.Kind{testKind: {Handle: handle, Retries: []time.Duration{time.Minute}, PerDestination: 1}},
		Attempted: func(store.Job, time.Duration) { r.failed <- struct{}{} },
	})
	<-r.begun
	return r
}

// end returns once the outcome will be saved. A failure that came with the runner's stop would not be.
func (r runner) end(outcome delivery.Outcome) {
	r.ends <- outcome
	if outcome.Err != nil {
		<-r.failed
	}
}

func (f *fixture) queueOne() { f.queue(1, store.Job{Lane: store.Lane{Destination: "a"}}) }

func (f *fixture) change(edit func(*store.Job)) {
	job, _ := f.job("1")
	edit(&job)
	f.write(func(tx *store.Tx) error { return tx.UpdateJob(&job) })
}

func (f *fixture) requeue() {
	f.change(func(job *store.Job) { job.Requeue(f.clock.Now()) })
}

func TestWhatBecomesOfAJobWhileItIsUnderWay(t *testing.T) {
	retry := (*fixture).requeue
	skip := func(f *fixture) { f.change(func(job *store.Job) { job.State = store.JobSkipped }) }
	remove := func(f *fixture) { f.write(func(tx *store.Tx) error { return tx.DeleteJob(1) }) }
	for name, c := range map[string]struct {
		meanwhile        func(*fixture)
		outcome          delivery.Outcome
		stored, recorded string
	}{
		"retried, and fails":        {retry, refused, "waiting", "waiting false"},
		"retried, and is delivered": {retry, delivered, "done", "done false"},
		"skipped, and fails":        {skip, busy, "skipped", "skipped false"},
		"skipped, and is delivered": {skip, delivered, "done", "done false"},
		"deleted, and fails":        {remove, refused, "", ""},
		"deleted, and is delivered": {remove, delivered, "", "done true"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.queueOne()
			f.requeue() // within the same millisecond as the next
			r := f.lease(f.db)
			c.meanwhile(f)
			var recorded string
			c.outcome.Record = func(_ *store.Tx, job store.Job) error {
				recorded = fmt.Sprint(job.State, " ", job.Deleted)
				return store.ErrNotFound
			}
			r.end(c.outcome)
			if c.stored == store.JobWaiting {
				<-r.begun
			}
			r.stop()
			job, history := f.job("1")
			if job.State != c.stored || recorded != c.recorded || len(r.begun) > 0 || c.stored != "" && len(history) != 1 {
				t.Errorf("stored as %q with %v, recorded as %q, begun %d times too often", job.State, history, recorded, len(r.begun))
			}
		})
	}
}

func TestAJobWithNoRequestIsDeletedOnceItHasEnded(t *testing.T) {
	for state, outcome := range map[string]delivery.Outcome{
		store.JobDone: delivered, store.JobFailed: refused, store.JobSkipped: {Skip: "no need"}, store.JobWaiting: busy,
	} {
		t.Run(state, func(t *testing.T) {
			f := newFixture(t)
			f.request.Seq = 0
			f.queueOne()
			r := f.lease(f.db)
			var recorded store.Job
			outcome.Record = func(tx *store.Tx, job store.Job) (err error) {
				recorded, err = tx.Job(job.Seq)
				return err
			}
			r.end(outcome)
			r.stop()
			if job, _ := f.job("1"); recorded.State != state || (job.Seq != 0) != (state == store.JobWaiting) {
				t.Errorf("Record found %+v, and %+v is left", recorded, job)
			}
		})
	}
}

func TestADeposedRunnerOverwritesOnlyAFailureAndOnlyWithADelivery(t *testing.T) {
	for name, c := range map[string]struct {
		newer, late delivery.Outcome
		// want is the job's state and its count of attempts, the codes in its history, and who has recorded.
		want string
	}{
		"a failure after a delivery":  {delivered, busy, "done 1 [1] [newer]"},
		"a refusal after a delivery":  {delivered, refused, "done 1 [1] [newer]"},
		"a delivery after a delivery": {delivered, delivered, "done 1 [1] [newer]"},
		"a refusal after a failure":   {busy, refused, "waiting 1 [1] [newer]"},
		"a failure after a refusal":   {refused, busy, "failed 1 [1] [newer]"},
		"a skip after a failure":      {busy, delivery.Outcome{Skip: "no need"}, "waiting 1 [1] [newer]"},
		"a delivery after a failure":  {busy, delivered, "done 2 [1 2] [newer late]"},
		"a delivery after a refusal":  {refused, delivered, "done 2 [1 2] [newer late]"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.queueOne()
			deposed, successor := f.lease(f.db), f.lease(f.open())
			var recorded []string
			finish := func(r runner, who string, code int, outcome delivery.Outcome) {
				outcome.Code = code
				outcome.Record = func(*store.Tx, store.Job) error {
					recorded = append(recorded, who)
					return nil
				}
				r.end(outcome)
				r.stop()
			}
			finish(successor, "newer", 1, c.newer)
			finish(deposed, "late", 2, c.late)

			job, history := f.job("1")
			var codes []int
			for _, attempt := range history {
				codes = append(codes, attempt.Code)
			}
			if got := fmt.Sprint(job.State, " ", job.Attempts, " ", codes, " ", recorded); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// complaints is a log that tells of each line.
type complaints chan string

func (c complaints) Write(line []byte) (int, error) {
	c <- string(line)
	return len(line), nil
}

func TestAnOutcomeWhoseCommitStayedInDoubtIsSavedOnce(t *testing.T) {
	for state, outcome := range map[string]delivery.Outcome{store.JobDone: delivered, store.JobWaiting: busy} {
		t.Run(state, func(t *testing.T) {
			t.Parallel() // the store tries for some seconds to settle the doubt
			f := newFixtureOn(t, store.Source{URL: migratedtest.Postgres(t)})
			f.queueOne()
			network, err := postgrestest.NewNetwork(f.source.URL, 0)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(network.Close)
			logged := make(complaints, 100)
			f.source.URL, f.log = network.URL, slog.NewTextHandler(logged, nil)
			r := f.lease(f.open())

			recorded := 0
			outcome.Record = func(*store.Tx, store.Job) error {
				recorded++
				return nil
			}
			network.CutAtCommit(true, postgrestest.Down)
			r.end(outcome)
			for line := ""; !strings.Contains(line, store.ErrUncertain.Error()); {
				line = <-logged
			}
			network.Set(postgrestest.Up)
			if err := f.clock.BlockUntilContext(t.Context(), 2); err != nil { // the loop's timer, and that for saving again
				t.Fatal(err)
			}
			f.clock.Advance(5 * time.Second)
			r.stop()
			job, history := f.job("1")
			if job.State != state || job.Attempts != 1 || len(history) != 1 || recorded != 1 {
				t.Errorf("recorded %d times, and stored as %+v with %v", recorded, job, history)
			}
			for len(logged) > 0 {
				if line := <-logged; strings.Contains(line, "cannot save") {
					t.Errorf("the second try failed too: %s", line)
				}
			}
		})
	}
}

func TestAJobThatFindsTheStoreAwayLosesNoAttempt(t *testing.T) {
	f := newFixture(t)
	f.queueOne()
	began := make(chan struct{})
	stop := f.runKinds(map[string]delivery.Kind{testKind: {Handle: func(context.Context, store.Job) delivery.Outcome {
		close(began)
		return delivery.Outcome{Err: fmt.Errorf("reading the event: %w", store.ErrUnavailable)}
	}}})
	<-began
	job, history := f.job("1")
	for job.State == store.JobWaiting && !job.DueAt.After(f.clock.Now()) { // until the outcome is saved
		<-time.After(time.Millisecond)
		job, history = f.job("1")
	}
	stop()
	if job.State != store.JobWaiting || job.Attempts != 0 || len(history) != 0 {
		t.Fatalf("got %+v, with the history %+v", job, history)
	}
	f.clock.Advance(5 * time.Second)
	f.run(func(context.Context, store.Job) delivery.Outcome { return delivered })
	if job := f.tried(); job.State != store.JobDone || job.Attempts != 1 {
		t.Errorf("got %+v", job)
	}
}
