package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/store/postgrestest"
)

var testSecret = Secret{Key: make([]byte, keyBytes), Fingerprint: []byte("test")}

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it writes much data, one thing at a time, which takes a minute under the race detector")
	}
}

func TestMain(m *testing.M) { os.Exit(postgrestest.Main(m)) }

// onBoth runs a test on a new database of each kind.
func onBoth(t *testing.T, test func(*testing.T, Source)) {
	t.Run("SQLite", func(t *testing.T) { test(t, Source{Dir: t.TempDir()}) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, Source{URL: postgrestest.EmptyDatabase(t)}) })
}

func sqliteOf(db *DB) *sqliteEngine { return db.engine.(*sqliteEngine) }

func open(t *testing.T, dir string) *DB {
	t.Helper()
	return openAt(t, Source{Dir: dir})
}

func openAt(t *testing.T, source Source) *DB {
	t.Helper()
	db, err := Open(t.Context(), source, testSecret, Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func addKey(name string) func(*Tx) error {
	return func(tx *Tx) error {
		return tx.InsertKey(&Key{ID: name, Name: name, CreatedAt: time.Now()}, []byte(name))
	}
}

func keyNames(t *testing.T, db *DB) (names string) {
	t.Helper()
	err := db.Read(t.Context(), func(tx *Tx) (err error) {
		names, err = value[string](tx, `SELECT string_agg(name, ' ' ORDER BY name) FROM keys`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// asOneGroup has the writer take all of fns in one transaction, and returns their errors.
func asOneGroup(t *testing.T, source Source, fns ...func(*Tx) error) (*DB, []error) {
	db := openAt(t, source)
	c := db.writer.conn
	w := &writer{db: db, conn: c, maxGroup: len(fns), queue: make(chan *write, len(fns))}
	jobs := make([]*write, len(fns))
	for i, fn := range fns {
		jobs[i] = &write{fn: fn, tx: Tx{conn: c}, done: make(chan struct{})}
		w.queue <- jobs[i]
	}
	succeeds(t, db.writer.alone(t.Context(), func() error {
		w.commit(<-w.queue)
		return nil
	}))
	errs := make([]error, len(fns))
	for i, job := range jobs {
		<-job.done
		errs[i] = job.err
	}
	return db, errs
}

func TestAGroupSurvivesOneCallersErrorOrPanic(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		refused := errors.New("refused")
		db, errs := asOneGroup(t, source,
			addKey("a"),
			func(tx *Tx) error { return errors.Join(addKey("b")(tx), refused) },
			func(tx *Tx) error { panic(addKey("c")(tx)) },
			addKey("a"),
			addKey("d"),
		)
		if errs[0] != nil || !errors.Is(errs[1], refused) || errs[2] == nil || errs[3] == nil || errs[4] != nil {
			t.Errorf("got %v", errs)
		}
		if got := keyNames(t, db); got != "a d local" {
			t.Errorf("got %q", got)
		}
	})
}

// On PostgreSQL such a statement is sent, and fails, only once the next write is under way or the group commits.
func TestAWriteWhoseLastStatementFailsIsUndoneAlone(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		failing := func(name string) func(*Tx) error {
			return func(tx *Tx) error { return errors.Join(addKey(name)(tx), tx.SetOptOut(404, []byte("x"), true)) }
		}
		readsNothing := func(tx *Tx) error { return tx.exec(`UPDATE keys SET name = 'renamed' WHERE seq = ?`, LocalKeySeq) }
		faulty := func(tx *Tx) error { return tx.exec(`UPDATE no_table SET a = 1`) }
		db, errs := asOneGroup(t, source, failing("a"), readsNothing, faulty, addKey("b"), failing("c"))
		if errs[0] == nil || errs[1] != nil || errs[2] == nil || errs[3] != nil || errs[4] == nil {
			t.Errorf("got %v", errs)
		}
		if got := keyNames(t, db); got != "b renamed" {
			t.Errorf("got %q", got)
		}
	})
}

func TestAnotherProcessesCommitWakesAWatcher(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		watching, writing := openAt(t, source), openAt(t, source)
		changed, stop := watching.Watch(RequestTopic(7))
		defer stop()
		for _, topics := range []int64{10, 5000} { // the latter are too many for one notification
			succeeds(t, writing.Write(t.Context(), func(tx *Tx) error {
				for seq := range topics {
					tx.touch(RequestTopic(seq))
				}
				return tx.WriteTrial()
			}))
			<-changed
		}
	})
}

func TestTextThatPostgresCannotHoldFailsNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		const odd = "a\x00b\xff"
		succeeds(t, openAt(t, source).Write(t.Context(), func(tx *Tx) error {
			if _, err := tx.RequestByID(odd); !errors.Is(err, ErrNotFound) {
				t.Errorf("got %v", err)
			}
			return tx.AddUsage(AtOnce(), Usage{Client: odd})
		}))
	})
}

func TestPagesOfRowsFollowOnWithoutAGap(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		const rows = 2*pageRows + 1
		lane, visited := Lane{JobWebhook, "host"}, map[int64]bool{}
		succeeds(t, openAt(t, source).Write(t.Context(), func(tx *Tx) (err error) {
			for i := range rows {
				err = errors.Join(err, tx.InsertJob(&Job{ID: strconv.Itoa(i), Lane: lane, CreatedAt: AtOnce(), DueAt: time.UnixMilli(int64(3 - i%3))}))
			}
			return errors.Join(err, tx.EachWaitingJob(lane, func(j Job) bool {
				seenBefore := visited[j.Seq]
				visited[j.Seq] = true
				return !seenBefore
			}))
		}))
		if len(visited) != rows {
			t.Errorf("%d jobs were visited", len(visited))
		}
	})
}

func TestAFailedCommitFailsEveryCaller(t *testing.T) {
	db, errs := asOneGroup(t, Source{Dir: t.TempDir()}, addKey("a"), func(tx *Tx) error {
		return errors.Join(tx.exec(`PRAGMA defer_foreign_keys = ON`), tx.SetOptOut(404, []byte("x"), true))
	})
	if got := keyNames(t, db); errs[0] == nil || errs[1] == nil || got != "local" {
		t.Errorf("got %v and %q", errs, got)
	}
}

func TestACallerWhoLeavesStillLearnsThatItWasKept(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		db := openAt(t, source)
		ctx, cancel := context.WithCancel(t.Context())
		during := db.Write(ctx, func(tx *Tx) error {
			cancel()
			return addKey("a")(tx)
		})
		after := db.Write(ctx, addKey("b"))
		if got := keyNames(t, db); during != nil || !errors.Is(after, context.Canceled) || got != "a local" {
			t.Errorf("got %v, %v and %q", during, after, got)
		}
	})
}

func TestAFullDiskIsUnavailableAndPasses(t *testing.T) {
	db := open(t, t.TempDir())
	limit := func(pages int) func(*Tx) error {
		return func(tx *Tx) error {
			_, err := value[int](tx, "PRAGMA max_page_count = "+strconv.Itoa(pages))
			return err
		}
	}
	large := addKey(strings.Repeat("x", 100_000))
	errs := []error{db.Write(t.Context(), limit(1)), db.Write(t.Context(), large), db.Write(t.Context(), limit(1e6)), db.Write(t.Context(), large)}
	if errs[0] != nil || !errors.Is(errs[1], ErrUnavailable) || errs[2] != nil || errs[3] != nil {
		t.Errorf("got %v", errs)
	}
}

func TestEveryConnectionIsDurableAndAReadCannotWrite(t *testing.T) {
	db := open(t, t.TempDir()+"/")
	check := func(tx *Tx) error {
		got, err := value[string](tx, `SELECT journal_mode || synchronous || foreign_keys || secure_delete || fullfsync
			FROM pragma_journal_mode, pragma_synchronous, pragma_foreign_keys, pragma_secure_delete, pragma_fullfsync`)
		if got != "wal2111" {
			t.Errorf("got %q", got)
		}
		return err
	}
	if err := errors.Join(db.Read(t.Context(), check), db.Write(t.Context(), check)); err != nil {
		t.Error(err)
	}
	if db.Read(t.Context(), addKey("a")) == nil {
		t.Error("a read wrote")
	}
}

