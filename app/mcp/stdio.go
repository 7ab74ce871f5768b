package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"sync"
	"time"

	"sayso/app/identity"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastWords is how long the calls under way get to finish once the client has gone.
const lastWords = 2 * time.Second

const oneALine = "Send one JSON-RPC 2.0 message a line."

// ServeStdio serves one client, as the principal, until it goes or ctx ends.
func (s *Server) ServeStdio(ctx context.Context, p identity.Principal, in io.Reader, out io.Writer) error {
	requests, feed := io.Pipe()
	l := &lines{out: out, owed: map[jsonrpc.ID]*batch{}, answered: make(chan struct{}, 1)}
	// At its own limit the SDK would end the session. A call that is too large is refused later, with advice.
	transport := &sdk.IOTransport{Reader: requests, Writer: l, MaxLineLength: -1}
	// Calls outlive ctx, so that those who wait are answered.
	session, err := s.sdk().Connect(context.WithValue(context.WithoutCancel(ctx), principalKey{}, p), transport, nil)
	if err != nil {
		return err
	}
	ctx, clientGone := context.WithCancel(ctx)
	defer clientGone()
	go func() {
		defer clientGone()
		l.pass(in, feed)
	}()
	forget := context.AfterFunc(ctx, func() {
		s.Drain()
		l.settle()
		_ = feed.Close() // it never fails
	})
	defer forget()
	defer s.counting.Wait()
	return session.Wait()
}

// lines stands between the client and the SDK, which ends the session at the first line that is
// no message, or a batch that it does not want, and at the end of input drops what it owes.
type lines struct {
	mu       sync.Mutex
	out      io.Writer
	owed     map[jsonrpc.ID]*batch // nil for a call that came alone
	answered chan struct{}
}

// batch gathers the results of calls that came as one array, and so go back as one.
type batch struct {
	calls   int
	results [][]byte
}

func (l *lines) pass(in io.Reader, to io.Writer) {
	reader := bufio.NewReader(in)
	for err := error(nil); err == nil; {
		var line []byte
		line, err = reader.ReadBytes('\n')
		for _, message := range l.admit(bytes.TrimSpace(line)) {
			if _, err := to.Write(append(message, '\n')); err != nil {
				return
			}
		}
	}
}

// admit returns a line's messages. If any of them is unsound, it tells the client and returns none.
func (l *lines) admit(line []byte) []json.RawMessage {
	l.mu.Lock()
	defer l.mu.Unlock()
	var messages []json.RawMessage
	var together *batch
	switch {
	case len(line) == 0:
		return nil
	case !json.Valid(line):
		l.refuse(jsonrpc.CodeParseError, oneALine)
		return nil
	case json.Unmarshal(line, &messages) == nil && len(messages) > 0:
		together = &batch{}
	default:
		messages = []json.RawMessage{line}
	}
	calls := map[jsonrpc.ID]*batch{}
	for _, text := range messages {
		message, err := jsonrpc.DecodeMessage(text)
		if err != nil {
			l.refuse(jsonrpc.CodeInvalidRequest, oneALine)
			return nil
		}
		call, ok := message.(*jsonrpc.Request)
		if !ok || !call.IsCall() {
			continue
		}
		// The SDK does not answer a call whose id is in use, so its batch would never be whole.
		_, inUse := l.owed[call.ID]
		if together != nil && (inUse || calls[call.ID] != nil) {
			l.refuse(jsonrpc.CodeInvalidRequest, "Give each call an id of its own.")
			return nil
		}
		if !inUse {
			calls[call.ID] = together
		}
	}
	maps.Copy(l.owed, calls)
	if together != nil {
		together.calls = len(calls)
	}
	return messages
}

func (l *lines) refuse(code int, advice string) {
	_, _ = fmt.Fprintf(l.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, advice) // the client has gone
}

// Write passes on one message of the SDK's.
func (l *lines) Write(text []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	message, _ := jsonrpc.DecodeMessage(text) // the SDK wrote it
	result, ok := message.(*jsonrpc.Response)
	if !ok {
		return l.out.Write(text)
	}
	b := l.owed[result.ID]
	delete(l.owed, result.ID)
	select {
	case l.answered <- struct{}{}:
	default:
	}
	if b == nil {
		return l.out.Write(text)
	}
	b.results = append(b.results, bytes.Clone(bytes.TrimSpace(text)))
	if len(b.results) < b.calls {
		return len(text), nil
	}
	_, err := fmt.Fprintf(l.out, "[%s]\n", bytes.Join(b.results, []byte(",")))
	return len(text), err
}

// Close leaves the output open: it is the process's.
func (*lines) Close() error { return nil }

// settle returns once every call has its result, or lastWords has passed.
func (l *lines) settle() {
	timeout := time.After(lastWords)
	for l.owes() {
		select {
		case <-l.answered:
		case <-timeout:
			return
		}
	}
}

func (l *lines) owes() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.owed) > 0
}
