package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/present"
	"sayso/app/usage"
	"sayso/app/wire"
)

// describe completes a tool with the schemas of its operation.
func describe[In, Out any](tool *sdk.Tool) *sdk.Tool {
	if tool.InputSchema == nil {
		tool.InputSchema = json.RawMessage(wire.InputSchema[In]())
	}
	tool.OutputSchema = json.RawMessage(wire.ToolOutputSchema[Out]())
	return tool
}

// offer returns the tool for an operation, and its handler: decode, do, respond.
func offer[In, Out any](s *Server, tool *sdk.Tool, do func(present.Presenter, context.Context, identity.Principal, In) (Out, error)) (*sdk.Tool, sdk.ToolHandler) {
	return describe[In, Out](tool), func(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var out Out
		in, err := arguments[In](req)
		if err == nil {
			pr := s.presenter(ctx)
			pr.Progress = progress(ctx, req)
			out, err = do(pr, ctx, principalOf(ctx), in)
		}
		return s.respond(ctx, tool.Name, out, err), nil
	}
}

// hostArguments are added to every call by n8n and, the last, by Gemini CLI. A model cannot take them away, so no tool may have one of these names.
var hostArguments = []string{"toolCallId", "sessionId", "action", "chatInput", "wait_for_previous"}

// arguments decodes them itself, since the SDK's typed tools would sort a schema's keys.
func arguments[In any](req *sdk.CallToolRequest) (in In, err error) {
	raw := req.Params.Arguments
	if len(raw) == 0 || string(raw) == "null" {
		raw = []byte("{}")
	}
	err = wire.DecodeLoosely(raw, &in, hostArguments...)
	if _, creates := any(in).(wire.CreateInput); creates {
		return in, wire.AdviseUpload(err)
	}
	return in, err
}

// progress returns a way to tell the client how a wait stands, or nil if it did not ask.
func progress(ctx context.Context, req *sdk.CallToolRequest) ask.Progress {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	told := -time.Second
	return func(waited, most time.Duration, request wire.Overview) {
		if waited-told < time.Second { // progress must grow, and a survey must not flood
			return
		}
		told = waited
		_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ // the wait goes on without
			ProgressToken: token, Progress: waited.Seconds(), Total: most.Seconds(), Message: standing(request),
		})
	}
}

func standing(r wire.Overview) string {
	responses := r.Counts.Answered + r.Counts.Declined
	if r.Places != nil {
		return fmt.Sprintf("%d of the open link's %d places are taken.", responses, r.Places.Total)
	}
	return fmt.Sprintf("%d of %d have responded.", responses, r.Counts.Asked)
}

// respond returns a call's result, and counts the call.
func (s *Server) respond(ctx context.Context, tool string, out any, err error) *sdk.CallToolResult {
	result, call := s.result(ctx, out, err)
	call.Tool = tool
	s.count(ctx, call)
	return result
}

func (s *Server) result(ctx context.Context, out any, err error) (*sdk.CallToolResult, usage.Call) {
	var call usage.Call
	if err != nil {
		e := fault.Explain(ctx, s.Log, err)
		out, call.Code = s.presenter(ctx).Problem(e), e.Code
	}
	switch out := out.(type) {
	case wire.Created:
		call.RequestID, call.Finished = out.RequestID, len(out.Responses) > 0
	case wire.Status:
		call.RequestID, call.Finished = out.RequestID, out.Ended()
	case wire.Reminded:
		call.RequestID = out.RequestID
	}
	body := wire.Encode(out)
	call.Bytes = len(body)
	return &sdk.CallToolResult{StructuredContent: json.RawMessage(body), Content: []sdk.Content{&sdk.TextContent{Text: string(body)}}, IsError: err != nil}, call
}

// count works behind the call's back: a result must not wait for the disk, or fail with it, for a count's sake.
func (s *Server) count(ctx context.Context, call usage.Call) {
	call.Client = s.presenter(ctx).Client
	s.counting.Go(func() { _ = s.Usage.Count(context.WithoutCancel(ctx), principalOf(ctx), call) })
}
