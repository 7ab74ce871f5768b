package guard

import (
	"cmp"
	"hash/maphash"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"sayso/app/fault"
)

const (
	// requestBytes is about what a request takes beside its body, so that the budget bounds empty ones too.
	requestBytes = 16_000
	// A byte that is kept counts twice, as it arrived and as it is decoded.
	copies = 2
)

var errCrowded = &fault.Error{
	Code: fault.RateLimited, RetryAfter: 5 * time.Second,
	Detail: "Too much is being sent to this server at once (limits.body_memory), so this was not taken. Wait for as long as Retry-After says, and send it again.",
}

// Bodies holds the bodies of all requests under way to one budget of memory. Each counts for what has arrived of it.
// Past the budget, whoever holds the most gives way, so a flood refuses itself and not the answer that comes next.
// Its times go by the real clock, as a connection's deadlines do.
type Bodies struct {
	budget  int64
	clients *Clients
	seed    maphash.Seed
	warn    rate.Sometimes
	unread  *rate.Limiter

	mu           sync.Mutex
	held         int64
	claims       map[*claim]struct{}
	shares       map[uint64]*share
	small, large lane
}

// share is what one address holds, or one address through one link or key.
type share struct {
	name   uint64
	held   int64
	claims int
}

// claim is one request's part of the budget.
type claim struct {
	address, target *share
	began           time.Time
	held            int64
	// interrupt ends the request from outside. It is called with the budget locked, and so never after the handler has returned.
	interrupt func(hadTurn bool)
	// wake is closed when a wait for a turn is over, either way.
	wake chan struct{}

	lane    *lane
	weight  int64
	stage   stage
	turnEnd *time.Timer
}

// NewBodies returns a budget of so many bytes.
func NewBodies(budget int64, clients *Clients) *Bodies {
	return &Bodies{
		budget: budget, clients: clients, seed: maphash.MakeSeed(), claims: map[*claim]struct{}{}, shares: map[uint64]*share{},
		small: lane{room: smallLane}, large: lane{room: largeLane}, warn: rate.Sometimes{Interval: warnEvery},
		unread: rate.NewLimiter(unreadPerSecond, unreadPerSecond),
	}
}

func (b *Bodies) open(r *http.Request, interrupt func(hadTurn bool)) *claim {
	address := b.clients.Address(r)
	byAddress := maphash.String(b.seed, address)
	byTarget := maphash.Comparable(b.seed, [3]string{address, r.URL.Path, r.Header.Get("Authorization")})
	b.mu.Lock()
	defer b.mu.Unlock()
	c := &claim{address: b.join(byAddress), target: b.join(byTarget), began: time.Now(), interrupt: interrupt}
	b.claims[c] = struct{}{}
	return c
}

func (b *Bodies) join(name uint64) *share {
	s := b.shares[name]
	if s == nil {
		s = &share{name: name}
		b.shares[name] = s
	}
	s.claims++
	return s
}

// hold sets what a claim counts for, and reports whether it still stands.
func (b *Bodies) hold(c *claim, bytes int64) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.resize(c, bytes)
}

func (b *Bodies) stands(c *claim) bool {
	_, found := b.claims[c]
	return found
}

func (b *Bodies) resize(c *claim, bytes int64) bool {
	if !b.stands(c) {
		return false
	}
	b.count(c, bytes)
	for b.held > b.budget && len(b.claims) > 1 {
		heaviest := b.heaviest()
		if heaviest == nil {
			break
		}
		b.warn.Do(func() {
			b.clients.Log.Warn("the bodies under way have reached limits.body_memory, so the largest senders are refused")
		})
		b.drop(heaviest)
		heaviest.interrupt(heaviest.stage == pastTurn)
	}
	return b.stands(c)
}

func (b *Bodies) count(c *claim, bytes int64) {
	more := bytes - c.held
	c.held = bytes
	c.target.held += more
	c.address.held += more
	b.held += more
}

// heaviest returns the claim that is to give way first, or nil if all are in their turn.
func (b *Bodies) heaviest() (heaviest *claim) {
	now := time.Now()
	for c := range b.claims {
		if c.stage != inTurn && (heaviest == nil || cmp.Or(compareShares(c, heaviest), cmp.Compare(c.burden(now), heaviest.burden(now))) > 0) {
			heaviest = c
		}
	}
	return heaviest
}

// compareShares goes by the address, and within an office by the link or key.
func compareShares(x, y *claim) int {
	return cmp.Or(cmp.Compare(x.address.held, y.address.held), cmp.Compare(x.target.held, y.target.held))
}

// burden is low for an ordinary answer, which is both small and quick.
func (c *claim) burden(now time.Time) float64 {
	return float64(c.held) * (1 + now.Sub(c.began).Seconds())
}

// close gives back all that a claim holds. A second call does nothing.
func (b *Bodies) close(c *claim) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.drop(c)
}

func (b *Bodies) drop(c *claim) {
	if !b.stands(c) {
		return
	}
	b.count(c, 0)
	delete(b.claims, c)
	for _, s := range []*share{c.address, c.target} {
		s.claims--
		if s.claims == 0 {
			delete(b.shares, s.name)
		}
	}
	switch c.stage {
	case arriving, pastTurn:
	case inTurn:
		b.endTurn(c)
	case queued:
		c.lane.waiting = slices.DeleteFunc(c.lane.waiting, func(other *claim) bool { return other == c })
		close(c.wake)
	}
}
