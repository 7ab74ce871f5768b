// Package upstream keeps a connection to the MCP server behind a gate, which is a command or a URL. It never sends a call twice.
package upstream

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jonboulle/clockwork"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/config"
	"sayso/app/rpc"
)

const (
	// startPatience lets npx download a server.
	startPatience = time.Minute
	// noticePatience is for a message that is owed no reply.
	noticePatience = 5 * time.Second
	// mostProgress is how many notifications wait for a slow client. Further ones are dropped, or it would hold up all others.
	mostProgress = 256
)

// ErrNotSent is in the error of a call that the server surely did not get, or turned away unread.
var ErrNotSent = errors.New("the call was not taken")

// Options are what connecting needs.
type Options struct {
	config.Upstream
	// Path is all that a command gets of Sayso's own environment.
	Path    string
	Roots   *x509.CertPool // nil for the system's
	Version string
	Clock   clockwork.Clock

	// patience lets a test shorten the long waits for a server, which go by the real clock.
	patience time.Duration
}

// transport carries one connection's messages. What comes back goes to Conn.receive.
type transport interface {
	// send may return before the reply has come. It returns an error if none will. It returns soon once ctx has ended.
	send(ctx context.Context, m rpc.Message, header http.Header) error
	close()
}

// Conn is one connection, from its handshake until it is lost. All of a gate's clients share it.
type Conn struct {
	// What the server says of itself:
	Info, Instructions rpc.JSON
	Capabilities       rpc.Object

	options   Options
	transport transport
	protocol  atomic.Value // a string, once there is a handshake
	notify    func(rpc.Message)
	answers   chan rpc.Message // to the server's own calls
	tools     toolCache

	// alive ends when the connection is of no further use. ended does when calls under way can expect no reply.
	alive, ended context.Context
	lose, end    context.CancelCauseFunc

	lastID atomic.Int64
	calls  sync.Map // of *call, by id
}

type call struct {
	reply    chan rpc.Message
	failed   chan error
	progress chan rpc.Object
}

