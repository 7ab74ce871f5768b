package guard

import (
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/jonboulle/clockwork"

	"sayso/app/config"
	"sayso/app/fault"
)

// NoticeLimits hold notices to the rates for a key and for an address. A nil one allows everything.
type NoticeLimits struct {
	mu             sync.Mutex
	share, address *line
}

func newNoticeLimits(c config.Limits, clock clockwork.Clock) *NoticeLimits {
	return &NoticeLimits{share: newLine(c.MailsPerKey, "mails_per_key", clock), address: newLine(c.MailsPerAddress, "mails_per_address", clock)}
}

// Take counts a notice against both its limits and returns the zero time, or against neither and returns when its turn comes.
// A share is counted apart from every other, for each address too. Past the deadline, if there is one, a turn is kept for nobody.
func (n *NoticeLimits) Take(share, address, requestID string, deadline time.Time) (turn time.Time) {
	if n == nil {
		return time.Time{}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	address = share + " " + address
	if err := n.address.Check(address); err != nil {
		return n.address.join(address, requestID, fault.From(err).RetryAfter, deadline)
	}
	if err := n.share.Take(share); err != nil {
		return n.share.join(share, requestID, fault.From(err).RetryAfter, deadline)
	}
	_ = n.address.Take(address) // it has just been checked
	return time.Time{}
}

// line is a limiter that gives turns to those whom it holds back. So each knows when it will go, and thousands do not keep asking.
type line struct {
	*Limiter
	lastTurns *simplelru.LRU[place, time.Time]
}

// place is one request's line at a name. Without a request, it is the line of each request's first notice.
type place struct{ name, requestID string }

func newLine(r config.Rate, setting string, clock clockwork.Clock) *line {
	lastTurns, _ := simplelru.NewLRU[place, time.Time](maxTracked, nil) // fails only on a size below 1
	return &line{newLimiter(r, setting, clock), lastTurns}
}

// join gives the next turn. A request's first notice follows other requests' first ones, and its further notices follow that.
func (l *line) join(name, requestID string, wait time.Duration, deadline time.Time) time.Time {
	now := l.clock.Now()
	own, firsts := place{name, requestID}, place{name: name}
	ownLast, _ := l.lastTurns.Get(own)
	firstsLast, _ := l.lastTurns.Get(firsts)
	isFirst := !ownLast.After(now)
	turn := now.Add(wait)
	switch {
	case !isFirst:
		turn = ownLast.Add(l.rate.LineInterval())
	case firstsLast.After(now):
		turn = firstsLast.Add(l.rate.Per / time.Duration(l.rate.Count))
	}
	if !deadline.IsZero() && !turn.Before(deadline) {
		return turn
	}
	l.lastTurns.Add(own, turn)
	if isFirst {
		l.lastTurns.Add(firsts, turn)
	}
	return turn
}
