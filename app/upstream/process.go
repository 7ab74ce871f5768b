package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sayso/app/rpc"
)

// inputPatience is how long a command may leave a message unread. One with a single thread reads nothing while a tool runs.
const inputPatience = time.Minute

// How long a command has to end after its input has, after SIGTERM, and after SIGKILL.
const (
	exitPatience      = 1500 * time.Millisecond
	terminatePatience = time.Second
	killPatience      = 500 * time.Millisecond
)

// process is a server that speaks on its standard streams.
type process struct {
	conn    *Conn
	cmd     *exec.Cmd
	writing chan struct{} // a lock that a sender can give up waiting for
	input   io.WriteCloser
	output  *os.File
	stderr  tail
	reason  atomic.Pointer[error] // why it was abandoned
	exited  chan struct{}
	closing sync.Once
}

func startProcess(c *Conn) (*process, error) {
	env, err := readSecrets("env", c.options.Env)
	if err != nil {
		return nil, err
	}
	p := &process{conn: c, writing: make(chan struct{}, 1), exited: make(chan struct{})}
	p.cmd = exec.Command(c.options.Command[0], c.options.Command[1:]...)
	p.cmd.Env = []string{"PATH=" + c.options.Path}
	for name, value := range env {
		p.cmd.Env = append(p.cmd.Env, name+"="+value)
	}
	// Not StdoutPipe, which Wait would close before the last replies are read.
	output, written, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer written.Close()
	p.output = output
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = written, &p.stderr, time.Second
	p.input, err = p.cmd.StdinPipe()
	if err == nil {
		err = startApart(p.cmd)
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go p.watch()
	return p, nil
}

// watch reads the server's messages until it has ended, and then says why it did.
func (p *process) watch() {
	defer p.output.Close()
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // whyEnded reads the status
		killAll(p.cmd)
		_ = p.output.SetReadDeadline(time.Now().Add(time.Second)) // for a child that has got away with the pipe
	}()
	for line, err := range rpc.Lines(p.output) {
		if errors.Is(err, rpc.ErrTooLarge) { // skipping the line would leave its call to hang, since its id may come last
			p.abandon(err)
		}
		p.conn.receive(line)
	}
	p.close()
	p.conn.end(p.whyEnded())
}

func (p *process) send(ctx context.Context, m rpc.Message, _ http.Header) error {
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", ErrNotSent, context.Cause(ctx))
	}
	// A line that is begun is finished even if its sender gives up, or the next one would be joined to it.
	written := make(chan error, 1)
	go func() {
		defer func() { <-p.writing }()
		written <- p.write(ctx, m)
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
	}
	if p.conn.ended.Err() == nil {
		return context.Cause(ctx)
	}
	_ = p.input.Close() // this ends the write, which then says how far it got
	return <-written
}

// write ends a process that does not take the message.
func (p *process) write(ctx context.Context, m rpc.Message) error {
	if ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ErrNotSent, context.Cause(ctx))
	}
	patience := cmp.Or(p.conn.options.patience, inputPatience)
	stall := time.AfterFunc(patience, func() { p.abandon(fmt.Errorf("it did not read its input for %s", patience)) })
	text := m.Encode()
	count, err := p.input.Write(append(text, '\n'))
	stall.Stop()
	if err == nil {
		return nil
	}
	p.close()
	err = p.whyEnded()
	if count < len(text) { // part of an object is no JSON
		return fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	return err
}

// abandon ends a process that is of no further use, and keeps the reason for the log.
func (p *process) abandon(reason error) {
	p.reason.CompareAndSwap(nil, &reason)
	p.close()
}

// whyEnded is for after close.
func (p *process) whyEnded() error {
	if reason := p.reason.Load(); reason != nil {
		return fmt.Errorf("its process was ended, since %w%s", *reason, p.stderr.words())
	}
	select {
	case <-p.exited:
		return fmt.Errorf("its process ended (%s)%s", p.cmd.ProcessState, p.stderr.words())
	default:
		return fmt.Errorf("its process %d could not be ended%s", p.cmd.Process.Pid, p.stderr.words())
	}
}

func (p *process) close() { p.closing.Do(p.stop) }

// stop asks ever more firmly. It gives up on a process that Sayso may not signal, as one that has changed its user.
func (p *process) stop() {
	_ = p.input.Close() // it may be closed already
	if p.exitsWithin(exitPatience) {
		return
	}
	terminateAll(p.cmd)
	if p.exitsWithin(terminatePatience) {
		return
	}
	killAll(p.cmd)
	if !p.exitsWithin(killPatience) {
		_ = p.output.Close() // this ends watch
	}
}

func (p *process) exitsWithin(patience time.Duration) bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(patience):
		return false
	}
}

// tail keeps the end of what a process complains of.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(more []byte) (int, error) {
	const most = 1000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, more...)
	t.text = t.text[max(0, len(t.text)-most):]
	return len(more), nil
}

// words returns a clause for the end of an error, or "".
func (t *tail) words() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(strings.ToValidUTF8(string(t.text), ""))
	if text == "" {
		return ""
	}
	return ", after printing: " + text
}
