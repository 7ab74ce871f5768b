package app_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"sayso/app/keyring"
	"sayso/app/upstream/upstreamtest"
	"sayso/store/migratedtest"
	"sayso/store/postgrestest"
)

var onPostgres = flag.Bool("postgres", false, "run the scenarios on PostgreSQL, in place of SQLite")

func TestMain(m *testing.M) {
	upstreamtest.ServeIfCommand()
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
