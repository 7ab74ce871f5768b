package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/store/postgrestest"
)

func TestMain(m *testing.M) {
	if os.Getenv(baselineVariable)+os.Getenv(postgresBaselineVariable)+os.Getenv(upstreamVariable) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// The figures mean nothing at this length. A call that gets another status than it should fails the run.
func TestEveryRowRuns(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the binary")
	}
	binary := filepath.Join(t.TempDir(), "sayso")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "sayso").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for args, rows := range map[string]int{"-waiters 20 -earlier " + binary: 11, "-scale -sizes 60": 2 * 14, "-deleting -sizes 60 -uploads 3000000": 2 * 5, "-gates": 4} {
		wantRows(t, binary, args, rows)
	}
	t.Run("PostgreSQL", func(t *testing.T) {
		wantRows(t, binary, "-postgres", 2*5+1+3)
		wantRows(t, binary, "-postgres -scale -sizes 60", 2*14)
	})
}

func wantRows(t *testing.T, binary, args string, rows int) {
	t.Helper()
	var out strings.Builder
	err := run(t.Context(), append(strings.Fields(args), "-for", "20ms", "-binary", binary, "-dir", t.TempDir()), &out)
	if errors.Is(err, postgrestest.ErrNotInstalled) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatalf("%s: %v", args, err)
	}
	table := out.String()
	got := strings.Count(table, " |\n") - strings.Count(table, "|\n|---")
	if got != rows || strings.Contains(table, "no failure: MISSED") {
		t.Errorf("%s gave %d rows, want %d and no failed answer:\n%s", args, got, rows, table)
	}
}
