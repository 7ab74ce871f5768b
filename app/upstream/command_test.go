package upstream

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/rpc"
)

// commandVariable has the test's own binary be a server.
const commandVariable = "UPSTREAM_TEST_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(commandVariable) != "" {
		serveAsCommand()
		return
	}
	m.Run()
}

// misbehaviours are those that only some systems allow.
var misbehaviours = map[string]func(){}

// serveAsCommand misbehaves as each call's method tells it to.
func serveAsCommand() {
	for line := range rpc.Lines(os.Stdin) {
		m, _ := rpc.Parse(line)
		switch m.Method {
		case "initialize":
			fmt.Println(withID(initialized, m))
		case "say":
			fmt.Println(withID(m.Params.Text("text"), m))
		case "flood":
			flood(os.Stdout)
		case "misbehave":
			misbehaviours[m.Params.Text("how")]()
			fmt.Println(withID(emptyResult, m))
		case "freeze":
			fmt.Print(strings.Repeat(`{"jsonrpc":"2.0","id":1,"method":"ping"}`+"\n", rpc.Get[int](m.Params, "pings")))
			fmt.Println(withID(emptyResult, m))
			time.Sleep(time.Minute)
		}
	}
}

// flood writes a line that is too long.
func flood(w io.Writer) {
	megabyte := strings.Repeat("x", 1_000_000)
	for range rpc.MaxMessageBytes / len(megabyte) {
		_, _ = io.WriteString(w, megabyte)
	}
	_, _ = io.WriteString(w, "and more\n")
}

func command(t *testing.T) Options {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]config.Secret{commandVariable: {Text: "1"}}
	return Options{Upstream: config.Upstream{Command: []string{self}, Env: env}, Clock: clockwork.NewFakeClock()}
}
