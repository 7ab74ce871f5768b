package gate

import (
	"context"
	"errors"
	"slices"
	"time"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// recentCalls is how many of a gate's held calls an admin is shown.
const recentCalls = 25

// Activity is what a gate has seen.
type Activity struct {
	Name string
	// Tools are in the order of their names.
	Tools []ToolCounts
	// Calls are the latest that people were asked about, the newest first. Older ones are there if their outcome is unknown.
	Calls []HeldCall
}

// ToolCounts says how all calls of one tool were answered. A call that is made again counts again.
type ToolCounts struct {
	Tool   string
	Calls  map[Outcome]int64
	LastAt time.Time
}

// HeldCall is one that people were asked about.
type HeldCall struct {
	RequestID, Key, Tool string
	AskedAt              time.Time
	Outcome              Outcome
}

// Activity returns what these gates have seen, and then any other gate that has had a call, such as a local one.
// A member gets only the gates whose own key is one of theirs.
func (s *Service) Activity(ctx context.Context, p identity.Principal, gates Set) (seen []Activity, err error) {
	s.SaveCounts(ctx)
	var all []Activity
	for _, g := range gates {
		all = append(all, Activity{Name: g.Name})
	}
	err = identity.Do(ctx, s.core, p, identity.GatesInspect, func(act *identity.Act) error {
		counts, err := act.Tx.GateCounts()
		if err != nil {
			return err
		}
		for _, count := range counts {
			all = withCount(all, count)
		}
		for _, a := range all {
			if !act.HasKeyNamed(wire.GateKeyPrefix + a.Name) { // that key is not made until a call is held
				continue
			}
			a.Calls, err = heldCalls(act, a.Name)
			if err != nil {
				return err
			}
			seen = append(seen, a)
		}
		return nil
	})
	return seen, err
}

func withCount(all []Activity, count store.GateCount) []Activity {
	i := slices.IndexFunc(all, func(a Activity) bool { return a.Name == count.Gate })
	if i < 0 {
		i = len(all)
		all = append(all, Activity{Name: count.Gate})
	}
	a := &all[i]
	if len(a.Tools) == 0 || a.Tools[len(a.Tools)-1].Tool != count.Tool {
		a.Tools = append(a.Tools, ToolCounts{Tool: count.Tool, Calls: map[Outcome]int64{}})
	}
	tool := &a.Tools[len(a.Tools)-1]
	tool.Calls[Outcome(count.Outcome)] = count.Calls
	if count.LastAt.After(tool.LastAt) {
		tool.LastAt = count.LastAt
	}
	return all
}

func heldCalls(act *identity.Act, gate string) (calls []HeldCall, err error) {
	rows, err := act.Tx.RecentGateCalls(gate, recentCalls)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		call, err := describeCall(act, row)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// CallOf returns the call that a request asks about, or nil if it is no gate's.
func (s *Service) CallOf(ctx context.Context, p identity.Principal, requestID string) (call *HeldCall, err error) {
	err = identity.Do(ctx, s.core, p, identity.RequestsInspect, func(act *identity.Act) error {
		r, err := act.Request(requestID)
		if err != nil {
			return err
		}
		row, err := act.Tx.GateCall(r.Seq)
		if err != nil {
			return store.IgnoreMissing(err)
		}
		found, err := describeCall(act, row)
		call = &found
		return err
	})
	return call, err
}

func describeCall(act *identity.Act, row store.GateCall) (HeldCall, error) {
	h, err := loadHeld(act.Tx, row, act.Now)
	if err != nil {
		return HeldCall{}, err
	}
	key, err := act.Tx.Key(row.KeySeq)
	return HeldCall{RequestID: h.request.ID, Key: key.Name, Tool: row.Tool, AskedAt: h.request.CreatedAt, Outcome: h.outcome()}, err
}
