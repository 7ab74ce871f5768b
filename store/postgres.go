package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"sayso/store/pipeline"
)

const (
	// Past 64 savepoints in one transaction, the server's cache of them overflows and every read slows down.
	postgresMaxGroup = 32
	postgresReaders  = 8
	// writerSettings have the server free the write lock of a node that has frozen, or lost its network. One that stops in
	// the middle of a round trip does not count as idle. That is left to TCP, and to evictFrozenWriter.
	writerSettings = `SET idle_in_transaction_session_timeout = '5s';
		SET tcp_keepalives_idle = 2; SET tcp_keepalives_interval = 1; SET tcp_keepalives_count = 3; SET tcp_user_timeout = '5s'`
	// readerSettings keep such a node's view of the data from holding up vacuuming and migrations for hours.
	readerSettings = "SET idle_in_transaction_session_timeout = '1min'"
	// For doubtPatience the writer tries to learn what became of a commit whose reply was lost. That outlasts a restart of the server.
	doubtPatience = 5 * time.Second
	redialEvery   = 200 * time.Millisecond
)

// postgresEngine keeps the data on a server that several nodes share. They write one at a time, as processes do on a file.
type postgresEngine struct {
	db      *DB
	server  *postgresServer
	writing *postgresSession
	// writerID marks this process's commits and notifications, and commits numbers the former.
	writerID atomic.Int64
	commits  int64

	stopListening func()
}

func (db *DB) openPostgres(ctx context.Context, url string, secret Secret, opts Options) error {
	s, err := connectPostgres(ctx, url, writerSettings)
	if err != nil {
		return err
	}
	e := &postgresEngine{db: db, server: s.server, writing: s}
	e.takeNewID()
	err = s.upgrade(ctx, secret)
	if err == nil {
		e.stopListening, err = e.listen(ctx)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("%s: %w", postgresName(url), classify(err)), s.close())
	}
	db.engine = e
	db.readers = newReaders(db, postgresReaders)
	db.writer = newWriter(db, s, min(cmp.Or(opts.MaxGroup, postgresMaxGroup), postgresMaxGroup))
	return nil
}

func (e *postgresEngine) takeNewID() { e.writerID.Store(rand.Int64()) } //nolint:gosec // it need only differ from the others

func (e *postgresEngine) openReader() (session, error) { return e.server.session(readerSettings), nil }

// begin takes one round trip, which also brings the format's version and the last seqs.
func (e *postgresEngine) begin() error {
	s := e.writing
	if err := s.begin(); err != nil {
		return err
	}
	var version int
	err := s.query(func(scan scanFunc) (bool, error) {
		var table string
		var seq int64
		err := scan(&version, &table, &seq)
		s.lastSeqs[table] = seq
		return true, err
	}, `SELECT version, coalesce(name, ''), coalesce(seq, 0) FROM data_format LEFT JOIN last_seqs ON TRUE`)
	if err == nil && version > currentVersion() {
		return errOutdated
	}
	if hasPostgresCode(err, lockNotAvailable) {
		return errors.Join(err, e.evictFrozenWriter())
	}
	return err
}

// evictFrozenWriter ends the connection of a node that holds the write lock, and stopped while it was sending.
// The server does not count that as idle, and TCP notices nothing while the node's machine, or a proxy, still answers.
func (e *postgresEngine) evictFrozenWriter() error {
	s := e.writing
	s.conn.Rollback()
	_, err := s.count(`SELECT pg_terminate_backend(pid) `+heldLocks+` AND classid = ? AND objid = ?
		AND state = 'active' AND wait_event = 'ClientRead' AND state_change < now() - interval '5s'`, s.server.space, writeLock)
	return err
}

func (e *postgresEngine) attempt(job *write) error {
	return e.writing.conn.Attempt(func() bool {
		err := job.call()
		job.err = cmp.Or(err, job.err)
		return job.err == nil
	}, func(err error) { job.err = cmp.Or(job.err, err) })
}

func (e *postgresEngine) commit(changed []Topic) error {
	e.commits++
	if err := errors.Join(e.saveSeqs(), e.announce(changed), e.markCommit()); err != nil {
		return err
	}
	err := e.writing.conn.Commit()
	if errors.Is(err, pipeline.ErrInDoubt) {
		return e.settleDoubt(err)
	}
	return err
}

func (e *postgresEngine) saveSeqs() (err error) {
	for table, seq := range e.writing.raised {
		err = errors.Join(err, e.writing.raiseSeq(table, seq))
	}
	return err
}

func (s *postgresSession) raiseSeq(table string, seq int64) error {
	return s.exec(`INSERT INTO last_seqs (name, seq) VALUES (?1, ?2) ON CONFLICT (name) DO UPDATE SET seq = greatest(last_seqs.seq, ?2)`, table, seq)
}

// markCommit leaves a trace by which settleDoubt can tell. A transaction's id would not do: after a crash the server may use it again.
func (e *postgresEngine) markCommit() error {
	if e.commits == 1 {
		if err := e.writing.exec(`DELETE FROM last_commits WHERE at < now() - interval '1 day'`); err != nil {
			return err
		}
	}
	return e.writing.exec(`INSERT INTO last_commits (writer, number, at) VALUES (?1, ?2, now())
		ON CONFLICT (writer) DO UPDATE SET number = ?2, at = now()`, e.writerID.Load(), e.commits)
}

// settleDoubt finds out what became of a commit whose reply was lost. It returns nil if that was kept.
func (e *postgresEngine) settleDoubt(cause error) error {
	for began := time.Now(); time.Since(began) < doubtPatience; time.Sleep(redialEvery) {
		kept, err := e.wasKept()
		switch {
		case err == nil && kept:
			return nil
		case err == nil:
			return fmt.Errorf("%w: it was lost during a commit, which was not kept", pipeline.ErrConnection)
		}
	}
	e.takeNewID() // so that this process, too, hears of the commit if it comes through yet
	return fmt.Errorf("%w: %w", ErrUncertain, cause)
}

// wasKept looks under the write lock, which is free only once the transaction in doubt has ended.
// It commits a write of its own, since that waits for a synchronous standby to have all before it.
func (e *postgresEngine) wasKept() (bool, error) {
	s := e.writing
	defer s.conn.Rollback()
	if err := s.begin(); err != nil {
		return false, err
	}
	marks, err := s.count(`UPDATE last_commits SET at = now() WHERE writer = ? AND number = ?`, e.writerID.Load(), e.commits)
	if err != nil {
		return false, err
	}
	return marks > 0, s.conn.Commit()
}

func (e *postgresEngine) rollback() { e.writing.conn.Rollback() }

// The server tends its WAL by itself, and tells of other nodes' commits unasked.

func (*postgresEngine) tend()                             {}
func (*postgresEngine) poll()                             {}
func (*postgresEngine) emptyLog(context.Context) error    { return nil }
func (*postgresEngine) isBacklogged(context.Context) bool { return false }

func (e *postgresEngine) close() error {
	e.stopListening()
	return e.writing.close()
}
