package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"sayso/app/upstream/upstreamtest"
)

// pipedClient holds the far ends of a command's input and output. It reads nothing by itself.
type pipedClient struct {
	t       *testing.T
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *os.File
	stderr  output
	ended   chan struct{}
	lastID  int
	browser ownBrowser
}

func startPiped(in *installation, args ...string) *pipedClient {
	c := &pipedClient{t: in.t, cmd: in.command(args...), ended: make(chan struct{}), browser: newOwnBrowser(in.t)}
	out, written, err := os.Pipe()
	must(0, err)
	defer written.Close()
	c.in, c.out = must(c.cmd.StdinPipe()), out
	c.cmd.Stdout, c.cmd.Stderr = written, &c.stderr
	c.cmd.Env = append(c.cmd.Env, c.browser.variable())
	must(0, c.cmd.Start())
	go func() {
		_ = c.cmd.Wait() // wantCleanEnd reports it
		close(c.ended)
	}()
	in.t.Cleanup(func() {
		<-c.ended
		_ = out.Close() // the test may have
	})
	return c
}

func (c *pipedClient) call(method, params string) {
	c.lastID++
	must(fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.lastID, method, params))
}

func (c *pipedClient) signal(signal os.Signal) { must(0, c.cmd.Process.Signal(signal)) }

func (c *pipedClient) wantCleanEnd() {
	c.t.Helper()
	eventually(c.t, func() error {
		select {
		case <-c.ended:
			return nil
		default:
			return fmt.Errorf("it still runs, and wrote:\n%s", &c.stderr)
		}
	})
	if !c.cmd.ProcessState.Success() {
		c.t.Fatalf("it ended with %s, and wrote:\n%s", c.cmd.ProcessState, &c.stderr)
	}
}

// pipedGate is sayso gate in front of the shop.
type pipedGate struct {
	*pipedClient
	installation *installation
	shop         upstreamtest.Shop
}

func startPipedGate(t *testing.T) pipedGate {
	in, shop := install(t), upstreamtest.New(t)
	return pipedGate{startPiped(in, append([]string{"gate", "--to", "Ava"}, shop.Flags()...)...), in, shop}
}

// runSlow returns once an approved call of the tool "slow" is running.
func (g pipedGate) runSlow() {
	g.call("tools/call", `{"name":"slow","_meta":{"progressToken":1}}`)
	answerByJSON(g.t, g.browser.link(1), `{"decision":"approved"}`)
	eventually(g.t, func() error { return wantCount(len(g.shop.Calls()), 1) })
}

// callSlowAgain does so at another sayso gate on the same data, and returns the reply.
func (g pipedGate) callSlowAgain() string {
	next := startPiped(g.installation, append([]string{"gate", "--to", "Ava"}, g.shop.Flags()...)...)
	next.call("tools/call", `{"name":"slow"}`)
	must(0, next.in.Close())
	return string(must(io.ReadAll(next.out)))
}

// children returns the ids of the command's processes.
func (c *pipedClient) children() (ids []int) {
	tasks := fmt.Sprintf("/proc/%d/task/", c.cmd.Process.Pid)
	for _, task := range must(os.ReadDir(tasks)) {
		list, _ := os.ReadFile(tasks + task.Name() + "/children") // the thread may have ended
		for id := range strings.FieldsSeq(string(list)) {
			ids = append(ids, must(strconv.Atoi(id)))
		}
	}
	return ids
}

func TestAGateWhoseClientDiesKeepsTheResultOfARunningCall(t *testing.T) {
	t.Parallel()
	g := startPipedGate(t)
	g.runSlow()
	g.call("tools/call", `{"name":"restock"}`)
	g.browser.link(2)
	must(0, g.out.Close())
	must(0, g.in.Close())
	g.awaitGone()
	must(0, g.shop.Finish())
	g.wantCleanEnd()
	wantIn(t, g.callSlowAgain(), "finished", "did not run a second time")
}

func (c *pipedClient) awaitGone() {
	eventually(c.t, func() error { return wantCount(strings.Count(c.stderr.String(), "the client has gone"), 1) })
}

func TestAGateEndsItsUpstreamWhenTheTerminalCloses(t *testing.T) {
	t.Parallel()
	if signal.Ignored(syscall.SIGHUP) { // the tests run under nohup, which the gate must not inherit
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	g := startPipedGate(t)
	g.runSlow()
	children := g.children()
	g.signal(syscall.SIGHUP)
	must(0, g.shop.Finish())
	g.signal(syscall.SIGHUP) // the shell sends one, and the system another
	g.wantCleanEnd()
	wantIn(t, string(must(io.ReadAll(g.out))), "finished")
	for _, id := range children {
		if _, err := os.Stat(fmt.Sprint("/proc/", id)); err == nil {
			t.Errorf("process %d still runs", id)
		}
	}
}

const initializeParams = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}`

func TestAServerOnStdioEndsCleanlyWhenItsOutputIsClosed(t *testing.T) {
	t.Parallel()
	for _, c := range []*pipedClient{startPipedGate(t).pipedClient, startPiped(install(t), "mcp")} {
		must(0, c.out.Close())
		c.call("initialize", initializeParams)
		c.wantCleanEnd()
	}
}

// pingMany asks for more replies than a pipe and the gate's queue hold together.
func (c *pipedClient) pingMany() (count int) {
	const pings = 5000
	for range pings {
		c.call("ping", "{}")
	}
	return pings
}

func TestAGateWhoseClientDoesNotReadEndsOnASignalAndKeepsTheOutcome(t *testing.T) {
	t.Parallel()
	g := startPipedGate(t)
	g.pingMany()
	g.runSlow()
	g.signal(syscall.SIGTERM)
	g.wantCleanEnd()
	wantIn(t, g.callSlowAgain(), "The outcome of this call is unknown") // with none on record, it would still be running
}

func TestAGateWritesEveryReplyAfterTheEndOfItsInput(t *testing.T) {
	t.Parallel()
	g := startPipedGate(t)
	pings := g.pingMany()
	must(0, g.in.Close())
	if err := wantCount(strings.Count(string(must(io.ReadAll(g.out))), "\n"), pings); err != nil {
		t.Error(err)
	}
	g.wantCleanEnd()
}

func TestSaysoMCPEndsOnASignalThoughItsClientDoesNotRead(t *testing.T) {
	t.Parallel()
	c := startPiped(install(t), "mcp")
	c.call("initialize", initializeParams)
	for range 100 { // more than a pipe holds
		c.call("tools/list", "{}")
	}
	must(io.CopyN(io.Discard, c.out, 10_000))
	c.signal(syscall.SIGTERM)
	c.wantCleanEnd()
}
