package form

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

// budget is the work left for one use of a form.
type budget struct {
	steps    int
	time     time.Duration
	lastStep time.Time
	slow     []*pattern // those that timed out, whose verdicts are unknown
}

func newBudget() *budget {
	b := &budget{}
	b.reset()
	return b
}

func (b *budget) reset() { *b = budget{steps: maxSteps, time: maxWork, lastStep: time.Now()} }

func (b *budget) exhaust() { b.steps = 0 }

func (b *budget) spent() bool { return b.steps <= 0 || b.time <= 0 }

// doubtful reports whether some verdict was a guess, for want of time.
func (b *budget) doubtful() bool { return b.spent() || len(b.slow) > 0 }

// take counts work, and reports whether it was affordable.
func (b *budget) take(steps int) bool {
	elapsed := time.Since(b.lastStep)
	b.lastStep = b.lastStep.Add(elapsed)
	b.steps -= steps
	b.time -= min(elapsed, longestStep)
	return !b.spent()
}
