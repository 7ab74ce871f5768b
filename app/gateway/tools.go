package gateway

import (
	"context"
	"errors"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/rpc"
	"sayso/app/upstream"
)

// holdFor leaves an approved call some time to run before the 60 seconds at which many clients give up.
const holdFor = 45 * time.Second

const nextLost = "The outcome of this call is unknown: it was sent to the tool, and no result came. It has not been sent again. Check what happened before you repeat it."

func describe(tool upstream.Tool) gate.Tool {
	return gate.Tool{Name: tool.Text("name"), Description: tool.Text("description"), Schema: tool["inputSchema"], Annotations: tool["annotations"]}
}

// listTools leaves out the tools that the key could never call.
func (x *exchange) listTools(ctx context.Context) (rpc.Object, error) {
	result, err := x.forward(ctx)
	if err != nil {
		return nil, err
	}
	listed := []rpc.JSON{}
	for _, raw := range rpc.Get[[]rpc.JSON](result, "tools") {
		tool := rpc.Decode[upstream.Tool](raw)
		switch x.Gate.Outlook(x.keyName, describe(tool)) {
		case config.Allow:
			listed = append(listed, raw)
		case config.Ask:
			listed = append(listed, withRoomForNote(raw, tool))
		case config.Deny:
		}
	}
	result["tools"] = rpc.Encode(listed)
	return result, nil
}

// findTool takes only a name that the upstream lists. It might run one that is spelt otherwise, and that no rule's glob would match.
func (g *Gateway) findTool(ctx context.Context, name string) (upstream.Tool, error) {
	conn, err := g.upstream.Conn(ctx)
	if err != nil {
		return nil, err
	}
	return conn.Tool(ctx, name)
}

func (x *exchange) callTool(ctx context.Context) (rpc.Object, error) {
	x.busy.RLock()
	defer x.busy.RUnlock()
	name := x.call.Params.Text("name")
	tool, err := x.findTool(ctx, name)
	if err != nil {
		x.logFailure(ctx, err)
		return notAttempted(x.unreachable()), nil
	}
	if tool == nil {
		return nil, invalidParams("There is no tool named %.200q.", name)
	}
	held := &heldProgress{pass: x.progress()}
	call := gate.Call{Tool: describe(tool), Arguments: x.call.Params["arguments"], Wait: holdFor, Progress: held.waiting}
	if x.takesTasks() {
		task, err := x.Gates.StartTask(ctx, x.principal, x.Gate, call)
		if err != nil {
			return x.refusal(ctx, err), nil
		}
		if task != nil {
			return x.describeTask(ctx, "task", task), nil
		}
	}
	reply, err := x.Gates.Pass(ctx, x.principal, x.Gate, call, x.runner(tool, held.running()))
	switch {
	case err != nil:
		return x.refusal(ctx, err), nil
	case reply.Outcome == gate.Allowed:
		return x.sendAllowed(ctx, tool, reply.Arguments)
	}
	return present(reply, tool)
}

func (x *exchange) refusal(ctx context.Context, err error) rpc.Object {
	e := fault.Explain(ctx, x.Log, err)
	if len(e.Fields) > 0 { // a fault of the call itself, which no earlier attempt got past either
		return toolError("Nothing ran. " + e.Detail)
	}
	return notAttempted(e.Detail)
}

// notAttempted is for a call that was stopped before the gate could tell what has become of the same one earlier.
func notAttempted(why string) rpc.Object {
	return toolError("Nothing ran on this attempt. " + why + " If you made the same call before and got no result, that one may have run.")
}

// sendAllowed sends the name and the arguments that the rules saw. The client's own params could have "Name" too, which some servers would read.
func (x *exchange) sendAllowed(ctx context.Context, tool upstream.Tool, arguments rpc.JSON) (rpc.Object, error) {
	params := x.call.Params.Only("_meta", "requestState", "inputResponses")
	params["name"], params["arguments"] = tool["name"], arguments
	reply, err := x.sendCall(ctx, tool, params, x.progress())
	switch {
	case errors.Is(err, upstream.ErrNotSent):
		return toolError("Nothing ran. " + x.unreachable()), nil
	case err != nil:
		return toolError(nextLost), nil
	}
	return x.resultOf(reply)
}

// runner sends an approved call with nothing that its approvers did not see.
func (g *Gateway) runner(tool upstream.Tool, progress func(rpc.Object)) gate.Runner {
	return func(ctx context.Context, arguments rpc.JSON) (gate.Outcome, rpc.JSON) {
		reply, err := g.sendCall(ctx, tool, rpc.Object{"name": tool["name"], "arguments": arguments}, progress)
		switch {
		case errors.Is(err, upstream.ErrNotSent):
			return gate.NotSent, nil
		case err != nil:
			return gate.Unknown, nil
		case needsInput(reply): // going on would be a second call
			reply = rpc.Message{Error: errNeedsInput}
		}
		reply.ID = nil
		if reply.Error != nil || rpc.Get[bool](reply.Result, "isError") {
			return gate.Failed, reply.Encode()
		}
		return gate.Succeeded, reply.Encode()
	}
}

func (g *Gateway) sendCall(ctx context.Context, tool upstream.Tool, params rpc.Object, progress func(rpc.Object)) (reply rpc.Message, err error) {
	conn, err := g.upstream.Conn(ctx)
	if err == nil {
		reply, err = conn.CallTool(ctx, tool, params, progress)
	}
	if err != nil {
		g.logFailure(ctx, err)
	}
	return reply, err
}
