package lifecycle

import (
	"time"

	"sayso/store"
)

// LongestGrace is the most that a request is kept past its retention because its end was announced late.
const LongestGrace = 24 * time.Hour

// DeletionAfterEnd returns when a request is to be deleted whose end is announced now. If Sayso was
// not running when it ended, that is late enough for its webhook to go out and its status to be read.
func DeletionAfterEnd(r *store.Request, now time.Time) time.Time {
	due, soonest := r.EndedAt.Add(r.Retention), now.Add(min(r.Retention/2, LongestGrace))
	if due.Before(soonest) {
		return soonest
	}
	return due
}
