package gate

import (
	"context"
	"errors"
	"sync"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

const (
	// aliveFor is how long after its process was last heard of a running call's outcome counts as unknown.
	aliveFor  = 15 * time.Second
	heartbeat = 5 * time.Second
	// longestRun bounds an approved call, which goes on when its agent hangs up.
	longestRun = time.Hour
	// mostKeptBytes is the largest result that is kept for an agent that was not there to get it.
	mostKeptBytes = 1_000_000
)

// Runner sends an approved call to its tool, once. It returns Succeeded or Failed with the tool's result, Unknown, or NotSent.
type Runner func(ctx context.Context, arguments wire.JSON) (Outcome, wire.JSON)

// NotSent is for a call of which it is certain that the tool did not get it. Its approval stays good.
const NotSent Outcome = "not sent"

// Pass is for a door that runs the tools itself. A call that people approve is handed to run. One that a rule allows is only counted, and left to the door.
func (s *Service) Pass(ctx context.Context, p identity.Principal, g *Gate, call Call, run Runner) (Reply, error) {
	c, err := s.rule(ctx, p, g, call)
	if err != nil {
		return Reply{}, err
	}
	reply := c.byRule()
	if c.ruling.Effect == config.Ask {
		reply, err = s.hold(ctx, c, s.runOnce(run))
	}
	if err == nil {
		s.count(g, call.Tool.Name, reply.Outcome)
	}
	return reply, err
}

// runOnce has a call on disk as running before it is sent. So whatever dies from then on, it is never sent again.
func (s *Service) runOnce(run Runner) use {
	return func(ctx context.Context, c *ruled, h held, approved decision) (*Reply, error) {
		won, err := s.claim(ctx, c, h.RequestSeq, store.CallRunning)
		if !won {
			return nil, err
		}
		lasting := context.WithoutCancel(ctx)
		reply := &Reply{RequestID: h.request.ID, Next: approved.remarks()}
		s.keepAlive(lasting, h.RequestSeq, func(ctx context.Context) { reply.Outcome, reply.Result = run(ctx, approved.arguments.JSON()) })
		switch reply.Outcome {
		case NotSent:
			reply.Next = nextNotSent
		case Unknown:
			reply.Next = sentences(nextUnknown, reply.Next)
		default:
		}
		told := ctx.Err() == nil && !c.forTask && !s.core.IsDraining() // on stdio, draining is the only sign that the client has gone
		if err := s.finish(lasting, h.RequestSeq, *reply, told); err != nil {
			go s.finishLater(lasting, h.RequestSeq, *reply, told, err) // the agent gets the result meanwhile
		}
		return reply, nil
	}
}

// keepAlive shows other processes, and this one after a restart, whether a call is still at work.
func (s *Service) keepAlive(ctx context.Context, seq int64, work func(context.Context)) {
	var beating sync.WaitGroup
	defer beating.Wait()
	ctx, cancel := context.WithTimeout(ctx, longestRun)
	defer cancel()
	ticker := s.core.Clock.NewTicker(heartbeat)
	defer ticker.Stop()
	beating.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-ticker.Chan():
				s.beat(ctx, seq)
			}
		}
	})
	work(ctx)
}

// beat renews a lease as soon as the database takes that. Once the lease has run out, others are told "unknown".
func (s *Service) beat(ctx context.Context, seq int64) {
	for {
		err := s.core.Write(ctx, func(tx *store.Tx) error { return tx.KeepGateCallAlive(seq, s.core.Now().Add(aliveFor)) })
		if !errors.Is(err, store.ErrUnavailable) || !s.core.AwaitRetry(ctx) {
			return
		}
	}
}

// finishLater records an outcome once the database is back, since a task's agent can learn it in no other way.
// If this gives up, the record comes to say unknown.
func (s *Service) finishLater(ctx context.Context, seq int64, reply Reply, told bool, err error) {
	fault.Log(ctx, s.core.Log, err)
	ctx, cancel := context.WithTimeout(ctx, approvalLife)
	defer cancel()
	for errors.Is(err, store.ErrUnavailable) && s.core.AwaitRetry(ctx) {
		// The approval may have been given back and claimed anew. Giving it back again would let the call run twice.
		if reply.Outcome == NotSent && errors.Is(err, store.ErrUncertain) {
			return
		}
		err = s.finish(ctx, seq, reply, told)
	}
}

func (s *Service) finish(ctx context.Context, seq int64, reply Reply, told bool) error {
	return s.core.Write(ctx, func(tx *store.Tx) error {
		call, err := tx.GateCall(seq)
		if err != nil {
			return store.IgnoreMissing(err)
		}
		call.Told, call.AliveUntil = told, time.Time{}
		switch reply.Outcome {
		case NotSent:
			call.State, call.ClaimantHash, call.UsedAt, call.Told = store.CallHeld, nil, time.Time{}, false
		case Succeeded, Failed:
			call.State, call.ResultUntil = store.CallState(reply.Outcome), s.core.Now().Add(approvalLife)
			if len(reply.Result) <= mostKeptBytes {
				call.Result = string(reply.Result)
			}
		default:
			call.State = store.CallUnknown
		}
		return tx.UpdateGateCall(call)
	})
}
