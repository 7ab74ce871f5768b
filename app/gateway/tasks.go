package gateway

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/identity"
	"sayso/app/rpc"
)

const (
	pollInterval = 2 * time.Second
	// pauseAfterRefusal keeps each poll from sending a call again that its server has turned away.
	pauseAfterRefusal = 30 * time.Second
)

type taskResult struct {
	ResultType     string     `json:"resultType"`
	TaskID         string     `json:"taskId"`
	Status         string     `json:"status"`
	StatusMessage  string     `json:"statusMessage,omitzero"`
	CreatedAt      time.Time  `json:"createdAt"`
	LastUpdatedAt  time.Time  `json:"lastUpdatedAt"`
	TTLMs          int64      `json:"ttlMs"`
	PollIntervalMs int64      `json:"pollIntervalMs"`
	Result         rpc.Object `json:"result,omitzero"`
	Error          *rpc.Error `json:"error,omitzero"`
}

func (x *exchange) takesTasks() bool {
	return x.isStateless() && x.meta.Object(sdk.MetaKeyClientCapabilities).Object("extensions")[rpc.TasksExtension] != nil
}

func (x *exchange) serveTask(ctx context.Context) (rpc.Object, error) {
	if !x.takesTasks() {
		return nil, &rpc.Error{
			Code: sdk.CodeMissingRequiredClientCapabilities, Message: rpc.NeedsTasksMessage,
			Data: rpc.JSON(rpc.NeedsTasksData),
		}
	}
	id := x.call.Params.Text("taskId")
	if x.call.Method == "tasks/cancel" {
		return rpc.Object{}, x.Gates.CancelTask(ctx, x.principal, x.Gate, id)
	}
	task, err := x.Gates.Task(ctx, x.principal, x.Gate, id)
	if err != nil || x.call.Method == "tasks/update" { // a task never asks for input, so there is nothing to update
		return rpc.Object{}, err
	}
	return x.describeTask(ctx, "complete", task), nil
}

// describeTask also starts work on a task that has not ended, which is how one is taken up again after a restart.
func (x *exchange) describeTask(ctx context.Context, resultType string, task *gate.Task) rpc.Object {
	out := taskResult{
		ResultType: resultType, TaskID: task.ID, CreatedAt: task.CreatedAt, LastUpdatedAt: task.UpdatedAt,
		TTLMs: task.DeleteAt.Sub(task.CreatedAt).Milliseconds(), PollIntervalMs: pollInterval.Milliseconds(),
	}
	switch {
	case task.Cancelled:
		out.Status = "cancelled"
	case task.Reply == nil:
		out.Status, out.StatusMessage = "working", statusMessageOf(task.Outcome)
		go x.workOn(x.principal, task)
	default:
		tool, _ := x.findTool(ctx, task.Tool) // without it, the note is only in the text
		result, err := present(*task.Reply, tool)
		out.Status, out.Result = "completed", result
		if own, failed := errors.AsType[*rpc.Error](err); failed {
			out.Status, out.Error = "failed", own
		}
	}
	return rpc.Decode[rpc.Object](rpc.Encode(out))
}

func statusMessageOf(outcome gate.Outcome) string {
	switch outcome {
	case gate.Approved:
		return "Approved. It runs as soon as the tool's server takes it."
	case gate.Running:
		return "Approved, and running."
	default:
		return "Waiting for approval."
	}
}

// workOn runs a task's call as soon as it is approved. Whatever stops that, a later look of the client's begins it again.
func (g *Gateway) workOn(p identity.Principal, task *gate.Task) {
	if _, taken := g.tasks.LoadOrStore(task.ID, true); taken {
		return
	}
	defer g.tasks.Delete(task.ID)
	if g.runTask(g.forTasks, p, task) != gate.NotSent {
		return
	}
	select {
	case <-g.forTasks.Done():
	case <-g.Upstream.Clock.After(pauseAfterRefusal):
	}
}

func (g *Gateway) runTask(ctx context.Context, p identity.Principal, task *gate.Task) gate.Outcome {
	defer func() {
		if cause := recover(); cause != nil { // nothing above this goroutine would
			fault.Log(ctx, g.Log, fmt.Errorf("panic in a task: %v\n%s", cause, debug.Stack()))
		}
	}()
	g.busy.RLock()
	defer g.busy.RUnlock()
	tool, err := g.findTool(ctx, task.Tool)
	if err != nil || tool == nil {
		return task.Outcome
	}
	outcome, err := g.Gates.RunTask(ctx, p, g.Gate, task.ID, describe(tool), g.runner(tool, nil))
	if err != nil {
		fault.Log(ctx, g.Log, err)
	}
	return outcome
}
