package mail

import (
	"sync"
	"time"
)

const (
	shortestPause = 2 * time.Second
	longestPause  = 5 * time.Minute
)

// pauses makes each pause half as long as the trouble has lasted. So a hiccup costs seconds, and a day's quota few attempts.
type pauses struct {
	mu           sync.Mutex
	since, until time.Time
}

func (p *pauses) next(now time.Time) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	if now.Sub(p.until) > longestPause { // nothing was tried for so long that this is other trouble
		p.since = now
	}
	pause := min(max(now.Sub(p.since)/2, shortestPause), longestPause)
	p.until = now.Add(pause)
	return pause
}

func (p *pauses) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.until = time.Time{}
}
