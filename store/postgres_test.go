package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/postgrestest"
)

func behindNetwork(t *testing.T, url string) (*DB, *postgrestest.Network) {
	t.Helper()
	network, err := postgrestest.NewNetwork(url, 0)
	succeeds(t, err)
	t.Cleanup(network.Close)
	return openAt(t, Source{URL: network.URL}), network
}

func TestPostgresTakesEveryStatement(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	openAt(t, Source{URL: url})
	// Without their values, the types of some parameters cannot be told. That is found out only after the names and the syntax.
	const unknownType, twoTypes, ambiguousOperator, wrongType, noOperator = "42P18", "42P08", "42725", "42804", "42883"
	conn, err := pgconn.Connect(t.Context(), url)
	succeeds(t, err)
	defer conn.Close(t.Context())
	for _, s := range statementsInSource(t) {
		_, err := conn.Prepare(t.Context(), "", inPostgres(s.sql), nil)
		onlyUntyped := hasPostgresCode(err, unknownType, twoTypes, ambiguousOperator) || hasPostgresCode(err, wrongType, noOperator) && strings.Contains(err.Error(), " text")
		if err != nil && !onlyUntyped {
			t.Errorf("%s: %v in\n%s", s.function, err, inPostgres(s.sql))
		}
	}
}

func TestBothDatabasesHaveTheSameColumnsAndIndexes(t *testing.T) {
	list := func(db *DB, query string) []string {
		var names string
		succeeds(t, db.Read(t.Context(), func(tx *Tx) error { return tx.scan([]any{&names}, query) }))
		return strings.Fields(names)
	}
	inFile := list(open(t, t.TempDir()), `SELECT group_concat(name, ' ') FROM (
		SELECT s.name || '.' || c.name AS name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = 'table' AND s.name NOT IN ('free_slots', 'sqlite_sequence')
		UNION ALL SELECT name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL)`)
	onServer := list(openAt(t, Source{URL: postgrestest.EmptyDatabase(t)}), `SELECT string_agg(name, ' ') FROM (
		SELECT table_name || '.' || column_name AS name FROM information_schema.columns
			WHERE table_schema = current_schema() AND table_name NOT IN ('data_format', 'last_seqs', 'last_commits')
		UNION ALL SELECT indexname FROM pg_indexes WHERE schemaname = current_schema() AND indexname NOT IN (SELECT conname FROM pg_constraint)) AS names`)
	slices.Sort(inFile)
	slices.Sort(onServer)
	if !slices.Equal(inFile, onServer) {
		t.Errorf("SQLite has %v\nPostgreSQL has %v", inFile, onServer)
	}
	for _, pattern := range []string{sqliteMigrations, postgresMigrations} {
		if last := migrationsAfter(pattern, currentVersion()-1); len(last) != 1 || last[0].version != currentVersion() {
			t.Errorf("%s ends with %v, and not with version %d", pattern, last, currentVersion())
		}
	}
}

func TestPostgresKeepsNoKeyWithoutItsRow(t *testing.T) {
	db, c := openAt(t, Source{URL: postgrestest.EmptyDatabase(t)}), newChurn()
	for range 60 {
		c.write(t, db, 10)
	}
	succeeds(t, errors.Join(db.ScrubKeys(t.Context()), db.Shrink(t.Context())))
	var slots, uploaded int
	succeeds(t, db.Write(t.Context(), func(tx *Tx) (err error) {
		for _, r := range c.requests {
			err = errors.Join(err, tx.DeleteRequest(r.Seq))
		}
		err = errors.Join(err, tx.Reissue(&Recipient{Seq: 404, Name: "nobody"}, RecipientHashes{}))
		return errors.Join(err, tx.scan([]any{&slots, &uploaded}, `SELECT count(*), (SELECT upload_bytes FROM keys) FROM slots`))
	}))
	if slots != 0 || uploaded != 0 {
		t.Errorf("%d keys and %d bytes of quota are left", slots, uploaded)
	}
}

