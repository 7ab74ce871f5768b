package gateway

import (
	"context"
	"io"
	"time"

	"sayso/app/rpc"
)

const (
	// mostLines is how many wait for a client on stdio that is slow to read.
	mostLines = 256
	// flushPatience is how long that client has left to read them once Sayso is told to stop.
	flushPatience = time.Second
)

// outbox has one goroutine write to a client on stdio, since nothing interrupts a write that the client does not read.
type outbox struct {
	lines chan []byte // nil is the last
	ended chan struct{}
}

func newOutbox() *outbox { return &outbox{make(chan []byte, mostLines), make(chan struct{})} }

// writeTo returns after a flush, or when a write fails.
func (o *outbox) writeTo(out io.Writer) error {
	defer close(o.ended)
	for line := <-o.lines; line != nil; line = <-o.lines {
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// send waits for room, but drops progress where there is none: its sender has a call's outcome to record.
func (o *outbox) send(m rpc.Message) {
	line := append(m.Encode(), '\n')
	if m.Method != "notifications/progress" {
		o.put(line)
		return
	}
	select {
	case o.lines <- line:
	default:
	}
}

func (o *outbox) put(line []byte) {
	select {
	case o.lines <- line:
	case <-o.ended:
	}
}

// flush returns once all that was sent has been written, or soon after ctx ends.
func (o *outbox) flush(ctx context.Context) {
	go o.put(nil)
	select {
	case <-o.ended:
		return
	case <-ctx.Done():
	}
	select {
	case <-o.ended:
	case <-time.After(flushPatience):
	}
}
