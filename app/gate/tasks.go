package gate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

const tasksPerCall = 100

var errNoTask = fault.New(fault.NotFound, "There is no such task, or it was cancelled. Make the call again to see how it stands.")

// Task is a held call whose agent does not wait for it, but looks in now and then.
type Task struct {
	ID                             string
	CreatedAt, UpdatedAt, DeleteAt time.Time
	Cancelled                      bool
	// Tool is the name of the one that it calls.
	Tool string
	// Outcome is that call's.
	Outcome Outcome
	// Reply is nil until the call has ended.
	Reply *Reply
}

// StartTask asks people about a call, and returns a task for it. It returns nil where the call would not have to wait.
func (s *Service) StartTask(ctx context.Context, p identity.Principal, g *Gate, call Call) (task *Task, err error) {
	c, err := s.rule(ctx, p, g, call)
	if err != nil || c.ruling.Effect != config.Ask {
		return nil, err
	}
	seq, err := s.join(ctx, c)
	if errors.Is(err, errLimited) {
		return nil, nil
	}
	if err != nil {
		return nil, explainOutage(ctx, err)
	}
	err = identity.Do(ctx, s.core, p, identity.TasksChange, func(act *identity.Act) error {
		h, err := c.load(act, seq)
		if err != nil || h.outcome() != Waiting {
			return err
		}
		row := store.Task{ID: keyring.NewID("tsk"), RequestSeq: seq, CreatedAt: act.Now}
		task = describeTask(row, h)
		return act.Tx.InsertTask(row, tasksPerCall)
	})
	return task, explainOutage(ctx, err)
}

func describeTask(row store.Task, h held) *Task {
	return &Task{
		ID: row.ID, CreatedAt: row.CreatedAt, UpdatedAt: cmp.Or(row.CancelledAt, h.UsedAt, h.request.EndedAt, row.CreatedAt), DeleteAt: h.request.DeleteAt,
		Cancelled: !row.CancelledAt.IsZero(), Tool: h.Tool, Outcome: h.outcome(),
	}
}

// findTask returns a task of the principal's key at a gate.
func findTask(act *identity.Act, g *Gate, id string) (row store.Task, h held, err error) {
	if err := g.admit(act.Key); err != nil {
		return row, h, err
	}
	row, err = act.Tx.Task(id)
	if err == nil {
		h, err = loadHeldBySeq(act.Tx, row.RequestSeq, act.Now)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && (h.KeySeq != act.Key.Seq || h.Gate != g.Name) {
		return row, held{}, errNoTask
	}
	return row, h, err
}

// Task returns how a task stands.
func (s *Service) Task(ctx context.Context, p identity.Principal, g *Gate, id string) (*Task, error) {
	var row store.Task
	var h held
	err := s.lookPastSilence(ctx, p, &h, func(act *identity.Act) (err error) {
		row, h, err = findTask(act, g, id)
		return err
	})
	if err != nil {
		return nil, err
	}
	task := describeTask(row, h)
	if task.Cancelled || h.goesOn() {
		return task, nil
	}
	reply, err := s.reply(ctx, &ruled{gate: g, principal: p, claimant: id}, h)
	task.Reply = &reply
	return task, err
}

// CancelTask keeps a task from running its call, unless that has begun. People stay asked, or an agent could ask them without limit.
func (s *Service) CancelTask(ctx context.Context, p identity.Principal, g *Gate, id string) error {
	return identity.Do(ctx, s.core, p, identity.TasksChange, func(act *identity.Act) error {
		row, h, err := findTask(act, g, id)
		if err != nil || !row.CancelledAt.IsZero() || h.outcome() != Waiting && h.outcome() != Approved {
			return err
		}
		return act.Tx.CancelTask(id, act.Now)
	})
}

// RunTask waits for a task's verdict, and runs its call as Pass would. tool is the task's, as its server describes it now.
func (s *Service) RunTask(ctx context.Context, p identity.Principal, g *Gate, id string, tool Tool, run Runner) (Outcome, error) {
	var h held
	var content store.Content
	err := identity.Do(ctx, s.core, p, identity.GatesRead, func(act *identity.Act) (err error) {
		_, h, err = findTask(act, g, id)
		if err != nil {
			return err
		}
		content, err = act.Tx.Content(h.RequestSeq)
		return err
	})
	if err != nil {
		return "", err
	}
	c, err := s.rule(ctx, p, g, Call{Tool: tool, Arguments: wire.JSON(askedArguments(content).JSON()), Wait: s.core.Config.Requests.MaxExpiry})
	if err != nil {
		return "", err
	}
	c.claimant, c.forTask = id, true
	useApproval := s.runOnce(run)
	if c.ruling.Effect != config.Ask || !bytes.Equal(h.Hash, s.core.Keyring.CallHash(c.identity())) { // the tool's annotations have changed
		useApproval = s.void
	}
	reply, err := s.follow(ctx, c, h.RequestSeq, useApproval)
	if err == nil {
		s.count(g, tool.Name, reply.Outcome)
	}
	return reply.Outcome, err
}

// checkTask ends the work for a task that has been cancelled.
func (c *ruled) checkTask(tx *store.Tx) error {
	if !c.forTask {
		return nil
	}
	row, err := tx.Task(c.claimant)
	if errors.Is(err, store.ErrNotFound) || err == nil && !row.CancelledAt.IsZero() {
		return errNoTask
	}
	return err
}
