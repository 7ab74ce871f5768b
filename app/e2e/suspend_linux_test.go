package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/leader"
	"sayso/app/wire"
)

// inJob puts a command into a process group, as a shell does. With 0 that is a new one.
func inJob(cmd *exec.Cmd, group int) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: group}
	return cmd
}

// signalJob signals a group that the test has made, and waits until its processes are stopped or running.
func signalJob(t *testing.T, signal syscall.Signal, job ...*exec.Cmd) {
	t.Helper()
	must(0, syscall.Kill(-job[0].Process.Pid, signal))
	for _, cmd := range job {
		eventually(t, func() error {
			stat := string(must(os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid))))
			if strings.Contains(stat, ") T ") != (signal == syscall.SIGTSTP) {
				return fmt.Errorf("after %v: %s", signal, stat)
			}
			return nil
		})
	}
}

func TestCtrlZOnTheMCPThatServesHangsNoOtherAgent(t *testing.T) {
	t.Parallel()
	in := install(t)
	serving := inJob(in.command("mcp"), 0)
	busy := mcpAgent(t, &mcp.CommandTransport{Command: serving})
	sibling := inJob(in.command("mcp"), serving.Process.Pid)
	idle := mcpAgent(t, &mcp.CommandTransport{Command: sibling})
	outside := in.command("mcp")
	other := mcpAgent(t, &mcp.CommandTransport{Command: outside})

	// It is writing whenever the signal comes, and none of its calls may fail for that.
	var writers sync.WaitGroup
	enough := make(chan struct{})
	for range 4 {
		writers.Go(func() {
			for {
				select {
				case <-enough:
					return
				default:
				}
				if _, err := busy.create(`{"title":"a"}`); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for range 5 {
		signalJob(t, syscall.SIGTSTP, serving, sibling)
		answerByJSON(t, decode[wire.Created](t, must(other.create(`{"title":"a"}`))).Links[0].URL, hello)
		signalJob(t, syscall.SIGCONT, serving, sibling)
		must(busy.create(`{"title":"a"}`))
		must(idle.create(`{"title":"a"}`))
	}
	close(enough)
	writers.Wait()

	link := decode[wire.Created](t, must(busy.create(`{"title":"a"}`))).Links[0].URL
	must(0, outside.Process.Kill())
	answerByJSON(t, link, hello)
}

func TestASuspendedAskServesAgainOnceItIsContinued(t *testing.T) {
	t.Parallel()
	in := install(t)
	cmd := inJob(in.command("ask", "Where?", "--wait"), 0)
	asking := startCommand(t, cmd)
	link := asking.logged(`http://\S+/r/\w+`)[0]
	signalJob(t, syscall.SIGTSTP, cmd)
	if leader.Exists(in.DataDir) {
		t.Error("it still leads")
	}
	signalJob(t, syscall.SIGCONT, cmd)
	answerByJSON(t, link, hello)
	if code := asking.wait(); code != 0 {
		t.Errorf("ask ended with %d", code)
	}
}

func TestAnAgentIsToldWhereOnlyMCPServesItsLinks(t *testing.T) {
	t.Parallel()
	in := install(t)
	agent := mcpAgent(t, &mcp.CommandTransport{Command: in.command("mcp")})
	told := func(want bool) func() error {
		return func() error {
			next := decode[wire.Created](t, must(agent.create(`{"title":"a"}`))).Next
			if strings.Contains(next, "only while sayso mcp runs") != want {
				return fmt.Errorf("next is %q", next)
			}
			return nil
		}
	}
	must(0, told(true)())
	serving := in.start("serve")
	serving.logged("msg=serving")
	must(0, told(false)())
	serving.stop(syscall.SIGTERM)
	eventually(t, told(true))
}
