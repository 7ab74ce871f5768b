package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

// installation is the binary with a home and a data directory of its own.
type installation struct {
	t       *testing.T
	binary  string
	DataDir string
	env     []string
	// databaseURL is empty on SQLite.
	databaseURL string
}

// install takes further environment as NAME=value, which overrides its own.
func install(t *testing.T, env ...string) *installation {
	t.Helper()
	path, err := binary()
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	data := filepath.Join(home, "data")
	own := []string{"HOME=" + home, "SAYSO_DATA_DIR=" + data, "SAYSO_LISTEN=127.0.0.1:0"}
	return &installation{t: t, binary: path, DataDir: data, env: append(own, env...)}
}

// command returns a command that has not been started. It is killed when the test ends.
func (in *installation) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(in.t.Context(), in.binary, args...)
	cmd.Env = in.env
	return cmd
}

// run returns the standard output of a command that must succeed.
func (in *installation) run(args ...string) []byte {
	in.t.Helper()
	var stderr bytes.Buffer
	cmd := in.command(args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		in.t.Fatalf("sayso %q: %v\n%s", args, err, &stderr)
	}
	return out
}

// process is a command that is running.
type process struct {
	t              *testing.T
	cmd            *exec.Cmd
	Stdout, Stderr output
	ended          chan struct{}
}

func (in *installation) start(args ...string) *process {
	in.t.Helper()
	return startCommand(in.t, in.command(args...))
}

func startCommand(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &p.Stdout, &p.Stderr, patience
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // wait reports the exit code
		close(p.ended)
	}()
	t.Cleanup(func() {
		if <-p.ended; t.Failed() {
			t.Logf("%s wrote:\n%s%s", cmd.Path, &p.Stdout, &p.Stderr)
		}
	})
	return p
}

// logged waits for a pattern on standard error, and returns its submatches.
func (p *process) logged(pattern string) (match []string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	eventually(p.t, func() error {
		match = wanted.FindStringSubmatch(p.Stderr.String())
		if match == nil {
			return fmt.Errorf("nothing on stderr matches %s", pattern)
		}
		return nil
	})
	return match
}

// stop sends a signal, and returns the exit code.
func (p *process) stop(signal os.Signal) int {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
	return p.wait()
}

func (p *process) running() bool {
	select {
	case <-p.ended:
		return false
	default:
		return true
	}
}

// wait returns the exit code.
func (p *process) wait() int {
	<-p.ended
	return p.cmd.ProcessState.ExitCode()
}

// output can be read while it is written.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
