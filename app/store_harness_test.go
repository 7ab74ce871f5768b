package app_test

import (
	"database/sql"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver

	"sayso/app/keyring"
	"sayso/app/upstream/upstreamtest"
	"sayso/store"
	"sayso/store/migratedtest"
	"sayso/store/postgrestest"
)

var onPostgres = flag.Bool("postgres", false, "run the scenarios on PostgreSQL, in place of SQLite")

func TestMain(m *testing.M) {
	upstreamtest.ServeIfCommand()
	debug.SetGCPercent(800) // the heap is small, so by default collecting takes a tenth of the time
	os.Exit(postgrestest.Main(m))
}

// databaseURLFile, in a test's data directory, says that its data is on PostgreSQL, and where.
const databaseURLFile = "database-url"

// migratedDir returns a new data directory that holds a secret of its own and, as the flag says, the empty database or the URL of one.
func migratedDir(t testing.TB) string {
	t.Helper()
	if *onPostgres {
		return dirForPostgres(t, migratedtest.Postgres(t))
	}
	return dirForSQLite(t)
}

// startOnSQLite and startOnPostgres are start, whatever the flag says.
func startOnSQLite(t testing.TB, env ...string) *site {
	t.Helper()
	return startIn(t, dirForSQLite(t), env...)
}

func startOnPostgres(t testing.TB, env ...string) *site {
	t.Helper()
	return startIn(t, dirForPostgres(t, migratedtest.Postgres(t)), env...)
}

func dirForSQLite(t testing.TB) string {
	t.Helper()
	dir := dirWithSecret(t)
	migratedtest.Write(t, dir)
	return dir
}

func dirForPostgres(t testing.TB, url string) string {
	t.Helper()
	dir := dirWithSecret(t)
	must(0, os.WriteFile(filepath.Join(dir, databaseURLFile), []byte(url), 0o600))(t)
	return dir
}

func dirWithSecret(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	must(0, os.Mkdir(dir, 0o700))(t)
	must(0, keyring.Create(filepath.Join(dir, keyring.FileName)))(t)
	return dir
}

// databaseOf returns the URL in a test's data directory, or "" if its data is in SQLite.
func databaseOf(dir string) string {
	url, _ := os.ReadFile(filepath.Join(dir, databaseURLFile))
	return string(url)
}

// needsSQLite skips a test that is about the file, or about processes that share its directory.
func needsSQLite(t testing.TB) {
	if *onPostgres {
		t.Skip("it is about SQLite's file or its data directory")
	}
}

// useData has the site's next start, and its shells, use the data of another directory.
func (s *site) useData(dir string) {
	s.config.DataDir = dir
	s.config.DatabaseURL.Text = databaseOf(dir)
	s.config.SecretKeyFile = ""
	if s.config.SharesDatabase() {
		s.config.SecretKeyFile = filepath.Join(dir, keyring.FileName)
	}
}

// moveToEmpty gives the site a place to restore into, on the store that it has.
func (s *site) moveToEmpty() {
	s.t.Helper()
	if s.config.SharesDatabase() {
		s.useData(s.dirWithItsSecret(postgrestest.EmptyDatabase(s.t)))
		return
	}
	s.useData(filepath.Join(s.t.TempDir(), "new", "machine"))
}

// dirWithItsSecret returns a new data directory for a database on PostgreSQL, or for SQLite if url is "".
// A backup from PostgreSQL needs one, since it leaves the secret out.
func (s *site) dirWithItsSecret(url string) string {
	s.t.Helper()
	dir := s.t.TempDir()
	writeFile(s.t, filepath.Join(dir, keyring.FileName), readFile(s.t, s.config.SecretKeyPath()))
	if url != "" {
		writeFile(s.t, filepath.Join(dir, databaseURLFile), url)
	}
	return dir
}

// dirToRestoreInto returns one for a backup that holds its secret, on the store that the flag says.
func dirToRestoreInto(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	if *onPostgres {
		writeFile(t, filepath.Join(dir, databaseURLFile), postgrestest.EmptyDatabase(t))
	}
	return dir
}

// rawDB is a database as a stranger has it, who goes round the store.
type rawDB struct {
	*sql.DB
	t          testing.TB
	isPostgres bool
}

// openRaw opens the database of a data directory. The caller closes it.
func openRaw(t testing.TB, dir, url string) rawDB {
	t.Helper()
	if url != "" {
		return rawDB{must(sql.Open("pgx", url))(t), t, true}
	}
	return rawDB{must(sql.Open("sqlite", "file:"+filepath.Join(dir, store.FileName)+"?_txlock=immediate&_pragma=busy_timeout(10000)"))(t), t, false}
}

// anotherProcess opens the site's database until the test ends.
func (s *site) anotherProcess() rawDB {
	db := openRaw(s.t, s.config.DataDir, s.config.DatabaseURL.Text)
	s.t.Cleanup(func() { must(0, db.Close())(s.t) })
	return db
}

// either picks the words for its kind of database.
func (db rawDB) either(sqlite, postgres string) string {
	if db.isPostgres {
		return postgres
	}
	return sqlite
}

func (db rawDB) run(statements string) {
	db.t.Helper()
	must(db.ExecContext(db.t.Context(), statements))(db.t)
}

// tables leaves out those that hold only the format's version, the last seqs and the last commits.
func (db rawDB) tables() []string {
	db.t.Helper()
	return queryRows(db.t, db, db.either(
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1`,
		`SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND tablename NOT IN ('data_format', 'last_seqs', 'last_commits') ORDER BY 1`))
}

// refuse fails each change, such as "INSERT ON jobs", for which a condition holds. The error has the refusal's name.
func (db rawDB) refuse(name, change, condition string) {
	db.t.Helper()
	db.run(fmt.Sprintf(db.either(
		`CREATE TRIGGER %[1]s BEFORE %[2]s WHEN %[3]s BEGIN SELECT raise(ABORT, '%[1]s'); END`,
		`CREATE FUNCTION %[1]s() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE '%[1]s'; END $$;
		CREATE TRIGGER %[1]s BEFORE %[2]s FOR EACH ROW WHEN (%[3]s) EXECUTE FUNCTION %[1]s()`), name, change, condition))
}

// relent ends a refusal.
func (db rawDB) relent(name string) {
	db.t.Helper()
	db.run(fmt.Sprintf(db.either(`DROP TRIGGER %s`, `DROP FUNCTION %s CASCADE`), name))
}

// holdWriteLock keeps Sayso from writing until the transaction ends.
func (db rawDB) holdWriteLock() *sql.Tx {
	db.t.Helper()
	tx := must(db.BeginTx(db.t.Context(), nil))(db.t)
	if db.isPostgres {
		must(tx.ExecContext(db.t.Context(), fmt.Sprintf(`SELECT pg_advisory_xact_lock(%d, 1)`, crc32.ChecksumIEEE([]byte("public"))>>1)))(db.t)
	}
	return tx
}
