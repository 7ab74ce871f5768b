package e2e

import (
	"flag"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

var litestream = flag.Bool("litestream", false, "replicate with Litestream, which must be on PATH")

// replica is Litestream with the documented configuration, but for its paths.
type replica struct {
	in     *installation
	config string
}

func newReplica(in *installation) replica {
	text := string(must(os.ReadFile(filepath.Join(projectRoot, "assets/deploy/litestream.yml"))))
	text = strings.NewReplacer("/var/lib/sayso", in.DataDir, "/mnt/backup/sayso", in.t.TempDir()).Replace(text)
	r := replica{in, filepath.Join(in.t.TempDir(), "litestream.yml")}
	must(0, os.WriteFile(r.config, []byte(text), 0o600)) //nolint:gosec // the test's own folder
	return r
}

func (r replica) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.in.t.Context(), "litestream", append([]string{name, "-config", r.config}, args...)...)
	cmd.Env = []string{}
	return cmd
}

// recover destroys the data directory under a crowd's server, and serves what the manual's commands bring back.
func (r replica) recover(c *crowd) {
	r.in.t.Helper()
	c.server.stop(syscall.SIGKILL)
	must(0, os.RemoveAll(r.in.DataDir))
	file := filepath.Join(r.in.t.TempDir(), store.FileName)
	out, err := r.command("restore", "-o", file, filepath.Join(r.in.DataDir, store.FileName)).CombinedOutput()
	if err != nil {
		r.in.t.Fatalf("litestream restore: %v\n%s", err, out)
	}
	r.in.run("restore", file)
	c.restart()
}

func (l *ledger) acknowledgedSoFar() map[string]bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.acknowledged)
}

// readSurvivors reads every request that is still there, with its answers and their files.
func (l *ledger) readSurvivors() (stored map[string]bool) {
	stored = map[string]bool{}
	for id := range l.requests {
		_, err := l.server.try(http.MethodGet, "/v1/requests/"+id+"/status?limit=1", "")
		if err == nil || !strings.Contains(err.Error(), "not_found") {
			l.readRequest(id, stored)
		}
	}
	return stored
}

// readOn returns the answers that follow a cursor, and the next one.
func (c *crowd) readOn(cursor string) (texts []string, next string) {
	status := wire.Status{Cursor: cursor, More: true}
	for status.More {
		status = decode[wire.Status](c.t, c.server.call(http.MethodGet, c.open.path()+"/status?cursor="+status.Cursor, ""))
		for _, response := range status.Responses {
			texts = append(texts, c.textOf(&response))
		}
	}
	return texts, status.Cursor
}

func countMissing(wanted, stored map[string]bool) (missing int) {
	for text := range wanted {
		if !stored[text] {
			missing++
		}
	}
	return missing
}

func TestLitestreamLosesOnlyTheLastSeconds(t *testing.T) {
	if _, err := exec.LookPath("litestream"); !*litestream || err != nil {
		t.Skip("it takes -litestream, and litestream on PATH")
	}
	const mayLose = 5 * time.Second // it sends what is new every second, if the machine lets it
	length := shortOrLong(30*time.Second, 5*time.Minute)
	secret := filepath.Join(t.TempDir(), keyring.FileName)
	in := install(t, "SAYSO_SECRET_KEY_FILE="+secret)
	must(0, os.WriteFile(secret, in.run("secret-key"), 0o600))
	r := newReplica(in)
	c, disperse := gather(in, 2*time.Millisecond)
	replicating := startCommand(t, r.command("replicate"))

	<-time.After(length / 2)
	replicating.stop(syscall.SIGTERM) // as every night
	in.run("purge")
	replicating = startCommand(t, r.command("replicate"))
	<-time.After(length/2 - mayLose)
	safe := c.acknowledgedSoFar()
	<-time.After(mayLose)
	// The machine is lost here, since nothing later reaches the replica.
	replicating.stop(syscall.SIGKILL)
	acknowledged := c.acknowledgedSoFar()
	disperse()
	_, cursor := c.readOn("")
	r.recover(c)

	stored := c.readSurvivors()
	lost, rate := countMissing(acknowledged, stored), float64(len(acknowledged)-len(safe))/mayLose.Seconds()
	t.Logf("of %d acknowledged answers %d are lost: %.1f s at %.0f a second", len(acknowledged), lost, float64(lost)/rate, rate)
	if old := countMissing(safe, stored); old > 0 || rate == 0 || c.unavailable.Load() > 0 {
		t.Errorf("%d lost answers were older than %s, and %d calls got 503", old, mayLose, c.unavailable.Load())
	}

	// The same replica follows the restored data, and a Litestream that is stopped sends all first.
	replicating = startCommand(t, r.command("replicate"))
	eventually(t, func() error {
		if !strings.Contains(replicating.Stdout.String(), "replica sync") {
			return fmt.Errorf("litestream has sent nothing:\n%s", &replicating.Stdout)
		}
		return nil
	})
	c.server.call(http.MethodPost, strings.TrimPrefix(c.open.Link, crowdURL), `{"data":{"answer":"afterwards"}}`)
	replicating.stop(syscall.SIGTERM)
	r.recover(c)
	if news, _ := c.readOn(cursor); len(news) != 1 || news[0] != "afterwards" {
		t.Errorf("the agent's cursor gives %q", news)
	}
	if missing := countMissing(stored, c.readSurvivors()); missing > 0 {
		t.Errorf("the second restore has lost %d answers", missing)
	}
}
