package delivery_test

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/delivery"
	"sayso/store"
	"sayso/store/migratedtest"
	"sayso/store/postgrestest"
)

const testKind = "test"

var onPostgres = flag.Bool("postgres", false, "run the tests on PostgreSQL, in place of SQLite")

func TestMain(m *testing.M) { os.Exit(postgrestest.Main(m)) }

type fixture struct {
	t       testing.TB
	source  store.Source
	db      *store.DB
	clock   *clockwork.FakeClock
	log     slog.Handler
	request store.Request
	queued  int
}

func newFixture(t testing.TB) *fixture { return newFixtureOn(t, migratedSource(t)) }

func newFixtureOn(t testing.TB, source store.Source) *fixture {
	f := &fixture{t: t, source: source, log: slog.DiscardHandler, clock: clockwork.NewFakeClock()}
	f.db = f.open()
	now := f.clock.Now()
	f.request = store.Request{ID: "req", KeySeq: 1, CreatedAt: now, ExpiresAt: now, DeleteAt: now}
	f.write(func(tx *store.Tx) error { return tx.InsertRequest(&f.request, store.RequestHashes{}) })
	return f
}

func migratedSource(t testing.TB) store.Source {
	if *onPostgres {
		return store.Source{URL: migratedtest.Postgres(t)}
	}
	dir := t.TempDir()
	migratedtest.Write(t, dir)
	return store.Source{Dir: dir}
}

func (f *fixture) open() *store.DB {
	db, err := store.Open(f.t.Context(), f.source, store.Secret{Key: make([]byte, 32)}, store.Options{})
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = db.Close() })
	return db
}

func (f *fixture) write(fn func(*store.Tx) error) {
	if err := f.db.Write(f.t.Context(), fn); err != nil {
		f.t.Fatal(err)
	}
}

// queue adds n of each job. Their IDs count from 1.
func (f *fixture) queue(n int, jobs ...store.Job) {
	f.write(func(tx *store.Tx) error {
		for _, job := range slices.Repeat(jobs, n) {
			f.queued++
			job.ID, job.Kind, job.DueAt = fmt.Sprint(f.queued), cmp.Or(job.Kind, testKind), cmp.Or(job.DueAt, store.AtOnce())
			job.RequestSeq, job.CreatedAt = f.request.Seq, f.clock.Now()
			if err := tx.InsertJob(&job); err != nil {
				return err
			}
		}
		return nil
	})
}

// job returns the zero Job for one that has been deleted.
func (f *fixture) job(id string) (job store.Job, history []store.Attempt) {
	err := f.db.Read(f.t.Context(), func(tx *store.Tx) (err error) {
		job, err = tx.JobByID(id)
		if err != nil {
			return store.IgnoreMissing(err)
		}
		history, err = tx.Attempts(job.Seq)
		return err
	})
	if err != nil {
		f.t.Fatal(err)
	}
	return job, history
}

func (f *fixture) run(handle func(context.Context, store.Job) delivery.Outcome) (stop func()) {
	return f.runKinds(map[string]delivery.Kind{testKind: {Handle: handle, Retries: []time.Duration{time.Second}, PerDestination: 4}})
}

func (f *fixture) runKinds(kinds map[string]delivery.Kind) (stop func()) {
	return f.runLoop(&delivery.Loop{DB: f.db, Kinds: kinds})
}

