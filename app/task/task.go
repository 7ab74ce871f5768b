// Package task keeps a waiting status call in the store, so that it lasts as long as its request.
package task

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json"

	"sayso/app/ask"
	"sayso/app/core"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

const tasksPerRequest = 100

var errNoTask = fault.New(fault.NotFound, "There is no such task. Its request may have been deleted; call getStatus to see.")

// Service carries out the operations.
type Service struct{ core *core.Core }

// New returns a Service.
func New(c *core.Core) *Service { return &Service{c} }

// Task is a status call that waits in the store.
type Task struct {
	ID                  string
	CreatedAt, DeleteAt time.Time
	// UpdatedAt is when it ended, or else when it began.
	UpdatedAt time.Time
	Cancelled bool
	// Done is true once there is the news that it waits for.
	Done bool
	// Request is how that stands, without its title and metadata.
	Request wire.Overview
	// Input, given to a status call, yields its result without waiting.
	Input wire.StatusInput
}

// Start turns a status call into a task. It returns nil where the call would not wait.
func (s *Service) Start(ctx context.Context, p identity.Principal, in wire.StatusInput) (task *Task, err error) {
	q, err := ask.ReadStatusInput(in)
	if err != nil || q.Wait == 0 {
		return nil, err
	}
	in.Wait = 0
	err = identity.Do(ctx, s.core, p, identity.TasksChange, func(act *identity.Act) error {
		r, err := act.Request(in.RequestID)
		if err != nil {
			return err
		}
		known, err := q.Known(act.Tx, &r)
		if err != nil || q.Answerable(&r, known, act.Now) {
			return err
		}
		row := store.Task{ID: keyring.NewID("tsk"), RequestSeq: r.Seq, Input: string(wire.Encode(in)), Known: known, CreatedAt: act.Now}
		task, err = describe(act, row, &r)
		if err != nil {
			return err
		}
		return act.Tx.InsertTask(row, tasksPerRequest)
	})
	return task, err
}

// Get returns how a task stands.
func (s *Service) Get(ctx context.Context, p identity.Principal, id string) (task *Task, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		task, err = find(act, id)
		return err
	})
	return task, err
}

// Cancel stops the waiting, unless that is over. The request goes on.
func (s *Service) Cancel(ctx context.Context, p identity.Principal, id string) error {
	return identity.Do(ctx, s.core, p, identity.TasksChange, func(act *identity.Act) error {
		task, err := find(act, id)
		if err != nil || task.Done || task.Cancelled {
			return err
		}
		return act.Tx.CancelTask(id, act.Now)
	})
}

func find(act *identity.Act, id string) (*Task, error) {
	var r store.Request
	row, err := act.Tx.Task(id)
	if err == nil {
		r, err = act.Tx.Request(row.RequestSeq)
	}
	if errors.Is(err, store.ErrNotFound) || err == nil && !act.Sees(&r) {
		return nil, errNoTask
	}
	if err != nil {
		return nil, err
	}
	return describe(act, row, &r)
}

func describe(act *identity.Act, row store.Task, r *store.Request) (*Task, error) {
	t := &Task{ID: row.ID, CreatedAt: row.CreatedAt, UpdatedAt: row.CreatedAt, DeleteAt: r.DeleteAt, Request: results.Overview(r, store.Heading{}, act.Now)}
	if err := json.Unmarshal([]byte(row.Input), &t.Input); err != nil {
		return nil, err
	}
	q, err := ask.ReadStatusInput(t.Input)
	switch {
	case err != nil:
		return nil, err
	case !row.CancelledAt.IsZero():
		t.Cancelled, t.UpdatedAt = true, row.CancelledAt
	case q.Answerable(r, row.Known, act.Now):
		t.Done, t.UpdatedAt = true, cmp.Or(r.EndedAt, r.ExpiresAt)
		news, err := act.Tx.Response(r.Seq, row.Known+1)
		if err == nil && t.Input.Until != wire.UntilEnd {
			t.UpdatedAt = news.SubmittedAt
		}
		return t, store.IgnoreMissing(err)
	}
	return t, nil
}
