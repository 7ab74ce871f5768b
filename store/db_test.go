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

func open(t *testing.T, dir string) *DB {
	t.Helper()
	db, err := Open(t.Context(), dir, testSecret, Options{})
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
		names, err = value[string](tx, `SELECT group_concat(name, ' ' ORDER BY name) FROM keys`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return names
}

// asOneGroup has the writer take all of fns in one transaction, and returns their errors.
func asOneGroup(t *testing.T, fns ...func(*Tx) error) (*DB, []error) {
	db := open(t, t.TempDir())
	c, err := db.openConn("SELECT 1")
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	w := &writer{db: db, conn: c, maxGroup: len(fns), queue: make(chan *write, len(fns))}
	jobs := make([]*write, len(fns))
	for i, fn := range fns {
		jobs[i] = &write{fn: fn, tx: Tx{conn: c}, done: make(chan struct{})}
		w.queue <- jobs[i]
	}
	w.commit(<-w.queue)
	errs := make([]error, len(fns))
	for i, job := range jobs {
		<-job.done
		errs[i] = job.err
	}
	return db, errs
}

func TestAGroupSurvivesOneCallersErrorOrPanic(t *testing.T) {
	refused := errors.New("refused")
	db, errs := asOneGroup(t,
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
}

func TestAFailedCommitFailsEveryCaller(t *testing.T) {
	db, errs := asOneGroup(t, addKey("a"), func(tx *Tx) error {
		return errors.Join(tx.exec(`PRAGMA defer_foreign_keys = ON`), tx.SetOptOut(404, []byte("x"), true))
	})
	if got := keyNames(t, db); errs[0] == nil || errs[1] == nil || got != "local" {
		t.Errorf("got %v and %q", errs, got)
	}
}

func TestACallerWhoLeavesStillLearnsThatItWasKept(t *testing.T) {
	db := open(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	during := db.Write(ctx, func(tx *Tx) error {
		cancel()
		return addKey("a")(tx)
	})
	after := db.Write(ctx, addKey("b"))
	if got := keyNames(t, db); during != nil || !errors.Is(after, context.Canceled) || got != "a local" {
		t.Errorf("got %v, %v and %q", during, after, got)
	}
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

func TestSeveralOpenersShareANewFile(t *testing.T) {
	dir := t.TempDir()
	var openers sync.WaitGroup
	for i := range 6 {
		openers.Go(func() {
			db, err := Open(t.Context(), dir, testSecret, Options{})
			if err == nil {
				err = errors.Join(db.Write(t.Context(), addKey(strconv.Itoa(i))), db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	openers.Wait()
	if got := keyNames(t, open(t, dir)); got != "0 1 2 3 4 5 local" {
		t.Errorf("got %q", got)
	}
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
	if _, err := Open(t.Context(), dir, testSecret, Options{}); !errors.Is(err, ErrNewer) || !strings.Contains(err.Error(), "upgrade") {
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
	if _, err := Open(t.Context(), dir, testSecret, Options{}); err == nil || !strings.Contains(err.Error(), "the data is as it was") {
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
	copyPages := func(in *Inspection) error {
		var pages bytes.Buffer
		err := in.AtOneMoment(func() error { return in.WritePages(&pages) })
		return errors.Join(err, os.WriteFile(filepath.Join(copied, FileName), pages.Bytes(), 0o600))
	}
	err := errors.Join(db.Write(t.Context(), addKey("kept")), db.Write(t.Context(), func(tx *Tx) error {
		// The write lock is held throughout.
		return errors.Join(addKey("under way")(tx), Inspect(t.Context(), dir, copyPages))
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
