package e2e

import (
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/app/upstream/upstreamtest"
)

const (
	projectRoot = "../.."
	// patience is long, for a busy machine. Only a failing test waits that long.
	patience = 30 * time.Second
)

var (
	binDir  string
	missing sync.Map // why tests were skipped
)

func TestMain(m *testing.M) {
	upstreamtest.ServeIfCommand()
	var err error
	binDir, err = os.MkdirTemp("", "sayso-e2e-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binDir)
	defer announceSkips()
	defer func() { closeChromium() }()
	m.Run()
}

// binary builds Sayso as it ships, once, and returns its path.
var binary = sync.OnceValues(func() (string, error) {
	// Listing the sources is what tells go test that a cached result depends on them.
	err := filepath.WalkDir(projectRoot, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != projectRoot && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	path := filepath.Join(binDir, "sayso.exe") // Windows needs the suffix, and others do not mind it
	build := exec.Command("go", "build", "-o", path, ".")
	build.Dir, build.Env = projectRoot, append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, out)
	}
	return path, nil
})

// skipWithout skips a test for want of a tool. CI has them all, so there it fails.
func skipWithout(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	missing.Store(reason, nil)
	t.Skip(reason)
}

// announceSkips writes to the terminal, since go test ./... hides what a passing package prints.
func announceSkips() {
	out, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0)
	if err != nil {
		out = os.Stderr
	}
	for reason := range missing.Range {
		fmt.Fprintln(out, "SKIP\tsayso/app/e2e\t"+fmt.Sprint(reason))
	}
}

// eventually polls until check returns nil, and fails with its last error if it never does.
func eventually(t *testing.T, check func() error) {
	t.Helper()
	tick, deadline := time.Tick(15*time.Millisecond), time.Now().Add(patience)
	for err := check(); err != nil; err = check() {
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
		<-tick
	}
}

// must returns a value whose error can only be the test's own fault.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
