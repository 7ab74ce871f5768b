package mcp

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/rpc"
	"sayso/app/task"
	"sayso/app/usage"
	"sayso/app/wire"
)

const pollInterval = 3 * time.Second

type taskParams struct {
	sdk.ParamsBase
	TaskID string `json:"taskId"`
}

type acknowledged struct {
	sdk.ResultBase
	ResultType string `json:"resultType"`
}

type taskResult struct {
	sdk.ResultBase
	ResultType     string              `json:"resultType"`
	TaskID         string              `json:"taskId"`
	Status         string              `json:"status"`
	StatusMessage  string              `json:"statusMessage"`
	CreatedAt      time.Time           `json:"createdAt"`
	LastUpdatedAt  time.Time           `json:"lastUpdatedAt"`
	TTLMs          int64               `json:"ttlMs"`
	PollIntervalMs int64               `json:"pollIntervalMs"`
	Result         *sdk.CallToolResult `json:"result,omitempty"`
}

func describeTask(resultType string, t *task.Task) *taskResult {
	out := &taskResult{
		ResultType: resultType, TaskID: t.ID, Status: "working", StatusMessage: standing(t.Request), CreatedAt: t.CreatedAt, LastUpdatedAt: t.UpdatedAt,
		TTLMs: t.DeleteAt.Sub(t.CreatedAt).Milliseconds(), PollIntervalMs: pollInterval.Milliseconds(),
	}
	switch {
	case t.Cancelled:
		out.Status = "cancelled"
	case t.Done: // also where it was declined, or expired: that is a result like any other
		out.Status = "completed"
	}
	return out
}

func (s *Server) addTasks(server *sdk.Server) {
	if err := errors.Join(
		sdk.AddReceivingCustomMethod(server, "tasks/get", s.getTask),
		sdk.AddReceivingCustomMethod(server, "tasks/cancel", s.acknowledge(s.Tasks.Cancel)),
		// A task never asks for input, so an update has nothing to change.
		sdk.AddReceivingCustomMethod(server, "tasks/update", s.acknowledge(func(ctx context.Context, p identity.Principal, id string) error {
			_, err := s.Tasks.Get(ctx, p, id)
			return err
		})),
	); err != nil {
		panic(err) // only for the name of a standard method
	}
}

// waitAsTask answers a getStatus that would wait with a task, for a client that takes them.
// No other tool becomes one: the model must see createRequest's links at once.
func (s *Server) waitAsTask(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if strings.HasPrefix(method, "tasks/") && !takesTasks(req) {
			return nil, &jsonrpc.Error{
				Code: sdk.CodeMissingRequiredClientCapabilities, Message: rpc.NeedsTasksMessage,
				Data: []byte(rpc.NeedsTasksData),
			}
		}
		call, ok := req.(*sdk.CallToolRequest)
		if !ok || !takesTasks(req) || call.Params.Name != statusTool {
			return next(ctx, method, req)
		}
		var started *task.Task
		in, err := arguments[wire.StatusInput](call)
		if err == nil {
			started, err = s.Tasks.Start(ctx, principalOf(ctx), in)
		}
		if err != nil || started == nil { // the plain call reports the fault, or can wait with the disk full
			return next(ctx, method, req)
		}
		s.count(ctx, usage.Call{Tool: statusTool, RequestID: in.RequestID})
		return describeTask("task", started), nil
	}
}

// takesTasks goes by the request alone, as the extension demands, and not by an older protocol's handshake.
func takesTasks(req sdk.Request) bool {
	declaring, ok := req.(interface {
		ClientCapabilities() *sdk.ClientCapabilities
	})
	if !ok || !sdk.HasParams(req) || req.GetParams().GetMeta()[sdk.MetaKeyClientCapabilities] == nil || declaring.ClientCapabilities() == nil {
		return false
	}
	_, declared := declaring.ClientCapabilities().Extensions[rpc.TasksExtension]
	return declared
}

func (s *Server) getTask(ctx context.Context, _ *sdk.ServerSession, p *taskParams) (*taskResult, error) {
	t, err := s.Tasks.Get(ctx, principalOf(ctx), p.TaskID)
	if err != nil {
		return nil, s.protocolError(ctx, err)
	}
	out := describeTask("complete", t)
	if t.Done {
		status, err := s.presenter(ctx).Status(ctx, principalOf(ctx), t.Input)
		if fault.Is(err, fault.Unavailable) { // a client asks no more once it has a result
			return nil, s.protocolError(ctx, err)
		}
		var call usage.Call
		out.Result, call = s.result(ctx, status, err)
		call.Tool, call.Continued = "tasks/get", true
		s.count(ctx, call)
	}
	return out, nil
}

func (s *Server) acknowledge(do func(context.Context, identity.Principal, string) error) func(context.Context, *sdk.ServerSession, *taskParams) (*acknowledged, error) {
	return func(ctx context.Context, _ *sdk.ServerSession, p *taskParams) (*acknowledged, error) {
		if err := do(ctx, principalOf(ctx), p.TaskID); err != nil {
			return nil, s.protocolError(ctx, err)
		}
		return &acknowledged{ResultType: "complete"}, nil
	}
}
