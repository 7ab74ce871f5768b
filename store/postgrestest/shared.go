package postgrestest

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"testing"
)

// shared is the server of all a package's tests, once one has asked for it.
var (
	shared      *Server
	startShared = sync.OnceValue(func() (err error) {
		shared, err = Start("fsync=off", "full_page_writes=off", "autovacuum=off", "wal_level=minimal", "max_wal_senders=0")
		return err
	})
	skipped sync.Once
)

// Main runs a package's tests, and then removes the server that they have shared.
func Main(m *testing.M) (exitCode int) {
	exitCode = m.Run()
	if shared == nil {
		return exitCode
	}
	if err := shared.Remove(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return exitCode
}

// Shared returns the server that a package's tests share. Its TestMain must call Main.
func Shared(t testing.TB) *Server {
	t.Helper()
	require(t, startShared())
	return shared
}

// Own returns a server for a test that stops it, or needs its settings.
func Own(t testing.TB, settings ...string) *Server {
	t.Helper()
	s, err := Start(settings...)
	require(t, err)
	t.Cleanup(func() { require(t, s.Remove()) })
	return s
}

// Database returns the URL of a copy of another database, such as the empty template1. It lasts as long as the test.
func (s *Server) Database(t testing.TB, template string) string {
	t.Helper()
	name, err := s.CreateDatabase(template)
	require(t, err)
	if s == shared {
		t.Cleanup(func() { require(t, s.DropDatabase(name)) })
	}
	return s.URL(name)
}

// DropDatabase does so even if someone is connected to it.
func (s *Server) DropDatabase(name string) error {
	return Exec(s.URL("postgres"), "DROP DATABASE "+name+" WITH (FORCE)")
}

// EmptyDatabase returns the URL of a new database on the Shared server.
func EmptyDatabase(t testing.TB) string {
	t.Helper()
	return Shared(t).Database(t, "template1")
}

func require(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, ErrNotInstalled) && os.Getenv("CI") == "" {
		skipped.Do(func() { fmt.Println("Skipping the tests on PostgreSQL:", err) })
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
}