func TestSeveralOpenersShareANewDatabase(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		var openers sync.WaitGroup
		for i := range 6 {
			openers.Go(func() {
				db, err := Open(t.Context(), source, testSecret, Options{})
				if err == nil {
					err = errors.Join(db.Write(t.Context(), addKey(strconv.Itoa(i))), db.Close())
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		openers.Wait()
		if got := keyNames(t, openAt(t, source)); got != "0 1 2 3 4 5 local" {
			t.Errorf("got %q", got)
		}
	})
}

func TestANewerFileIsRefusedAlsoWhileItIsOpen(t *testing.T) {
	dir := t.TempDir()
	old, newer := open(t, dir), open(t, dir)
	changed, stop := old.Watch(JobsTopic())
	defer stop()
	if err := newer.Write(t.Context(), func(tx *Tx) error { return tx.exec(`PRAGMA user_version = 9999`) }); err != nil {
		t.Fatal(err)
	}
	<-changed
	if err := old.Write(t.Context(), addKey("a")); !errors.Is(err, ErrNewer) {
		t.Errorf("a write got %v", err)
	}
	if _, err := Open(t.Context(), Source{Dir: dir}, testSecret, Options{}); !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("opening got %v", err)
	}
}

func TestAFailedMigrationLeavesTheDataAsItWas(t *testing.T) {
	// The first release's file, with a table in the way of the last migration. Those between succeed.
	dir := t.TempDir()
	first, err := migrations.ReadFile("migrations/0001_initial.sql")
	if err := errors.Join(err, createPrivate(filepath.Join(dir, FileName))); err != nil {
		t.Fatal(err)
	}
	state := func(script string) string {
		return inspectSQL(t, dir, script, `SELECT user_version || (SELECT group_concat(sql) FROM sqlite_schema) || (SELECT group_concat(name) FROM keys) FROM pragma_user_version`)
	}
	before := state(string(first) + `PRAGMA user_version = 1; INSERT INTO keys (id, name, created_at) VALUES ('a', 'a', 0); CREATE TABLE jobs_in_trouble (x)`)
	if _, err := Open(t.Context(), Source{Dir: dir}, testSecret, Options{}); err == nil || !strings.Contains(err.Error(), "the data is as it was") {
		t.Errorf("got %v", err)
	}
	if after := state(`SELECT 1`); after != before {
		t.Errorf("got %s\nwant %s", after, before)
	}
	state(`DROP TABLE jobs_in_trouble`)
	if got := keyNames(t, open(t, dir)); got != "a local" {
		t.Errorf("got %q", got)
	}
}

func TestACopyNeedsNoWriterAndOpensInWAL(t *testing.T) {
	dir, copied := t.TempDir(), t.TempDir()
	db := open(t, dir)
	copyPages := func(in *FileInspection) error {
		var pages bytes.Buffer
		err := in.AtOneMoment(func() error { return in.WritePages(&pages) })
		return errors.Join(err, os.WriteFile(filepath.Join(copied, FileName), pages.Bytes(), 0o600))
	}
	err := errors.Join(db.Write(t.Context(), addKey("kept")), db.Write(t.Context(), func(tx *Tx) error {
		// The write lock is held throughout.
		return errors.Join(addKey("under way")(tx), InspectFile(t.Context(), dir, copyPages))
	}))
	if err != nil {
		t.Fatal(err)
	}
	restored := open(t, copied)
	var mode string
	err = restored.Read(t.Context(), func(tx *Tx) (err error) {
		mode, err = value[string](tx, `PRAGMA journal_mode`)
		return err
	})
	if got := keyNames(t, restored); got != "kept local" || mode != "wal" {
		t.Errorf("got %q in mode %q, %v", got, mode, err)
	}
}