// Connect starts or reaches a server. The connection lasts as long as ctx. notify gets the changes that the server announces, and must not wait.
func Connect(ctx context.Context, o Options, notify func(rpc.Message)) (c *Conn, err error) {
	c = &Conn{options: o, notify: notify, answers: make(chan rpc.Message, mostAnswers)}
	c.ended, c.end = context.WithCancelCause(ctx)
	c.alive, c.lose = context.WithCancelCause(c.ended)
	c.protocol.Store("")
	if o.URL != "" {
		c.transport, err = dial(c)
	} else {
		c.transport, err = startProcess(c)
	}
	if err != nil {
		c.end(err)
		return nil, err
	}
	go c.sendAnswers()
	starting, cancel := context.WithTimeoutCause(ctx, startPatience, fmt.Errorf("it did not answer within %s", startPatience))
	defer cancel()
	if err := c.shakeHands(starting); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection, and a command's process.
func (c *Conn) Close() {
	c.lose(nil)
	c.transport.close()
	c.end(nil)
}

// Protocol returns the version of MCP that the server speaks.
func (c *Conn) Protocol() string {
	protocol, _ := c.protocol.Load().(string)
	return protocol
}

func (c *Conn) isStateless() bool { return c.Protocol() >= rpc.StatelessProtocol }

func (c *Conn) nextID() rpc.JSON { return rpc.Encode(c.lastID.Add(1)) }

// Call returns the server's reply, which may be an error of its own. progress may be nil.
func (c *Conn) Call(ctx context.Context, method string, params rpc.Object, progress func(rpc.Object)) (rpc.Message, error) {
	return c.call(ctx, rpc.Message{Method: method, Params: params}, nil, progress)
}

func (c *Conn) call(ctx context.Context, m rpc.Message, header http.Header, progress func(rpc.Object)) (rpc.Message, error) {
	if err := errors.Join(context.Cause(c.alive), context.Cause(ctx)); err != nil {
		return rpc.Message{}, fmt.Errorf("%w: %w", ErrNotSent, err)
	}
	m.ID = c.nextID()
	m.Params = c.withOwnMeta(m, progress != nil)
	pending := &call{reply: make(chan rpc.Message, 1), failed: make(chan error, 1)}
	if progress != nil {
		pending.progress = make(chan rpc.Object, mostProgress)
	}
	c.calls.Store(string(m.ID), pending)
	defer c.calls.Delete(string(m.ID))

	// A stream that has brought its reply is read to its end, so that its connection can be used again.
	sending, hangUp := context.WithCancel(c.ended)
	sent := make(chan error, 1)
	go func() {
		defer hangUp()
		err := c.transport.send(sending, m, header)
		if err != nil {
			offer(pending.failed, err)
		}
		sent <- err
	}()
	for {
		select {
		case params := <-pending.progress:
			progress(params)
		case reply := <-pending.reply:
			return pending.after(reply, progress), nil
		case err := <-pending.failed:
			return pending.unless(err, progress)
		case <-c.ended.Done():
			return pending.unless(interruption(c.ended, <-sent), progress)
		case <-ctx.Done():
			hangUp()
			err := interruption(ctx, <-sent)
			if !errors.Is(err, ErrNotSent) {
				go c.cancel(m.ID)
			}
			return pending.unless(err, progress)
		}
	}
}

// interruption is the error of a call that ctx has ended. Only the transport knows whether it was sent by then.
func interruption(ctx context.Context, sendErr error) error {
	if errors.Is(sendErr, ErrNotSent) {
		return fmt.Errorf("%w: %w", ErrNotSent, context.Cause(ctx))
	}
	return context.Cause(ctx)
}

// after returns a reply once the progress that came before it has been passed on.
func (p *call) after(reply rpc.Message, progress func(rpc.Object)) rpc.Message {
	for len(p.progress) > 0 {
		progress(<-p.progress)
	}
	return reply
}

// unless returns a reply that came just before a failure, or else that failure.
func (p *call) unless(err error, progress func(rpc.Object)) (rpc.Message, error) {
	if len(p.reply) > 0 {
		return p.after(<-p.reply, progress), nil
	}
	return rpc.Message{}, err
}

// withOwnMeta speaks for Sayso in place of its client. It claims no capability, since a shared server must not
// take one client's roots for all, and the call's id is its progress token, since two clients may choose the same.
func (c *Conn) withOwnMeta(m rpc.Message, wantsProgress bool) rpc.Object {
	params, meta := rpc.Object{}, m.Params.Meta()
	maps.Copy(params, m.Params)
	maps.DeleteFunc(meta, func(name string, _ rpc.JSON) bool {
		return name == "progressToken" || strings.HasPrefix(name, "io.modelcontextprotocol/")
	})
	if wantsProgress {
		meta["progressToken"] = m.ID
	}
	if c.isStateless() {
		meta[sdk.MetaKeyProtocolVersion], meta[sdk.MetaKeyClientInfo], meta[sdk.MetaKeyClientCapabilities] = rpc.Encode(c.Protocol()), c.clientInfo(), rpc.JSON("{}")
	}
	params.SetMeta(meta)
	return params
}

func (c *Conn) cancel(id rpc.JSON) {
	if c.options.URL == "" || !c.isStateless() { // there, hanging up says so
		_ = c.tell(rpc.Message{Method: "notifications/cancelled", Params: rpc.Object{"requestId": id}}) // it is a courtesy
	}
}

// tell sends a message that is owed no reply.
func (c *Conn) tell(m rpc.Message) error {
	ctx, cancel := context.WithTimeout(c.ended, noticePatience)
	defer cancel()
	return c.transport.send(ctx, m, nil)
}

func (c *Conn) pending(id rpc.JSON) *call {
	found, _ := c.calls.Load(string(id))
	pending, _ := found.(*call)
	return pending
}

func (c *Conn) hasCalls() bool {
	for range c.calls.Range {
		return true
	}
	return false
}

func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}
