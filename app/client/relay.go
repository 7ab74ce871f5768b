package client

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// lastWords is how long the calls under way get to finish once the client's input has ended.
const lastWords = 5 * time.Second

var (
	errCancelled = errors.New("the client cancelled the call")
	errStopped   = errors.New("the relay was stopped")
)

// relay is one client on stdio.
type relay struct {
	*Client
	out, log io.Writer
	calls    sync.WaitGroup

	mu        sync.Mutex // also for out and log
	handshake handshake
	underWay  map[string]*context.CancelCauseFunc // by id
}

// Relay passes JSON-RPC between a client's lines and the server's /mcp, until the client goes or ctx ends.
// A call that cannot be passed on gets an error, which also goes to log, and the relay goes on.
func (c *Client) Relay(ctx context.Context, in io.Reader, out, log io.Writer) {
	r := &relay{Client: c, out: out, log: log, underWay: map[string]*context.CancelCauseFunc{}}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	lines := make(chan []byte)
	go readLines(ctx, in, lines) // apart, since nothing interrupts a read of stdin
	for open := true; open; {
		var line []byte
		select {
		case line, open = <-lines:
		case <-ctx.Done():
			open = false
		}
		if len(line) > 0 {
			r.take(ctx, line)
		}
	}
	impatience := time.AfterFunc(lastWords, func() { stop(errStopped) })
	defer impatience.Stop()
	r.calls.Wait()
}

func readLines(ctx context.Context, in io.Reader, lines chan<- []byte) {
	defer close(lines)
	reader := bufio.NewReader(in)
	for err := error(nil); err == nil; {
		var line []byte
		line, err = reader.ReadBytes('\n')
		select {
		case lines <- bytes.TrimSpace(line):
		case <-ctx.Done():
			return
		}
	}
}

func (r *relay) take(ctx context.Context, line []byte) {
	switch m, ok := parse(line); {
	case !ok:
		code := jsonrpc.CodeParseError
		if json.Valid(line) {
			code = jsonrpc.CodeInvalidRequest
		}
		r.answer(nil, &rpcError{code, "Send one JSON-RPC 2.0 message a line."})
	case m.Method == "notifications/cancelled": // over HTTP, hanging up says so
		r.cancel(m.Params.RequestID)
	case m.Method == "initialize": // what follows needs the version that it settles
		r.pass(ctx, m, line)
	default:
		ctx, cancel := context.WithCancelCause(ctx)
		if m.isCall() {
			r.mu.Lock()
			r.underWay[string(m.ID)] = &cancel
			r.mu.Unlock()
		}
		r.calls.Go(func() {
			defer cancel(nil)
			r.pass(ctx, m, line)
			r.forget(m.ID, &cancel)
		})
	}
}

func (r *relay) cancel(id json.RawMessage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if cancel := r.underWay[string(id)]; cancel != nil {
		(*cancel)(errCancelled)
	}
}

// forget drops a call that has ended, but not a later one with its id, which a client that has its answer may use again.
func (r *relay) forget(id json.RawMessage, own *context.CancelCauseFunc) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.underWay[string(id)] == own {
		delete(r.underWay, string(id))
	}
}

// pass sends one message, and sees to it that a call gets one answer unless it was cancelled.
func (r *relay) pass(ctx context.Context, m message, line []byte) {
	r.mu.Lock()
	header := m.header(r.handshake)
	r.mu.Unlock()
	err := r.exchange(ctx, m, header, line, func(reply message, text []byte) {
		if m.Method == "initialize" {
			r.mu.Lock()
			r.handshake = handshake{reply.Result.Protocol, m.Params.Client.Name}
			r.mu.Unlock()
		}
		var oneLine bytes.Buffer
		_ = json.Compact(&oneLine, text) // it has been parsed
		r.writeLine(r.out, oneLine.Bytes())
	})
	if err == nil || errors.Is(context.Cause(ctx), errCancelled) {
		return
	}
	r.writeLine(r.log, fmt.Appendf(nil, "sayso: %v", err))
	if m.isCall() {
		own, _ := errors.AsType[*rpcError](err)
		r.answer(m.ID, cmp.Or(own, &rpcError{jsonrpc.CodeInternalError, err.Error()}))
	}
}

func (r *relay) answer(id json.RawMessage, e *rpcError) {
	line, _ := json.Marshal(struct { // the id has been parsed
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *rpcError       `json:"error"`
	}{"2.0", id, e})
	r.writeLine(r.out, line)
}

func (r *relay) writeLine(to io.Writer, line []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, _ = to.Write(append(line, '\n')) // the client has gone
}
