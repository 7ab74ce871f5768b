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

// stdioWriter has one goroutine write to a client on stdio, since nothing interrupts a write that the client does not read.
type stdioWriter struct {
	lines chan []byte // nil is the last
	ended chan struct{}
}

func newStdioWriter() *stdioWriter {
	return &stdioWriter{make(chan []byte, mostLines), make(chan struct{})}
}

// writeTo returns after a flush, or when a write fails.
func (w *stdioWriter) writeTo(out io.Writer) error {
	defer close(w.ended)
	for line := <-w.lines; line != nil; line = <-w.lines {
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// send waits for room, but drops progress where there is none: its sender has a call's outcome to record.
func (w *stdioWriter) send(m rpc.Message) {
	line := append(m.Encode(), '\n')
	if m.Method != "notifications/progress" {
		w.put(line)
		return
	}
	select {
	case w.lines <- line:
	default:
	}
}

func (w *stdioWriter) put(line []byte) {
	select {
	case w.lines <- line:
	case <-w.ended:
	}
}

// flush returns once all that was sent has been written, or soon after ctx ends.
func (w *stdioWriter) flush(ctx context.Context) {
	go w.put(nil)
	select {
	case <-w.ended:
		return
	case <-ctx.Done():
	}
	select {
	case <-w.ended:
	case <-time.After(flushPatience):
	}
}
