package schema

import (
	"errors"
	"time"
)

// The validator cannot be cancelled, so it is made to count. These guard the
// processor, and so go by the real clock.
const (
	maxSteps     = 500_000
	maxWork      = 600 * time.Millisecond
	maxMatchTime = 100 * time.Millisecond
	// No step takes longer than this unless the process was paused, which is not the answer's fault.
	longestStep = 2 * maxMatchTime
)

var errTooComplex = errors.New("the budget for validation is spent")

// Budget is the work left for one use of a Graph.
type Budget struct {
	steps    int
	time     time.Duration
	lastStep time.Time
	slow     []*Pattern // those that timed out, whose verdicts are unknown
}

func newBudget() *Budget {
	b := &Budget{}
	b.Reset()
	return b
}

// Reset makes the whole budget available again.
func (b *Budget) Reset() { *b = Budget{steps: maxSteps, time: maxWork, lastStep: time.Now()} }

// Exhaust spends what is left.
func (b *Budget) Exhaust() { b.steps = 0 }

// Spent reports whether no steps or no time are left.
func (b *Budget) Spent() bool { return b.steps <= 0 || b.time <= 0 }

// TimedOut reports whether time ran out, which depends on the machine's load.
func (b *Budget) TimedOut() bool { return b.time <= 0 || len(b.slow) > 0 }

// Doubtful reports whether some verdict was a guess, for want of time.
func (b *Budget) Doubtful() bool { return b.Spent() || len(b.slow) > 0 }

// Take counts work, and reports whether it was affordable.
func (b *Budget) Take(steps int) bool {
	elapsed := time.Since(b.lastStep)
	b.lastStep = b.lastStep.Add(elapsed)
	b.steps -= steps
	b.time -= min(elapsed, longestStep)
	return !b.Spent()
}
