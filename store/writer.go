package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	sqlite3 "modernc.org/sqlite/lib"
)

const (
	defaultMaxGroup = 256
	cacheBytes      = 8 << 20
	lockPoll        = time.Millisecond
	slowWrite       = time.Second
	pollInterval    = 50 * time.Millisecond
	// Before it commits, the writer lets the goroutines run that are ready to. On a busy machine
	// they are about to write, and on an idle one there are none. More turns would keep the first waiting.
	mostYields = 3
)

var errClosed = fmt.Errorf("%w: it is closed", ErrUnavailable)

// writer commits all the writes that are waiting as one group, so that they
// share the cost of syncing the disk. It never waits for a group to fill.
type writer struct {
	db       *DB
	conn     *conn
	maxGroup int
	queue    chan *write
	solos    chan *write // those that need the connection outside any transaction
	stopping chan struct{}
	stopped  chan struct{}

	log      *slog.Logger
	slowLine rate.Sometimes // all who waited together share one

	catchingUp atomic.Bool // a reader's connection is moving the WAL

	wrote       bool
	dataVersion int64
	outdated    bool // a newer release has migrated the file
}

type write struct {
	fn   func(*Tx) error
	tx   Tx
	err  error
	done chan struct{}
}

func startWriter(ctx context.Context, db *DB, secret Secret, opts Options) (*writer, error) {
	c, err := db.openConn(fmt.Sprint("PRAGMA cache_size = ", -cacheBytes/1024))
	if err != nil {
		return nil, err
	}
	tx := &Tx{conn: c}
	err = upgrade{tx: tx, path: db.path, secret: secret, Migration: opts.Migration}.run(ctx)
	if err := errors.Join(err, tx.setBusyTimeout(lockPoll)); err != nil {
		return nil, errors.Join(err, c.close())
	}
	w := &writer{
		db: db, conn: c, maxGroup: cmp.Or(opts.MaxGroup, defaultMaxGroup),
		log: cmp.Or(opts.Log, slog.New(slog.DiscardHandler)), slowLine: rate.Sometimes{Interval: slowWrite},
		queue: make(chan *write), solos: make(chan *write), stopping: make(chan struct{}), stopped: make(chan struct{}),
	}
	w.poll()
	go w.run()
	return w, nil
}

func (w *writer) do(ctx context.Context, fn func(*Tx) error) error {
	began := time.Now()
	err := w.submit(ctx, w.queue, fn)
	if waited := time.Since(began); waited > slowWrite {
		w.slowLine.Do(func() {
			w.log.WarnContext(ctx, "writes are waiting: the disk is slow, or another process holds the database", "waited", waited.Round(time.Millisecond).String())
		})
	}
	return err
}

func (w *writer) alone(ctx context.Context, fn func(*Tx) error) error {
	return w.submit(ctx, w.solos, fn)
}

func (w *writer) submit(ctx context.Context, queue chan<- *write, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	job := &write{fn: fn, tx: Tx{conn: w.conn}, done: make(chan struct{})}
	select {
	case queue <- job:
	case <-ctx.Done():
		return ctx.Err()
	case <-w.stopping:
		return errClosed
	}
	<-job.done // whatever becomes of ctx: the caller must learn whether it was kept
	return job.err
}

func (w *writer) stop() error {
	close(w.stopping)
	<-w.stopped
	if w.wrote { // a command may have deleted something, with no server running to do this
		_ = (&Tx{conn: w.conn}).emptyShortLog() // SQLite tries too, when the last process closes the file
	}
	return w.conn.close()
}

func (w *writer) run() {
	defer close(w.stopped)
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case first := <-w.queue:
			w.commit(first)
			w.tendLog()
		case job := <-w.solos:
			job.err = job.call()
			w.db.notify(job.tx.changed)
			close(job.done)
		case <-poll.C:
			w.poll()
		case <-w.stopping:
			return
		}
	}
}

// commit runs first, and every write that is waiting by the time that it is done.
func (w *writer) commit(first *write) {
	tx := &Tx{conn: w.conn}
	group := []*write{first}
	w.wrote = true
	err := tx.lock()
	w.poll()
	if err == nil && w.outdated {
		err = fmt.Errorf("%w: %w", ErrUnavailable, ErrNewer)
	}
	for i, yields := 0, 0; err == nil; i++ {
		err = group[i].run(tx)
		if err != nil || len(group) == w.maxGroup {
			break
		}
		next := w.waiting()
		if next == nil && yields < mostYields {
			yields++
			runtime.Gosched()
			next = w.waiting()
		}
		if next == nil {
			break
		}
		group = append(group, next)
	}
	if err == nil {
		err = tx.exec("COMMIT")
	}
	if err != nil {
		_ = tx.exec("ROLLBACK") // it fails only if SQLite has already done so
	}
	// Or each of those who waited behind a lock would wait out the busy timeout again, in turn.
	if code(err) == sqlite3.SQLITE_BUSY {
		for next := w.waiting(); next != nil; next = w.waiting() {
			group = append(group, next)
		}
	}
	for _, job := range group {
		// Even a refusal may rest on an earlier write of the group, which is now lost.
		job.err = cmp.Or(err, job.err)
		if job.err == nil {
			w.db.notify(job.tx.changed)
		}
		close(job.done)
	}
}

// lock begins a write. It looks every lockPoll whether another process has let go. SQLite's own wait
// backs off to 100 ms, and would miss the short gaps between that process's batches for a second on end.
func (tx *Tx) lock() error {
	for began := time.Now(); ; {
		// IMMEDIATE, because a read that turns into a write would not wait.
		err := tx.exec("BEGIN IMMEDIATE")
		if code(err) != sqlite3.SQLITE_BUSY || time.Since(began) >= busyTimeout {
			return err
		}
	}
}

// waiting returns a write that is waiting, or nil.
func (w *writer) waiting() *write {
	select {
	case job := <-w.queue:
		return job
	default:
		return nil
	}
}

// run does one write under a savepoint. It returns an error only if the whole transaction is lost.
func (job *write) run(group *Tx) error {
	if err := group.exec("SAVEPOINT write"); err != nil {
		return err
	}
	job.err = job.call()
	if job.err != nil {
		if err := group.exec("ROLLBACK TO write"); err != nil {
			return errors.Join(job.err, err)
		}
	}
	return group.exec("RELEASE write")
}

func (job *write) call() (err error) {
	defer catch(&err)
	return job.fn(&job.tx)
}

// catch makes an error of a panic, on a goroutine that has nobody above it to recover.
func catch(err *error) {
	if p := recover(); p != nil {
		*err = fmt.Errorf("panic in a transaction: %v\n%s", p, debug.Stack())
	}
}

// poll notices other processes' commits. On the one connection that writes,
// data_version changes for nothing else.
func (w *writer) poll() {
	tx := &Tx{conn: w.conn}
	version, err := value[int64](tx, "PRAGMA data_version")
	if err != nil || version == w.dataVersion {
		return
	}
	w.dataVersion = version
	_, err = pendingMigrations(tx)
	w.outdated = errors.Is(err, ErrNewer)
	w.db.notifyAll()
}
