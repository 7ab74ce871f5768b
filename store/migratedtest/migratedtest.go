// Package migratedtest gives tests an empty database that needs no migration.
package migratedtest

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"sayso/store"
	"sayso/store/postgrestest"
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

// emptyTemplate is the same on the server that the tests share.
var emptyTemplate struct {
	once sync.Once
	name string
	err  error
}

// Postgres returns the URL of such a database on PostgreSQL. The package's TestMain must call postgrestest.Main.
func Postgres(t testing.TB) string {
	t.Helper()
	server := postgrestest.Shared(t)
	emptyTemplate.once.Do(func() { emptyTemplate.name, emptyTemplate.err = migrateOn(server) })
	if emptyTemplate.err != nil {
		t.Fatal(emptyTemplate.err)
	}
	return server.Database(t, emptyTemplate.name)
}

func migrateOn(server *postgrestest.Server) (name string, err error) {
	name, err = server.CreateDatabase("template1")
	if err != nil {
		return "", err
	}
	return name, migrate(store.Source{URL: server.URL(name)})
}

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
