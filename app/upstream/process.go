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
	"time"

	"sayso/app/config"
	"sayso/app/rpc"
)

// exitPatience is how long a command has to end by itself once its input has.
const exitPatience = 2 * time.Second

// process is a server that speaks on its standard streams.
type process struct {
	cmd     *exec.Cmd
	writing sync.Mutex
	input   io.WriteCloser
	stderr  tail
	exited  chan struct{}
}

// readSecrets reads each anew for every connection, so that a restart takes up one that was replaced.
func readSecrets(setting string, secrets map[string]config.Secret) (map[string]string, error) {
	values := map[string]string{}
	for name, secret := range secrets {
		value, err := secret.Read()
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", setting, name, err)
		}
		values[name] = value
	}
	return values, nil
}

// Check returns what would keep a server from ever starting: a file that cannot be read, or a program that is not there.
func Check(u config.Upstream) error {
	_, envErr := readSecrets("env", u.Env)
	_, headersErr := readSecrets("headers", u.Headers)
	var commandErr error
	if len(u.Command) > 0 {
		_, commandErr = exec.LookPath(u.Command[0])
	}
	return errors.Join(envErr, headersErr, commandErr)
}

func startProcess(c *Conn) (*process, error) {
	env, err := readSecrets("env", c.options.Env)
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(c.options.Command[0], c.options.Command[1:]...), exited: make(chan struct{})}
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
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = written, &p.stderr, time.Second
	p.input, err = p.cmd.StdinPipe()
	if err == nil {
		err = startApart(p.cmd)
	}
	if err != nil {
		return nil, errors.Join(err, output.Close())
	}
	go p.watch(c, output)
	return p, nil
}

// watch reads the server's messages until it has ended, and then says why it did.
func (p *process) watch(c *Conn, output *os.File) {
	defer output.Close()
	var exitErr error
	go func() {
		defer close(p.exited)
		exitErr = p.cmd.Wait()
		killAll(p.cmd)
		_ = output.SetReadDeadline(time.Now().Add(time.Second)) // for a child that has got away with the pipe
	}()
	var readErr error
	for line, err := range rpc.Lines(output) {
		readErr = err
		c.receive(line)
	}
	p.close()
	cause := cmp.Or(exitErr, readErr, errors.New("exit status 0"))
	c.end(fmt.Errorf("its process ended (%w)%s", cause, p.stderr.words()))
}

func (p *process) send(ctx context.Context, m rpc.Message, _ http.Header) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if ctx.Err() != nil {
		return fmt.Errorf("%w: %w", ErrNotSent, context.Cause(ctx))
	}
	written, err := p.input.Write(append(m.Encode(), '\n'))
	if err == nil {
		return nil
	}
	p.close()
	err = fmt.Errorf("its process ended%s", p.stderr.words())
	if written == 0 {
		return fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	return err
}

func (p *process) close() {
	_ = p.input.Close() // it may be closed already
	select {
	case <-p.exited:
	case <-time.After(exitPatience):
		killAll(p.cmd)
		<-p.exited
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