func TestScrubbingLeavesNoDeletedKeyInTheTablesFile(t *testing.T) {
	server := postgrestest.Shared(t)
	url := postgrestest.EmptyDatabase(t)
	db, c := openAt(t, Source{URL: url}), newChurn()
	var wrapped []byte
	succeeds(t, db.Write(t.Context(), func(tx *Tx) error {
		return errors.Join(c.addRequest(tx), c.addRequest(tx), tx.scan([]any{&wrapped}, `SELECT key FROM slots WHERE seq = 1`))
	}))
	succeeds(t, db.Write(t.Context(), func(tx *Tx) error { return tx.DeleteRequest(c.requests[0].Seq) }))
	isInFile := func() bool {
		var path string
		succeeds(t, postgrestest.Exec(url, "CHECKPOINT"))
		succeeds(t, db.Read(t.Context(), func(tx *Tx) error { return tx.scan([]any{&path}, `SELECT pg_relation_filepath('slots')`) }))
		content, err := os.ReadFile(filepath.Join(server.Dir, "data", path))
		succeeds(t, err)
		return bytes.Contains(content, wrapped)
	}
	if !isInFile() {
		t.Fatal("the key is gone even before, so this test would prove nothing")
	}
	succeeds(t, db.Read(t.Context(), func(tx *Tx) error {
		_, err := tx.Content(c.requests[1].Seq)
		if err := db.ScrubKeys(t.Context()); !errors.Is(err, ErrLogInUse) {
			t.Errorf("during a read: got %v", err)
		}
		return err
	}))
	succeeds(t, db.ScrubKeys(t.Context()))
	if isInFile() {
		t.Error("the key is still there")
	}
}

func TestWhatIsReadAheadCostsNoRoundTripAndIsNeverOutOfDate(t *testing.T) {
	db, network := behindNetwork(t, postgrestest.EmptyDatabase(t))
	r := Request{ID: "req", KeySeq: LocalKeySeq, CreatedAt: AtOnce(), ExpiresAt: AtOnce(), DeleteAt: AtOnce()}
	succeeds(t, db.Write(t.Context(), func(tx *Tx) error {
		setUpErr := errors.Join(tx.InsertRequest(&r, RequestHashes{}), tx.InsertStage(r.Seq, Stage{1, "any"}))
		before := network.RoundTrips.Load()
		tx.ReadAhead(&r, true)
		_, seatsErr := tx.Seats(r.Seq)
		first, firstErr := tx.Stages(r.Seq)
		roundTrips := network.RoundTrips.Load() - before
		ofAnother, anotherErr := tx.Stages(r.Seq + 1)
		insertErr := tx.InsertStage(r.Seq, Stage{2, "all"})
		second, secondErr := tx.Stages(r.Seq)
		if roundTrips != 1 || len(first) != 1 || len(ofAnother) != 0 || len(second) != 2 {
			t.Errorf("got %v in %d round trips, then %v and %v", first, roundTrips, ofAnother, second)
		}
		return errors.Join(setUpErr, seatsErr, firstErr, anotherErr, insertErr, secondErr)
	}))
}

func TestAWriteLearnsWhatBecameOfACommitWhoseReplyWasLost(t *testing.T) {
	db, network := behindNetwork(t, postgrestest.EmptyDatabase(t))
	network.CutAtCommit(true, postgrestest.Up)
	kept := db.Write(t.Context(), addKey("kept"))
	network.CutAtCommit(false, postgrestest.Up)
	lost := db.Write(t.Context(), addKey("lost"))
	if got := keyNames(t, db); kept != nil || !errors.Is(lost, ErrUnavailable) || errors.Is(lost, ErrUncertain) || got != "kept local" {
		t.Errorf("got %v, %v and %q", kept, lost, got)
	}
}

func TestACommitIsUncertainWhileTheServerStaysAwayAndAllGoesOnAfterwards(t *testing.T) {
	t.Parallel()
	db, network := behindNetwork(t, postgrestest.EmptyDatabase(t))
	network.CutAtCommit(true, postgrestest.Down)
	if err := db.Write(t.Context(), addKey("a")); !errors.Is(err, ErrUncertain) || !OthersMayWrite(err) {
		t.Errorf("the commit got %v", err)
	}
	readErr := db.Read(t.Context(), func(tx *Tx) error {
		_, err := tx.Keys()
		return err
	})
	for _, err := range []error{readErr, db.Write(t.Context(), addKey("b"))} {
		if !errors.Is(err, ErrUnavailable) || errors.Is(err, ErrUncertain) || !OthersMayWrite(err) {
			t.Errorf("got %v", err)
		}
	}
	changed, stop := db.Watch(RequestTopic(1))
	defer stop()
	network.Set(postgrestest.Up)
	<-changed // since it may have missed something
	succeeds(t, db.Write(t.Context(), addKey("c")))
	if got := keyNames(t, db); got != "a c local" {
		t.Errorf("got %q", got)
	}
}

func TestConnectionsThatEndedWhileIdleFailNobody(t *testing.T) {
	db, network := behindNetwork(t, postgrestest.EmptyDatabase(t))
	keyNames(t, db)
	network.Set(postgrestest.Up)
	succeeds(t, db.Write(t.Context(), addKey("a")))
	if got := keyNames(t, db); got != "a local" {
		t.Errorf("got %q", got)
	}
}

