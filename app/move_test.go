package app_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
	"sayso/store/postgrestest"
	"sayso/store/storetest"
)

// contents are the rows of each table that both stores have, written alike.
type contents map[string][]string

func (s *site) contents() contents {
	s.t.Helper()
	db := openRaw(s.t, s.config.DataDir, s.config.DatabaseURL.Text)
	defer db.Close()
	all := contents{}
	for _, table := range db.tables() {
		all[table] = db.wholeRows(table)
	}
	all["slots"] = db.wholeRows(db.either("slots WHERE seq NOT IN free_slots", "slots"))
	delete(all, "free_slots")
	return all
}

// wholeRows tells NULL from what is empty, and a text from bytes. It does not depend on the order of rows or columns.
func (db rawDB) wholeRows(from string) (rows []string) {
	t := db.t
	found := must(db.QueryContext(t.Context(), "SELECT * FROM "+from))(t)
	defer found.Close()
	columns := must(found.Columns())(t)
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	for found.Next() {
		must(0, found.Scan(into...))(t)
		row := map[string]string{}
		for i, value := range values {
			row[columns[i]] = asInSQLite(value)
		}
		rows = append(rows, fmt.Sprint(row))
	}
	must(0, found.Err())(t)
	slices.Sort(rows)
	return rows
}

func asInSQLite(value any) string {
	switch value := value.(type) {
	case bool:
		return map[bool]string{false: "0", true: "1"}[value]
	case string:
		return fmt.Sprintf("%q", value)
	case []byte:
		return fmt.Sprintf("x'%x'", value)
	}
	return fmt.Sprint(value)
}

// arrivedIn checks that a restore has kept every row as it was, and added only its own record.
func (before contents) arrivedIn(t *testing.T, after contents) {
	t.Helper()
	equal(t, fmt.Sprint(slices.Sorted(maps.Keys(after))), fmt.Sprint(slices.Sorted(maps.Keys(before))))
	added := map[string]int{"audit": 1, "slots": 1, "epochs": 1}
	for table, rows := range before {
		for _, row := range rows {
			if !slices.Contains(after[table], row) {
				t.Errorf("%s lacks %.1000s\nand has %.3000s", table, row, after[table])
			}
		}
		if want := len(rows) + added[table]; len(after[table]) != want && table != "restored_requests" {
			t.Errorf("%s has %d rows, want %d", table, len(after[table]), want)
		}
	}
}

// moveTo restores a stopped site's backup into a database on PostgreSQL, or into SQLite if url is "". It returns the rows that left.
func (s *site) moveTo(t *testing.T, url string) contents {
	t.Helper()
	before, backup := s.contents(), s.shell().prints("backup", "-")
	s.useData(s.dirWithItsSecret(url))
	sh := s.shell()
	sh.stdin = backup
	contains(t, sh.prints("restore", "-", "--keep-approvals"), "Restored")
	before.arrivedIn(t, s.contents())
	return before
}

func TestEveryRowMovesToPostgresAndBack(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	s, _ := filledSite(t, t.TempDir())

	s.moveTo(t, url)
	for table, rows := range s.moveTo(t, "") {
		if len(rows) == 0 {
			t.Errorf("%s had no row to move", table)
		}
	}
}

func TestLinksCursorsReceiptsAndQuotasWorkOnAfterEachMove(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	s := startOnSQLite(t)
	signer := s.as(s.newKey("signer", wire.KeyInput{}))
	form, approval := signer.create(withFile), signer.create(`{"title":"a","approval":{}}`)
	s.sendFile(form.Links[0].URL, decode[wire.File](s.upload(form.Links[0].URL, "a", []byte("Ground floor")).is(201))).is(201)
	s.answer(approval.Links[0].URL, approve).is(201)
	signed := func() string {
		return signer.status(approval, "receipt=true").Receipt + s.visit("/.well-known/jwks.json").body
	}
	receipt, f := signed(), &follower{s: s, c: s.create(openToAll)}

	for _, to := range []string{url, ""} {
		f.say("a b")
		f.hears("a b")
		f.say("c")
		// The newest row of a table has gone, so the rows alone do not tell its last seq.
		gone := signer.create(withFile)
		s.upload(gone.Links[0].URL, "a", []byte("unsent")).is(201)
		goneSeq := s.row(gone).Seq
		signer.close(gone, "?erase=true").is(200)
		s.purge()
		s.stop()
		before := s.lastSeqs()
		s.moveTo(t, to)
		for table, seq := range before {
			if after := s.lastSeqs()[table]; after < seq {
				t.Errorf("%s had reached %d, and goes on from %d", table, seq, after)
			}
		}

		s.serve()
		f.say("d")
		f.hears("c d")
		equal(t, signed(), receipt)
		equal(t, s.visit(signer.status(form).Responses[0].Files[0].URL).body, "Ground floor")
		s.visit(form.Links[1].URL).is(200)
		equal(t, s.row(signer.create(`{"title":"a"}`)).Seq > goneSeq, true)
	}

	// The triggers that keep the quotas are back, and have counted nothing twice.
	charged := func() string {
		return queryRows(t, s.anotherProcess(), `SELECT upload_bytes FROM keys WHERE name = 'signer'`)[0]
	}
	equal(t, charged() != "0", true)
	signer.close(form, "?erase=true").is(200)
	s.forgets("ground floor")
	equal(t, charged(), "0")
}

