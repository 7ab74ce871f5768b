// Package migratedtest gives tests an empty database that needs no migration.
package migratedtest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"sayso/store"
)

// emptyDatabase is migrated once for all tests. That would be most of each one's time, and a second under the race detector.
var emptyDatabase = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "sayso-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := migrate(store.Source{Dir: dir}); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, store.FileName))
})

// migrate encrypts nothing and records no fingerprint, so the database takes any secret.
func migrate(source store.Source) error {
	db, err := store.Open(context.Background(), source, store.Secret{Key: make([]byte, 32)}, store.Options{})
	if err != nil {
		return err
	}
	return db.Close()
}

// Write puts the database into a directory.
func Write(t testing.TB, dir string) {
	t.Helper()
	content, err := emptyDatabase()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, store.FileName), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}
