package store

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"sayso/store/postgrestest"
)

func TestAFailureToConnectGivesItsOneCause(t *testing.T) {
	server := postgrestest.Shared(t)
	unused, err := postgrestest.LastingAddress()
	succeeds(t, err)
	for url, want := range map[string]string{
		"postgres://sayso:wrong@" + server.Address + "/postgres":           "password authentication failed",
		"postgres://sayso@" + server.Address + "/postgres?sslmode=require": "server refused TLS",
		"postgres://sayso@" + unused + "/postgres":                         "dial error",
	} {
		_, err := Open(t.Context(), Source{URL: url}, testSecret, Options{})
		if !errors.Is(err, ErrUnavailable) || strings.Count(err.Error(), "(127.0.0.1)") != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want only %s", err, want)
		}
	}
}

func TestAUserWhoCannotCreateTablesIsToldToBeTheOwner(t *testing.T) {
	url := postgrestest.EmptyDatabase(t)
	succeeds(t, postgrestest.Exec(url, "REVOKE CREATE ON SCHEMA public FROM PUBLIC")) // the default since PostgreSQL 15
	_, err := Open(t.Context(), Source{URL: url + "&role=pg_monitor"}, testSecret, Options{})
	if err == nil || !strings.Contains(err.Error(), "the user who owns the database") {
		t.Errorf("got %v", err)
	}
}

// logLines hands over each line of a log.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

func TestANodeLogsThatPostgresIsBack(t *testing.T) {
	network, err := postgrestest.NewNetwork(postgrestest.EmptyDatabase(t), 0)
	succeeds(t, err)
	t.Cleanup(network.Close)
	lines := make(logLines, 100)
	db, err := Open(t.Context(), Source{URL: network.URL}, testSecret, Options{Log: slog.New(slog.NewTextHandler(lines, nil))})
	succeeds(t, err)
	t.Cleanup(func() { _ = db.Close() })
	leads, _ := joined(t, db, "node")
	<-leads
	network.Set(postgrestest.Up) // which ends every connection
	deadline := time.After(30 * time.Second)
	for line := ""; !strings.Contains(line, "connected to PostgreSQL again"); {
		select {
		case line = <-lines:
		case <-deadline:
			t.Fatal("the log does not say so")
		}
	}
}
