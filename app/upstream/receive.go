package upstream

import (
	"errors"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"sayso/app/rpc"
)

// mostAnswers is how many of a server's own calls wait for an answer. Further ones get none, or a flood of them would fill the memory.
const mostAnswers = 256

var errUnreadable = errors.New("its reply could not be read: it must be JSON-RPC 2.0, with an object as its result or a whole number as its error's code")

// receive takes whatever the server sends. If that is a reply, it returns its id.
func (c *Conn) receive(text []byte) (repliedTo rpc.JSON) {
	m, ok := rpc.Parse(text)
	if !ok {
		id := rpc.ReplyID(text) // many servers print other things too
		if pending := c.pending(id); pending != nil {
			offer(pending.failed, errUnreadable)
		}
		return id
	}
	if m.Method != "" {
		c.handle(m)
		return nil
	}
	if pending := c.pending(m.ID); pending != nil {
		offer(pending.reply, m)
	}
	return m.ID
}

// handle takes a server's own call, or a notification.
func (c *Conn) handle(m rpc.Message) {
	switch {
	case m.IsCall():
		offer(c.answers, answerTo(m))
	case m.Method == "notifications/progress":
		if pending := c.pending(m.Params["progressToken"]); pending != nil {
			offer(pending.progress, m.Params)
		}
	case m.Method == ToolsChanged:
		c.tools.forget()
		c.notify(m)
	case m.Method == PromptsChanged, m.Method == ResourcesChanged, m.Method == ResourceUpdated:
		c.notify(m)
	}
}

func answerTo(m rpc.Message) rpc.Message {
	if m.Method == "ping" {
		return rpc.Message{ID: m.ID, Result: rpc.Object{}}
	}
	return rpc.Message{ID: m.ID, Error: &rpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: "A Sayso gate passes no requests on to its clients."}}
}

// sendAnswers works apart from receive, since a server may not read until its own output has been read.
func (c *Conn) sendAnswers() {
	for {
		select {
		case answer := <-c.answers:
			_ = c.tell(answer) // the server's own call then times out
		case <-c.ended.Done():
			return
		}
	}
}
