package gateway

import (
	"context"
	"io"
	"sync"
	"time"

	"sayso/app/identity"
	"sayso/app/rpc"
)

// lastWords is how long the calls under way get to finish once the client has gone.
const lastWords = 5 * time.Second

// pipe is one client on stdio.
type pipe struct {
	*Gateway
	client

	// listen begins to send it changes. Only a client that shakes hands gets them unasked.
	listen func()
	// working is held for reading by each call under way.
	working sync.RWMutex
}

// ServeStdio serves one client, as the principal, until it goes or ctx ends.
func (g *Gateway) ServeStdio(ctx context.Context, principal identity.Principal, in io.Reader, out io.Writer) error {
	keyName, err := g.Gates.Caller(ctx, principal, g.Gate)
	if err != nil {
		return err
	}
	// Calls outlive ctx, so that those who wait are answered.
	calls, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	writer := newStdioWriter()
	go func() {
		if err := writer.writeTo(out); err != nil {
			abandon()
			g.Log.InfoContext(ctx, "the client has gone", "error", err)
		}
	}()
	p := &pipe{Gateway: g, client: client{principal: principal, keyName: keyName, session: newSession(), send: writer.send}}
	p.listen = sync.OnceFunc(func() {
		listening := make(chan struct{})
		begin := sync.OnceFunc(func() { close(listening) })
		go func() {
			defer begin()
			_ = g.relay(calls, p.client, listenerOf(p.session), nil, begin) // it ends with the client
		}()
		<-listening
	})
	gone := make(chan error, 1)
	go func() { gone <- p.read(calls, in) }() // apart, since nothing interrupts a read of stdin
	select {
	case err = <-gone:
	case <-calls.Done():
	case <-ctx.Done():
	}
	g.Drain()
	p.awaitCalls()
	abandon() // no later reply is written, so an approved call must keep its result for the next
	writer.flush(ctx)
	return err
}

func (p *pipe) read(ctx context.Context, in io.Reader) error {
	for line, err := range rpc.Lines(in) {
		if err != nil {
			return err
		}
		switch m, ok := rpc.Parse(line); {
		case !ok:
			p.send(unreadable(line))
		case m.IsCall():
			p.begin(ctx, m)
		case m.Method == "notifications/initialized":
			p.listen()
		default:
			p.session.cancel(cancelledBy(m))
		}
	}
	return nil
}

func (p *pipe) begin(ctx context.Context, call rpc.Message) {
	p.working.RLock()
	ctx, done := p.session.begin(ctx, call.ID)
	go func() {
		defer p.working.RUnlock()
		defer done()
		reply := p.newExchange(p.client, call).reply(ctx)
		if ctx.Err() == nil { // a call that was cancelled is owed nothing
			p.send(reply)
		}
	}()
}

func (p *pipe) awaitCalls() {
	idle := make(chan struct{})
	go func() {
		p.working.Lock()
		defer p.working.Unlock()
		close(idle)
	}()
	select {
	case <-idle:
	case <-time.After(lastWords):
	}
}