func (f *fixture) runLoop(loop *delivery.Loop) (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	loop.Clock, loop.Log = f.clock, slog.New(f.log)
	var running sync.WaitGroup
	running.Go(func() { loop.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	f.t.Cleanup(stop)
	return stop
}

// tried returns the first job once it has been tried.
func (f *fixture) tried() (job store.Job) {
	changed, stop := f.db.Watch(store.DeliveriesTopic(f.request.Seq))
	defer stop()
	for ; ; <-changed {
		job, _ = f.job("1")
		if job.Attempts > 0 {
			return job
		}
	}
}

func TestHangingReceiversDelayNobodyElse(t *testing.T) {
	f := newFixture(t)
	for i := range 100 {
		f.queue(10, store.Job{Lane: store.Lane{Destination: fmt.Sprint("dead", i)}})
	}
	var hanging atomic.Int32
	healthy := make(chan struct{})
	f.run(func(ctx context.Context, job store.Job) delivery.Outcome {
		if job.Destination == "healthy" {
			close(healthy)
			return delivery.Outcome{}
		}
		hanging.Add(1)
		<-ctx.Done()
		return delivery.Outcome{Err: ctx.Err()}
	})
	f.queue(1, store.Job{Lane: store.Lane{Destination: "healthy"}})
	<-healthy
	if n := hanging.Load(); n >= 256 {
		t.Errorf("%d jobs are under way", n)
	}
}

func TestTheLoopSleepsUntilAJobIsDue(t *testing.T) {
	f := newFixture(t)
	due := f.clock.Now().Add(10 * time.Second).Truncate(time.Millisecond)
	f.queue(1, store.Job{Lane: store.Lane{Destination: "a"}, DueAt: due})
	ran := make(chan time.Time, 1)
	f.run(func(context.Context, store.Job) delivery.Outcome {
		ran <- f.clock.Now()
		return delivery.Outcome{}
	})
	if err := f.clock.BlockUntilContext(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	f.clock.Advance(f.clock.Until(due))
	if at := <-ran; !at.Equal(due) {
		t.Errorf("it ran at %s, want %s", at, due)
	}
}

func TestAJobThatStoppingCutOffRunsAgainAtOnce(t *testing.T) {
	f := newFixture(t)
	f.queue(1, store.Job{Lane: store.Lane{Destination: "a"}})
	began := make(chan struct{})
	stop := f.run(func(ctx context.Context, _ store.Job) delivery.Outcome {
		close(began)
		<-ctx.Done()
		return delivery.Outcome{Err: ctx.Err()}
	})
	<-began
	stop()
	f.run(func(context.Context, store.Job) delivery.Outcome { return delivery.Outcome{} })
	if job := f.tried(); job.State != store.JobDone || job.Attempts != 1 {
		t.Errorf("got %+v", job)
	}
}

func TestAFollowerWaitsForItsChain(t *testing.T) {
	f := newFixture(t)
	lane := store.Lane{Destination: "a"}
	f.queue(1, store.Job{Lane: lane, Chain: 1, Purpose: "first"})
	f.queue(1, store.Job{Lane: lane, Chain: 1, Follows: true, Purpose: "last"})
	f.queue(1, store.Job{Lane: lane, Chain: 2, Follows: true, Purpose: "other"})
	order, otherDone := make(chan string, 3), make(chan struct{})
	f.run(func(_ context.Context, job store.Job) delivery.Outcome {
		if job.Purpose == "first" {
			<-otherDone
		}
		if order <- job.Purpose; job.Purpose == "other" {
			close(otherDone)
		}
		return delivery.Outcome{}
	})
	if got := <-order + " " + <-order + " " + <-order; got != "other first last" {
		t.Errorf("got %s", got)
	}
}

func TestHowAFailureIsTreated(t *testing.T) {
	failure := errors.New("no")
	for name, c := range map[string]struct {
		outcome func() delivery.Outcome
		state   string
		wait    time.Duration
	}{
		"final":       {func() delivery.Outcome { return delivery.Outcome{Err: failure, Final: true} }, store.JobFailed, 0},
		"a panic":     {func() delivery.Outcome { panic("oops") }, store.JobWaiting, time.Second},
		"a wish":      {func() delivery.Outcome { return delivery.Outcome{Err: failure, RetryAfter: time.Minute} }, store.JobWaiting, time.Minute},
		"a long wish": {func() delivery.Outcome { return delivery.Outcome{Err: failure, RetryAfter: 1000 * time.Hour} }, store.JobWaiting, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.queue(1, store.Job{Lane: store.Lane{Destination: "a"}})
			f.run(func(context.Context, store.Job) delivery.Outcome { return c.outcome() })
			job := f.tried()
			wait := job.DueAt.Sub(f.clock.Now().Truncate(time.Millisecond))
			if job.State != c.state || c.wait > 0 && (wait < c.wait || wait > c.wait*11/10+time.Millisecond) {
				t.Errorf("got %s, due in %s", job.State, wait)
			}
		})
	}
}
