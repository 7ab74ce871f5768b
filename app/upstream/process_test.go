package upstream

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"sayso/app/rpc"
)

// moreThanAPipeHolds are params whose write waits for a reader.
var moreThanAPipeHolds = rpc.Object{"text": rpc.Encode(strings.Repeat("x", 2_000_000))}

// freeze has a command send pings, and then stop reading.
func freeze(t *testing.T, c *Conn, pings int) {
	t.Helper()
	if _, err := c.Call(soon(t), "freeze", rpc.Object{"pings": rpc.Encode(pings)}, nil); err != nil {
		t.Fatal(err)
	}
}

func callBriefly(t *testing.T, c *Conn, params rpc.Object) error {
	ctx, cancel := context.WithTimeoutCause(t.Context(), 200*time.Millisecond, errors.New("gave up"))
	defer cancel()
	_, err := c.Call(ctx, "say", params, nil)
	return err
}

func TestACommandThatStopsReadingIsStartedAgain(t *testing.T) {
	t.Parallel()
	o := command(t)
	o.patience = 200 * time.Millisecond
	s := keep(t, o)
	frozen := connOf(t, s)
	freeze(t, frozen, 0)
	_, err := frozen.Call(soon(t), "say", moreThanAPipeHolds, nil)
	wantNotSent(t, err, "did not read its input")
	within(t, frozen.ended.Done())
	if _, err := say(t, connOf(t, s), 0, emptyResult); err != nil {
		t.Fatal(err)
	}
}

func TestACallBehindAFullPipeIsNotSent(t *testing.T) {
	t.Parallel()
	c := connect(t, command(t))
	freeze(t, c, 0)
	wantUnknown(t, callBriefly(t, c, moreThanAPipeHolds), "gave up") // the command may yet read it
	wantNotSent(t, callBriefly(t, c, nil), "gave up")

	time.AfterFunc(100*time.Millisecond, func() { killAll(c.transport.(*process).cmd) })
	_, err := say(t, c, 0, emptyResult)
	wantNotSent(t, err, "its process ended")
}

func TestAFloodOfPingsStartsNoGoroutines(t *testing.T) {
	c := connect(t, command(t))
	defer killAll(c.transport.(*process).cmd)
	before := runtime.NumGoroutine()
	freeze(t, c, 10_000)
	if more := runtime.NumGoroutine() - before; more > 100 {
		t.Fatalf("%d more goroutines", more)
	}
}