// lastSeqs returns those of the tables that never use a seq again.
func (s *site) lastSeqs() map[string]int64 {
	db := openRaw(s.t, s.config.DataDir, s.config.DatabaseURL.Text)
	defer db.Close()
	seqs := map[string]int64{}
	for _, row := range queryRows(s.t, db, "SELECT name, seq FROM "+db.either("sqlite_sequence", "last_seqs")) {
		table, seq, _ := strings.Cut(row, " ")
		seqs[table] = must(strconv.ParseInt(seq, 10, 64))(s.t)
	}
	return seqs
}

func TestABackupOfPostgresHoldsNeitherTheSecretNorADeletedKey(t *testing.T) {
	s := startOnPostgres(t)
	kept, erased := s.create(`{"title":"a"}`), s.create(`{"title":"a"}`)
	s.answer(kept.Links[0].URL, `{"data":{"answer":"to be kept"}}`).is(201)
	s.answer(erased.Links[0].URL, `{"data":{"answer":"to be erased"}}`).is(201)
	ciphertexts := s.seize().Rows
	s.close(erased, "?erase=true").is(200)

	piped, said := s.shell().exits(0, "backup", "-")
	contains(t, said, "keep a copy of "+s.config.SecretKeyFile)
	unpacked := t.TempDir()
	repacked(t, piped, func(name string, content []byte) (string, []byte) {
		writeFile(t, filepath.Join(unpacked, name), string(content))
		return name, nil
	})
	equal(t, namesIn(t, unpacked), store.FileName)
	seized := storetest.Seize(t, unpacked, secretIn(t, s.config.SecretKeyFile).Key)
	equal(t, seized.DeadKeys(), 0)
	contains(t, seized.Decrypt(ciphertexts), "to be kept")
	lacks(t, seized.Decrypt(ciphertexts), "to be erased")
}

func TestARefusedRestoreLeavesPostgresAsItWas(t *testing.T) {
	s := startOnPostgres(t)
	file, late := s.backUp(), s.create(`{"title":"after the backup"}`)
	contains(t, s.shell().complains("restore", file), "already holds data")
	s.stop()
	before := fmt.Sprint(s.contents())
	contains(t, s.shell().complains("restore", file), "already holds data")
	equal(t, fmt.Sprint(s.contents()), before)
	s.serve()
	s.visit(late.Links[0].URL).is(200)
	s.stop()

	s.moveToEmpty()
	sh, secret, whole := s.shell(), readFile(t, s.config.SecretKeyFile), readFile(t, file)
	sh.stdin = whole[:len(whole)/2]
	contains(t, sh.complains("restore", "-"), "damaged")
	writeFile(t, s.config.SecretKeyFile, keyring.NewSecret())
	contains(t, sh.complains("restore", file), "is not the one")
	must(0, os.Remove(s.config.SecretKeyFile))(t)
	contains(t, sh.complains("restore", file), "the file holds no secret.key")
	equal(t, len(s.anotherProcess().tables()), 0)
	writeFile(t, s.config.SecretKeyFile, secret)
	contains(t, sh.prints("restore", file), "Restored")
}

func TestEachReleaseIsHonouredOnPostgres(t *testing.T) {
	for _, dir := range must(filepath.Glob("testdata/releases/*"))(t) {
		var r release
		must(0, json.Unmarshal([]byte(readFile(t, dir+"/release.json")), &r))(t)
		for _, name := range []string{"backup", store.FileName} {
			t.Run(filepath.Base(dir)+" "+name, func(t *testing.T) {
				restored := t.TempDir()
				writeFile(t, filepath.Join(restored, databaseURLFile), postgrestest.EmptyDatabase(t))
				if name == store.FileName {
					writeFile(t, filepath.Join(restored, keyring.FileName), readFile(t, filepath.Join(dir, keyring.FileName)))
				}
				shellIn(t, restored).prints("restore", filepath.Join(dir, name), "--keep-approvals")
				r.withAnyCursors().isHonouredOn(t, restored)
			})
		}
	}
}
