package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/wire"
)

// answerByJSON posts to a link once something serves it.
func answerByJSON(t *testing.T, link, body string) {
	t.Helper()
	eventually(t, func() error {
		reply, err := http.Post(link, "application/json", strings.NewReader(body)) //nolint:gosec // the test's own server
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusCreated {
			return fmt.Errorf("the link answered %s", reply.Status)
		}
		return nil
	})
}

const hello = `{"data":{"answer":"hello"}}`

func TestAnotherMCPTakesOverWhenTheLeaderIsKilled(t *testing.T) {
	t.Parallel()
	in := install(t)
	leader := in.command("mcp")
	mcpAgent(t, &mcp.CommandTransport{Command: leader})
	follower := mcpAgent(t, &mcp.CommandTransport{Command: in.command("mcp")})
	create := func() wire.Created { return decode[wire.Created](t, must(follower.create(`{"title":"a"}`))) }
	for i, c := range []wire.Created{create(), create()} {
		if i == 1 {
			must(0, leader.Process.Kill())
		}
		status := make(chan []byte)
		go func() {
			body, _ := follower.await(c.RequestID) // a failure shows as no JSON
			status <- body
		}()
		answerByJSON(t, c.Links[0].URL, hello)
		wantJSON(t, onlyResponse(t, decode[wire.Status](t, <-status)).Data, `{"answer":"hello"}`)
	}
}

func TestAWaitingAskYieldsToServeAndTakesOverAgain(t *testing.T) {
	t.Parallel()
	in := install(t)
	asking := in.start("ask", "Where?", "--wait")
	link := asking.logged(`http://(\S+)/r/\w+`)
	serving := in.start("serve", "--listen", link[1])
	serving.logged("msg=serving")
	if code := serving.stop(syscall.SIGTERM); code != 0 {
		t.Errorf("serve ended with %d", code)
	}
	answerByJSON(t, link[0], hello)
	if code := asking.wait(); code != 0 {
		t.Errorf("ask ended with %d", code)
	}
	wantJSON(t, onlyResponse(t, decode[wire.Status](t, []byte(asking.Stdout.String()))).Data, `{"answer":"hello"}`)
}

func TestMCPEndsWithItsClientOrASignalEvenDuringAWait(t *testing.T) {
	t.Parallel()
	for _, bySignal := range []bool{false, true} {
		in := install(t)
		id := decode[wire.Status](t, in.run("ask", "a")).RequestID
		cmd := in.command("mcp")
		var out output
		stdin := must(cmd.StdinPipe())
		cmd.Stdout = &out
		must(0, cmd.Start())
		must(fmt.Fprintf(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"getStatus","arguments":{"requestId":%q,"wait":50}}}
not a message
{"jsonrpc":"2.0","id":3,"method":"ping"}
`, id))
		wantOutput := func(part string) {
			eventually(t, func() error {
				if !strings.Contains(out.String(), part) {
					return fmt.Errorf("no %s in %s", part, out.String())
				}
				return nil
			})
		}
		if wantOutput(`"id":3`); bySignal {
			must(0, cmd.Process.Signal(syscall.SIGTERM))
		} else {
			must(0, stdin.Close())
		}
		wantOutput(`"status":"pending"`)
		wantOutput("-32700")
		if err := cmd.Wait(); err != nil {
			t.Errorf("by signal %v: %v", bySignal, err)
		}
	}
}
