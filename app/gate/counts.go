package gate

import (
	"context"
	"sync"
	"time"

	"sayso/app/fault"
	"sayso/store"
)

const (
	// countsEvery lets an allowed call go on without waiting for the disk. A crash loses at most that much of the counts.
	countsEvery = time.Second
	// A caller may make tools' names up, so those past mostCountedTools at one gate are counted as otherTools.
	mostCountedTools = 200
	otherTools       = "(others)"
)

type countKey struct {
	gate, tool string
	outcome    Outcome
}

// counts are the calls that have been counted and not stored yet.
type counts struct {
	mu    sync.Mutex
	calls map[countKey]int64
	timer *time.Timer
	// saving has whoever reads the counts wait for a write that is under way.
	saving sync.Mutex
}

func (s *Service) count(g *Gate, tool string, outcome Outcome) {
	s.counts.mu.Lock()
	defer s.counts.mu.Unlock()
	if s.counts.calls == nil {
		s.counts.calls = map[countKey]int64{}
		s.counts.timer = time.AfterFunc(countsEvery, func() { s.SaveCounts(context.Background()) })
	}
	s.counts.calls[countKey{g.Name, tool, outcome}]++
}

func (c *counts) take() map[countKey]int64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	calls := c.calls
	if calls != nil {
		c.calls = nil
		c.timer.Stop()
	}
	return calls
}

// SaveCounts stores the counts now. If it cannot, it logs that, and they are lost.
func (s *Service) SaveCounts(ctx context.Context) {
	s.counts.saving.Lock()
	defer s.counts.saving.Unlock()
	calls := s.counts.take()
	if calls == nil {
		return
	}
	err := s.core.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for key, n := range calls {
			count := store.GateCount{Gate: key.gate, Tool: key.tool, Outcome: string(key.outcome), Calls: n, LastAt: s.core.Now()}
			others, err := tx.OtherCountedTools(key.gate, key.tool)
			if err != nil {
				return err
			}
			if others >= mostCountedTools {
				count.Tool = otherTools
			}
			if err := tx.AddGateCount(count); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		fault.Log(ctx, s.core.Log, err)
	}
}
