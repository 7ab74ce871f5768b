package mcp

import (
	"bufio"
	"io"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// converse says input in a session of some version, and returns the lines that came of it.
// It fails unless the session still answers afterwards.
func converse(t *testing.T, version, input string) (heard []string) {
	t.Helper()
	s := &Server{Parts: Parts{Drain: func() {}}, sdk: func() *sdk.Server { return sdk.NewServer(&sdk.Implementation{Name: "test"}, nil) }}
	in, say := io.Pipe()
	hear, out := io.Pipe()
	go func() { _ = out.CloseWithError(s.ServeStdio(t.Context(), identity.Local(), in, out)) }()
	defer in.Close()
	defer time.AfterFunc(time.Minute, func() { _ = hear.Close() }).Stop()
	write := func(text string) { _, _ = io.WriteString(say, text+"\n") } // a session that has ended shows below
	go write(`{"jsonrpc":"2.0","id":"first call","method":"initialize","params":{"protocolVersion":"` + version + `","capabilities":{},"clientInfo":{"name":"test"}}}`)
	alive, replies := false, bufio.NewScanner(hear)
	for replies.Scan() {
		switch line := replies.Text(); {
		case strings.Contains(line, `"id":"first call"`):
			go write(input + "\n" + `{"jsonrpc":"2.0","id":"last call","method":"ping"}`)
		case strings.Contains(line, `"id":"last call"`):
			alive = true
			_ = say.Close()
		default:
			heard = append(heard, line)
		}
	}
	if !alive || replies.Err() != nil {
		t.Fatalf("%.200q ended the session: %v", input, replies.Err())
	}
	return heard
}

func TestNoLineEndsASession(t *testing.T) {
	const one, two = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","id":2,"method":"ping"}`
	for _, c := range []struct {
		line string
		want []string
	}{
		{"nonsense", []string{"-32700"}},
		{"[]", []string{"-32600"}},
		{"[1]", []string{"-32600"}},
		{`{"jsonrpc":"2.0"}`, []string{"-32600"}},
		{`{"JSONRPC":"2.0","id":1,"method":"ping"}`, []string{"-32600"}},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, []string{"-32600"}},
		{"[" + one + "," + one + "]", []string{"an id of its own"}},
		{"[" + one + "," + two + "]", []string{`[{"jsonrpc"`, `"id":1,"result"`, `"id":2,"result"`}},
	} {
		for _, version := range []string{"2025-03-26", "2025-11-25"} {
			heard := converse(t, version, c.line)
			for _, part := range c.want {
				if len(heard) != 1 || !strings.Contains(heard[0], part) {
					t.Errorf("%s in %s: got %q, want %s in one line", c.line, version, heard, part)
				}
			}
		}
	}
}

func TestAVastLineDoesNotEndASession(t *testing.T) {
	heard := converse(t, "2025-11-25", `{"jsonrpc":"2.0","id":1,`+strings.Repeat(" ", sdk.DefaultMaxLineLength)+`"method":"ping"}`)
	if len(heard) != 1 || !strings.Contains(heard[0], `"id":1,"result"`) {
		t.Errorf("got %q", heard)
	}
}
