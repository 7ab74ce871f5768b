package app_test

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"sayso/app/keyring"
	"sayso/store"
)

// emptyDatabase is migrated once for all tests. That would be most of each one's time, and a second under the race detector.
var emptyDatabase = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "sayso-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// Nothing in it is encrypted yet, and without a fingerprint it takes any secret.
	db, err := store.Open(context.Background(), dir, store.Secret{Key: make([]byte, 32)}, store.Options{})
	if err != nil {
		return nil, err
	}
	if err := db.Close(); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.FileName))
})

// migratedDir returns a new data directory that holds a secret of its own and the empty database.
func migratedDir(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "data")
	must(0, os.Mkdir(dir, 0o700))(t)
	must(0, keyring.Create(filepath.Join(dir, keyring.FileName)))(t)
	must(0, os.WriteFile(filepath.Join(dir, store.FileName), must(emptyDatabase())(t), 0o600))(t)
	return dir
}
