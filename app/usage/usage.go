// Package usage counts how agents use the tools, and keeps their feedback.
package usage

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

const (
	day           = 24 * time.Hour
	usageLife     = 365 * day
	defaultPeriod = 30 * day
	// A client names itself, so past this many in a day they are counted as one.
	mostClients = 100
)

// Service carries out the operations.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }

// Call is what is counted of a tool call.
type Call struct {
	Client, Tool string
	Code         fault.Code // "" if it succeeded
	Bytes        int        // of its result
	// RequestID is the request that it was about, if any, and Finished whether it saw that ended.
	RequestID string
	Finished  bool
	// Continued is true for the result of a task, which costs the model no further call.
	Continued bool
}

// Count adds a call to the usage counts.
func (s *Service) Count(ctx context.Context, p identity.Principal, call Call) error {
	return identity.Do(ctx, s.core, p, identity.UsageAdd, func(act *identity.Act) error {
		today := act.Now.Truncate(day)
		u := store.Usage{Client: call.Client, Tool: call.Tool, Code: string(call.Code), Calls: 1, Bytes: call.Bytes, MaxBytes: call.Bytes}
		others, err := act.Tx.OtherClients(today, u.Client)
		if err != nil {
			return err
		}
		if others >= mostClients {
			u.Client = "other"
		}
		cost := 1
		if call.Continued {
			cost = 0
		}
		calls, err := act.Tx.CountCalls(call.RequestID, cost, call.Finished)
		if err == nil && call.Finished {
			u.Finished, u.FinishedCalls = 1, calls
		}
		return errors.Join(store.IgnoreMissing(err), act.Tx.DeleteUsage(today.Add(-usageLife)), act.Tx.AddUsage(today, u))
	})
}

// Stats returns how agents have used the tools, and their feedback. Its period begins at a midnight in UTC.
func (s *Service) Stats(ctx context.Context, p identity.Principal, in wire.StatsInput) (out wire.Stats, err error) {
	out.Since = s.core.Now().Add(-cmp.Or(time.Duration(in.Period), defaultPeriod)).Truncate(day)
	err = identity.Do(ctx, s.core, p, identity.UsageRead, func(act *identity.Act) error {
		rows, err := act.Tx.UsageSince(out.Since)
		if err != nil {
			return err
		}
		out.Clients, out.Tools = byClient(rows), byTool(rows)
		out.Feedback, err = feedbackSince(act.Tx, out.Since)
		return err
	})
	return out, err
}

func byClient(rows []store.Usage) (clients []wire.ClientUse) {
	var finishedCalls int
	for i, u := range rows {
		if i == 0 || u.Client != rows[i-1].Client {
			clients, finishedCalls = append(clients, wire.ClientUse{Client: u.Client}), 0
		}
		c := &clients[len(clients)-1]
		c.Calls, c.Finished, finishedCalls = c.Calls+u.Calls, c.Finished+u.Finished, finishedCalls+u.FinishedCalls
		c.CallsPerRequest = math.Round(10*float64(finishedCalls)/float64(max(1, c.Finished))) / 10
	}
	return clients
}

func byTool(rows []store.Usage) (tools []wire.ToolUse) {
	var bytes int
	for i, u := range rows {
		if i == 0 || u.Client != rows[i-1].Client || u.Tool != rows[i-1].Tool {
			tools, bytes = append(tools, wire.ToolUse{Client: u.Client, Tool: u.Tool}), 0
		}
		t := &tools[len(tools)-1]
		t.Calls, t.MaxBytes, bytes = t.Calls+u.Calls, max(t.MaxBytes, u.MaxBytes), bytes+u.Bytes
		t.MeanBytes = bytes / t.Calls
		if u.Code != "" {
			t.Errors = append(t.Errors, wire.ErrorCount{Code: u.Code, Count: u.Calls})
		}
	}
	return tools
}
