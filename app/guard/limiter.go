// Package guard keeps floods and bots from the doors.
package guard

import (
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/jonboulle/clockwork"
	"golang.org/x/time/rate"

	"sayso/app/config"
	"sayso/app/fault"
)

// maxTracked bounds each table. Who has been quiet longest is forgotten first.
const maxTracked = 20_000

// Limiter holds many callers to one rate, each by a name. A nil Limiter allows everything.
type Limiter struct {
	rate    config.Rate
	setting string
	clock   clockwork.Clock

	mu      sync.Mutex
	buckets *simplelru.LRU[string, *rate.Limiter]
}

func newLimiter(r config.Rate, setting string, clock clockwork.Clock) *Limiter {
	buckets, _ := simplelru.NewLRU[string, *rate.Limiter](maxTracked, nil) // fails only on a size below 1
	return &Limiter{rate: r, setting: setting, clock: clock, buckets: buckets}
}

// Take counts one use, or returns a fault that says when to try again.
func (l *Limiter) Take(name string) error { return l.use(name, true) }

// Check is Take without counting, so it adds nothing to the table.
func (l *Limiter) Check(name string) error { return l.use(name, false) }

func (l *Limiter) use(name string, take bool) error {
	if l == nil {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	bucket, known := l.buckets.Get(name)
	if !known && !take {
		return nil
	} else if !known {
		bucket = rate.NewLimiter(rate.Limit(float64(l.rate.Count)/l.rate.Per.Seconds()), l.rate.Count)
		l.buckets.Add(strings.Clone(name), bucket) // a link's token is a part of the request's line, and would keep all of that in memory
	}
	now := l.clock.Now()
	if lacking := 1 - bucket.TokensAt(now); lacking > 0 {
		return &fault.Error{
			Code: fault.RateLimited, RetryAfter: time.Duration(lacking/float64(bucket.Limit())*float64(time.Second)) + time.Millisecond,
			Detail: "This is past the limit of " + l.rate.String() + " (limits." + l.setting + "). Wait for as long as Retry-After says, and try again.",
		}
	}
	if take {
		bucket.AllowN(now, 1)
	}
	return nil
}

// Limits are all the rates. In the zero Limits, none applies.
type Limits struct {
	Key, Link, OpenLink, Address *Limiter
	Failures, Unsolved           *Limiter
	// SignInMails counts by the address that is asked for, whether or not that is known here.
	SignInMails *Limiter
	Notices     *NoticeLimits
}

// NewLimits returns the limits that the settings give.
func NewLimits(c config.Limits, clock clockwork.Clock) Limits {
	if !c.Enabled {
		return Limits{}
	}
	return Limits{
		Key: newLimiter(c.PerKey, "per_key", clock), Link: newLimiter(c.PerLink, "per_link", clock),
		OpenLink: newLimiter(c.PerOpenLink, "per_open_link", clock), Address: newLimiter(c.PerAddress, "per_address", clock),
		Failures: newLimiter(c.Failures, "failures", clock), Unsolved: newLimiter(c.Unsolved, "unsolved", clock),
		SignInMails: newLimiter(c.SignInMails, "sign_in_mails", clock), Notices: newNoticeLimits(c, clock),
	}
}