func TestAWriteThatLosesItsConnectionKeepsNothing(t *testing.T) {
	db, network := behindNetwork(t, postgrestest.EmptyDatabase(t))
	err := db.Write(t.Context(), func(tx *Tx) error {
		err := addKey("a")(tx)
		network.Set(postgrestest.Up)
		_ = addKey("b")(tx) // even a caller that passes over the error must not go on in a new transaction
		return errors.Join(err, tx.WriteTrial())
	})
	if got := keyNames(t, db); !errors.Is(err, ErrUnavailable) || got != "local" {
		t.Errorf("got %v and %q", err, got)
	}
}

// joined is a node, with a channel that says each time that it begins or ceases to lead.
func joined(t *testing.T, db *DB, name string) (leads <-chan bool, leave func()) {
	changes := make(chan bool, 16)
	ctx, cancel := context.WithCancel(t.Context())
	var node sync.WaitGroup
	node.Go(func() {
		db.Join(ctx, name, func(ctx context.Context) {
			changes <- true
			<-ctx.Done()
			changes <- false
		})
	})
	leave = func() {
		cancel()
		node.Wait()
	}
	t.Cleanup(leave)
	return changes, leave
}

func TestANodeThatFallsSilentStopsLeadingBeforeAnotherBegins(t *testing.T) {
	t.Parallel()
	url := postgrestest.EmptyDatabase(t)
	first, network := behindNetwork(t, url)
	second := openAt(t, Source{URL: url})
	firstLeads, _ := joined(t, first, "first")
	<-firstLeads
	secondLeads, leave := joined(t, second, "second")

	// It falls silent while it holds the write lock too.
	silent := make(chan time.Time)
	go func() {
		_ = first.Write(t.Context(), func(*Tx) error { // what it is told does not matter here
			network.Set(postgrestest.Silent)
			silent <- time.Now()
			return nil
		})
	}()
	since := <-silent
	<-secondLeads
	if took := time.Since(since); len(firstLeads) == 0 || took > 10*time.Second {
		t.Errorf("the second began after %s, and the first had stopped: %t", took, len(firstLeads) > 0)
	}
	succeeds(t, second.Write(t.Context(), func(tx *Tx) error {
		nodes, err := tx.Nodes()
		if !slices.Equal(nodes, []Node{{"second", true}}) {
			t.Errorf("got %v", nodes)
		}
		return err
	}))

	network.Set(postgrestest.Up)
	leave()
	if stopped, began := !<-firstLeads, <-firstLeads; !stopped || !began {
		t.Error("the first did not take over again")
	}
}

func TestInstallationsInTwoSchemasEachHaveALeader(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	for _, schema := range []string{"one", "two"} {
		succeeds(t, postgrestest.Exec(url, "CREATE SCHEMA "+schema))
		db := openAt(t, Source{URL: url + "&search_path=" + schema})
		succeeds(t, db.Write(t.Context(), addKey(schema)))
		leads, _ := joined(t, db, schema)
		<-leads
		if got := keyNames(t, db); got != "local "+schema {
			t.Errorf("got %q", got)
		}
	}
}

func TestANodeStopsWritingOnceANewerReleaseHasMigrated(t *testing.T) {
	source := Source{URL: postgrestest.EmptyDatabase(t)}
	old := openAt(t, source)
	succeeds(t, postgrestest.Exec(source.URL, "UPDATE data_format SET version = 9999"))
	_, openErr := Open(t.Context(), source, testSecret, Options{})
	if err := old.Write(t.Context(), addKey("a")); !errors.Is(err, ErrNewer) || !errors.Is(openErr, ErrNewer) {
		t.Errorf("a write got %v, and opening %v", err, openErr)
	}
}

func TestNoErrorShowsThePassword(t *testing.T) {
	server := postgrestest.Shared(t)
	for _, url := range []string{
		"postgres://sayso:hunter2@" + server.Address + "/postgres",
		"postgres://sayso:hunter2#@" + server.Address + "/postgres",
		"postgres://sayso:hun@ter2%@" + server.Address + "/postgres",
		"mysql://sayso:hunter2@" + server.Address + "/postgres",
	} {
		_, err := Open(t.Context(), Source{URL: url}, testSecret, Options{})
		if err == nil || strings.Contains(err.Error()+Source{URL: url}.String(), "ter2") {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzNotifications(f *testing.F) {
	f.Add(int64(1), int64(-7), "12 requests:3 jobs:0")
	f.Add(int64(0), int64(0), "* :")
	f.Fuzz(func(t *testing.T, writerID, seq int64, text string) {
		topics := []Topic{RequestTopic(seq), JobsTopic()}
		gotID, got, everything := parseNotification(formatNotification(writerID, append(topics, topics...)))
		if gotID != writerID || !slices.Equal(got, topics) || everything {
			t.Errorf("got %d, %v, %t", gotID, got, everything)
		}
		if _, got, everything := parseNotification(text); len(got) == 0 && !everything {
			t.Errorf("%q wakes nobody", text)
		}
	})
}
