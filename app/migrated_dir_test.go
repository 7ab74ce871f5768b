package app_test

import (
	"os"
	"path/filepath"
	"testing"

	"sayso/app/keyring"
	"sayso/store/migratedtest"
)

// migratedDir returns a new data directory that holds a secret of its own and the empty database.
func migratedDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	must(0, os.Mkdir(dir, 0o700))(t)
	must(0, keyring.Create(filepath.Join(dir, keyring.FileName)))(t)
	migratedtest.Write(t, dir)
	return dir
}
