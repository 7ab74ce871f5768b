package upstream

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/rpc"
)

const noID = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"Parse error"}}`

func TestABadRequestKeepsTheSession(t *testing.T) {
	t.Parallel()
	withoutPing := func(w http.ResponseWriter, _ *http.Request, m rpc.Message) bool {
		if m.Method == "ping" {
			respond(w, http.StatusNotFound, `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32601,"message":"no such method"}}`, m)
		}
		return m.Method == "ping"
	}
	for _, r := range []*remote{startRemote(t, nil), startRemote(t, withoutPing)} {
		c := connect(t, r.options())
		for _, status := range []int{http.StatusBadRequest, http.StatusNotFound} {
			reply, err := say(t, c, status, badParams)
			if err != nil || reply.Error.Message != "no good" {
				t.Fatalf("%d: got %v, %v", status, reply, err)
			}
			_, err = say(t, c, status, noID)
			wantNotSent(t, err, http.StatusText(status))
			if c.alive.Err() != nil {
				t.Fatalf("%d lost the connection", status)
			}
		}
	}
}

func TestEachForgottenSessionIsReplacedWithoutAPause(t *testing.T) {
	t.Parallel()
	r := startRemote(t, nil)
	s := keep(t, r.options())
	for range 3 {
		c := connOf(t, s)
		r.session.Add(1)
		_, err := say(t, c, http.StatusOK, emptyResult)
		wantNotSent(t, err, "404")
	}
	if _, err := say(t, connOf(t, s), http.StatusOK, emptyResult); err != nil {
		t.Fatal(err)
	}
}

func TestARefusalIsNoReplyWhateverItsBody(t *testing.T) {
	t.Parallel()
	r := startRemote(t, nil)
	for _, status := range []int{401, 403, 405, 407, 413, 429} {
		_, err := say(t, connect(t, r.options()), status, `{"jsonrpc":"2.0","id":$ID,"error":{"code":-32001,"message":"expired: `+token+`"}}`)
		wantNotSent(t, err, "expired: [hidden]")
		if _, isForAgent := errors.AsType[*rpc.Error](err); isForAgent {
			t.Fatalf("%d: the gateway would pass on %v", status, err)
		}
	}
}

func TestABadRequestWhoseBodyBreaksOffMayHaveRun(t *testing.T) {
	t.Parallel()
	r := startRemote(t, func(w http.ResponseWriter, _ *http.Request, m rpc.Message) bool {
		if m.Method == "say" {
			w.Header().Set("Content-Length", "1000")
		}
		return false
	})
	_, err := say(t, connect(t, r.options()), http.StatusBadRequest, `{"error":`)
	wantUnknown(t, err, "unexpected EOF")
}

// It runs alone: a command that another test is just starting holds the closed listener open for a moment, and the dial would succeed.
func TestAServerThatCannotBeDialledIsDown(t *testing.T) {
	r := startRemote(t, nil)
	r.Config.SetKeepAlivesEnabled(false) // a call on a connection that is just closing has an unknown outcome
	s := keep(t, r.options())
	c := connOf(t, s)
	r.Close()
	_, err := say(t, c, http.StatusOK, emptyResult)
	wantNotSent(t, err, "dial")
	_, err = s.Conn(soon(t))
	if !errors.Is(err, ErrDown) || s.Connected() != nil {
		t.Fatalf("it is still connected: %v", err)
	}
}

func TestAHeaderThatCannotBeSentKeepsTheConnection(t *testing.T) {
	t.Parallel()
	c := connect(t, startRemote(t, nil).options())
	_, err := c.call(soon(t), rpc.Message{Method: "ping"}, http.Header{"Mcp-Param-A B": {"c"}}, nil)
	wantNotSent(t, err, "invalid header")
	if c.alive.Err() != nil {
		t.Fatal("the connection is lost")
	}
}

func TestAStreamOfChangesThatIsRefusedForNowIsAskedForAgain(t *testing.T) {
	t.Parallel()
	statuses := []int{http.StatusConflict, http.StatusTooManyRequests, http.StatusOK, http.StatusBadRequest}
	var asked atomic.Int64
	askedAfterAll := make(chan bool, 1)
	o := startRemote(t, func(w http.ResponseWriter, r *http.Request, _ rpc.Message) bool {
		if r.Method != http.MethodGet {
			return false
		}
		nth := int(asked.Add(1))
		if nth > len(statuses) {
			offer(askedAfterAll, true)
			return false
		}
		w.Header().Set("Content-Type", rpc.EventStream)
		w.WriteHeader(statuses[nth-1])
		return true
	}).options()
	o.patience = time.Millisecond
	connect(t, o)
	within(t, askedAfterAll)
}
