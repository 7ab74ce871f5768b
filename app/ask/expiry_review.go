package ask

import (
	"time"

	"sayso/app/wire"
)

// expiry returns when a request that was made at createdAt is to run out, by a call that is made now.
func (v *requestReview) expiry(given wire.Expiry, createdAt, now time.Time) time.Time {
	most := v.core.Config.Requests.MaxExpiry
	at, last := given.From(now), createdAt.Add(most)
	switch {
	case !at.After(now):
		v.Faults.Add("/expiresIn", `This is in the past: it is now %s. Give a later time, or a duration such as "2d".`, now.Format("Monday, "+time.RFC3339))
	case at.After(last):
		v.Faults.Add("/expiresIn", "The most that this server allows is %s from a request's creation (requests.max_expiry), which for this one is %s.",
			wire.Duration(most), last.Format(time.RFC3339))
	}
	return at
}
