package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

// unique stands in a request where each one that is sent has digits of its own.
const unique = "XXXXXXXXXXXX"

// call is a request as it goes over the wire, and the status that it must get.
type call struct {
	request []byte
	want    int
}

func newCall(want int, method, path, body string, headers ...string) call {
	request := fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: %d\r\n", method, path, len(body))
	for _, header := range headers {
		request = append(request, header+"\r\n"...)
	}
	return call{append(request, "\r\n"+body...), want}
}

// connection speaks just enough HTTP. net/http's client would take more of the shared cores than the server does.
type connection struct {
	net.Conn
	replies *bufio.Reader
}

func dial(address string) (*connection, error) {
	c, err := net.Dial("tcp", address)
	return &connection{c, bufio.NewReaderSize(c, 16<<10)}, err
}

// do makes a call, and copies the reply's body.
func (c *connection) do(to call, body io.Writer) error {
	if _, err := c.Write(to.request); err != nil {
		return err
	}
	return c.receive(to.want, body)
}

func (c *connection) receive(want int, body io.Writer) error {
	status, length, chunked := 0, 0, false
	for {
		line, err := c.replies.ReadSlice('\n')
		if err != nil {
			return err
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 {
			break
		}
		if rest, ok := bytes.CutPrefix(line, []byte("HTTP/1.1 ")); ok {
			status, _ = strconv.Atoi(string(rest[:3]))
		} else if rest, ok := bytes.CutPrefix(line, []byte("Content-Length: ")); ok {
			length, _ = strconv.Atoi(string(rest))
		}
		chunked = chunked || string(line) == "Transfer-Encoding: chunked"
	}
	if status != want {
		var refusal bytes.Buffer
		err := c.copyBody(&refusal, length, chunked)
		return cmp.Or(err, fmt.Errorf("status %d, not %d: %.300s", status, want, refusal.Bytes()))
	}
	return c.copyBody(body, length, chunked)
}

func (c *connection) copyBody(body io.Writer, length int, chunked bool) (err error) {
	switch {
	case chunked:
		_, err = io.Copy(body, httputil.NewChunkedReader(c.replies))
		if err == nil {
			_, err = c.replies.Discard(len("\r\n"))
		}
	case body == io.Discard:
		_, err = c.replies.Discard(length)
	default:
		_, err = io.CopyN(body, c.replies, int64(length))
	}
	return err
}

// once makes a call on a connection of its own.
func (p *process) once(to call, body io.Writer) error {
	c, err := dial(p.address)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.do(to, body)
}

// load is a call that some connections repeat, each as soon as it has its reply and the pause is over.
type load struct {
	call
	connections int
	pause       time.Duration
	// then, if set, is the last part of each call.
	then func() error
}

// result is how a load went.
type result struct {
	times     []time.Duration // of the calls that succeeded, the quickest first
	took, cpu time.Duration   // in all; the CPU time is the server's
	failed    int
	err       error // the first failure
}

func (r *result) add(more result) {
	r.times, r.took, r.cpu = append(r.times, more.times...), r.took+more.took, r.cpu+more.cpu
	r.failed, r.err = r.failed+more.failed, cmp.Or(r.err, more.err)
	slices.Sort(r.times)
}

func (r *result) rate() float64 { return float64(len(r.times)) / r.took.Seconds() }

func (r *result) quantile(q float64) time.Duration {
	if len(r.times) == 0 {
		return 0
	}
	return r.times[int(q*float64(len(r.times)-1))]
}

// driveFor runs a load for some time. Any failure is its error.
func (p *process) driveFor(ctx context.Context, d time.Duration, l load) (result, error) {
	running, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	r := p.drive(running, l)
	return r, cmp.Or(ctx.Err(), r.err)
}

// drive runs a load until ctx ends, and at least once.
func (p *process) drive(ctx context.Context, l load) (total result) {
	var serial atomic.Int64
	serial.Store(time.Now().UnixMicro())
	parts, began, cpu := make([]result, l.connections), time.Now(), p.cpu()
	var connections sync.WaitGroup
	for i := range parts {
		connections.Go(func() { parts[i] = l.repeat(ctx, p.address, &serial) })
	}
	connections.Wait()
	total.took, total.cpu = time.Since(began), p.cpu()-cpu
	for _, part := range parts {
		total.add(part)
	}
	return total
}

func (l load) repeat(ctx context.Context, address string, serial *atomic.Int64) (r result) {
	c, err := dial(address)
	if err != nil {
		return result{failed: 1, err: err}
	}
	defer c.Close()
	own := call{slices.Clone(l.request), l.want}
	var gaps [][]byte
	for rest := own.request; bytes.Contains(rest, []byte(unique)); {
		at := bytes.Index(rest, []byte(unique))
		gaps, rest = append(gaps, rest[at:at+len(unique)]), rest[at+len(unique):]
	}
	for more := true; more; more = ctx.Err() == nil {
		digits := strconv.FormatInt(serial.Add(1), 10)
		for _, gap := range gaps {
			copy(gap, digits[len(digits)-len(gap):])
		}
		began := time.Now()
		err = c.do(own, io.Discard)
		if err == nil && l.then != nil {
			err = l.then()
		}
		if err != nil {
			r.failed, r.err = r.failed+1, cmp.Or(r.err, err)
		} else {
			r.times = append(r.times, time.Since(began))
		}
		time.Sleep(l.pause)
	}
	return r
}
