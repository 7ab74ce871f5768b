package lifecycle

import (
	"cmp"
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// StatusOn returns what one channel has done with a recipient's link.
func StatusOn(p *store.Recipient, channel string) wire.EmailStatus {
	return cmp.Or(wire.EmailStatus(p.Reaches[channel].Status), wire.EmailOff)
}

// BestStatus returns that of the channel which has come furthest with a recipient's link.
func BestStatus(p *store.Recipient) wire.EmailStatus {
	var others wire.Channels
	for channel := range p.Reaches {
		others.Set(wire.DeliveryKind(channel), StatusOn(p, channel))
	}
	return others.Best(StatusOn(p, store.JobMail))
}

// RemindedAt returns when a recipient was last reminded on any channel.
func RemindedAt(p *store.Recipient) (last time.Time) {
	for _, reach := range p.Reaches {
		if reach.RemindedAt.After(last) {
			last = reach.RemindedAt
		}
	}
	return last
}

// DescribeReach returns what became of a recipient's link by mail, and on the other channels.
func DescribeReach(r *store.Request, p *store.Recipient) (mail wire.EmailStatus, others wire.Reach) {
	mail = wire.EmailOff
	for channel := range p.Reaches {
		switch status := StatusOn(p, channel); {
		case status.OnItsWay() && r.Ended != "": // it will be skipped
		case channel == store.JobMail:
			mail = status
		default:
			others.Channels.Set(wire.DeliveryKind(channel), status)
		}
	}
	if r.Ended == "" && others.Channels.Best(mail).OnItsWay() {
		others.SendAt = nextAttempt(p)
		others.TooLate = !others.SendAt.Before(r.ExpiresAt)
	}
	return mail, others
}

// nextAttempt returns when the first channel will try a recipient's invitation, or the zero time if one is about to.
func nextAttempt(p *store.Recipient) (next time.Time) {
	for channel, reach := range p.Reaches {
		switch {
		case !StatusOn(p, channel).OnItsWay():
		case reach.DueAt.IsZero():
			return time.Time{}
		case next.IsZero() || reach.DueAt.Before(next):
			next = reach.DueAt
		}
	}
	return next
}
