package delivery

import (
	"slices"
	"sync"
	"time"
)

// timerSlack is how late an attempt may begin without moving those after it. Every timer is a little late, and that would add up.
const timerSlack = 100 * time.Millisecond

// pace holds a kind to a number of attempts in any minute. A token bucket would let through its burst on top of that.
type pace struct {
	perMinute int
	// begun are the beginnings of the last minute's attempts, the oldest first.
	begun []time.Time
	// nextOrdinary moves on by one interval with every attempt. Urgent ones count too,
	// or ordinary ones would fill the minute early and keep the next urgent one waiting.
	nextOrdinary time.Time
}

func (p *pace) interval() time.Duration { return time.Minute / time.Duration(p.perMinute) }

// opens returns when a job of a rank may begin.
func (p *pace) opens(r rank) time.Time {
	if p.perMinute == 0 {
		return time.Time{}
	}
	room := p.fewerThan(p.perMinute)
	if r == urgent {
		return room
	}
	// In a quiet minute the first few need not wait, so a form for a handful goes at once. Those after them make up for it.
	quiet := p.fewerThan(max(1, p.perMinute/5))
	return later(room, earlier(quiet, p.nextOrdinary))
}

// fewerThan returns from when on the last minute has fewer attempts than that.
func (p *pace) fewerThan(attempts int) time.Time {
	if len(p.begun) < attempts {
		return time.Time{}
	}
	return p.begun[len(p.begun)-attempts].Add(time.Minute)
}

func (p *pace) take(now time.Time) {
	if p.perMinute == 0 {
		return
	}
	for len(p.begun) > 0 && now.Sub(p.begun[0]) >= time.Minute {
		p.begun = p.begun[1:]
	}
	p.begun = append(p.begun, now)
	if now.Sub(p.nextOrdinary) > timerSlack {
		p.nextOrdinary = now
	}
	p.nextOrdinary = p.nextOrdinary.Add(p.interval())
}

// giveBack undoes a take, for a job that came to no attempt.
func (p *pace) giveBack(taken time.Time) {
	i, found := slices.BinarySearchFunc(p.begun, taken, time.Time.Compare)
	if found {
		p.begun = slices.Delete(p.begun, i, i+1)
		p.nextOrdinary = p.nextOrdinary.Add(-p.interval())
	}
}

// pause is how long a service has asked to be left alone. Workers set it themselves, so that it holds before their outcome is saved.
type pause struct {
	mu    sync.Mutex
	until time.Time
}

func (p *pause) extend(until time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.until = later(p.until, until)
}

func (p *pause) end() time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.until
}
