package notify

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sayso/app/config"
	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/locale"
	"sayso/store"
)

// A scheduled reminder keeps to these hours of the person's day.
const (
	dayBegins = 8
	dayEnds   = 20
)

// SkipResponded is why someone who has responded gets no notice.
const SkipResponded = "they have already responded"

// reminderRules keep a request's people from being pestered. They hold when a reminder is asked for, and again at sending.
type reminderRules struct {
	config.Reminders
	locales *locale.Set
	request *lifecycle.Request
	now     time.Time
}

func newReminderRules(c *core.Core, r *lifecycle.Request) reminderRules {
	return reminderRules{c.Config.Reminders, c.Locales, r, r.Now}
}

// channelsFor returns the channels on which a person may be reminded now, or why there are none. waiting are their reminders that have not gone yet.
func (rules reminderRules) channelsFor(site store.Site, p *store.Recipient, waiting []store.Job) (channels []string, reason string) {
	if !site.CanDeliver() && !p.Responded {
		return nil, "this server has no mail (smtp.host) or other channel set up"
	}
	if reason, _ := rules.whyNot(p, overAll(p.Reaches)); reason != "" {
		return nil, reason
	}
	for _, channel := range site.Channels() {
		own, _ := rules.whyNot(p, p.Reaches[channel])
		if own == "" && slices.ContainsFunc(waiting, func(job store.Job) bool { return job.Kind == channel }) {
			own = "a reminder is already on its way"
		}
		if own == "" {
			channels = append(channels, channel)
		}
		reason = cmp.Or(reason, own)
	}
	return channels, reason
}

// overAll returns the latest and the most that any channel has sent, since the rules are there for the person.
func overAll(reaches store.Reaches) (all store.Reach) {
	for _, reach := range reaches {
		all.Reminders = max(all.Reminders, reach.Reminders)
		if reach.SentAt.After(all.SentAt) {
			all.SentAt = reach.SentAt
		}
	}
	return all
}

// whyNot says why a person may get no reminder on a channel, or returns "". If only time stands in the way, it says until when.
// A channel that did not know them is tried again, since they may have joined it.
func (rules reminderRules) whyNot(p *store.Recipient, reach store.Reach) (reason string, until time.Time) {
	status, next := wire.EmailStatus(reach.Status), reach.SentAt.Add(rules.MinGap)
	switch {
	case p.Responded:
		return SkipResponded, time.Time{}
	case rules.request.IsUpcoming(p):
		return "their turn has not come", time.Time{}
	case rules.request.IsPassedOver(p):
		return skipPassedOver, time.Time{}
	case p.Email == "":
		return "they have no address", time.Time{}
	case rules.request.Bars(p) != "":
		return skipBarred, time.Time{}
	case p.OptedOut:
		return skipOptedOut, time.Time{}
	case status.OnItsWay():
		return "their invitation is still on its way", time.Time{}
	case status == wire.EmailFailed:
		return "their invitation failed; check the address, and reissue the link", time.Time{}
	case reach.Reminders >= rules.MaxPerPerson:
		return fmt.Sprintf("they have had %d reminders, which is the limit (reminders.max_per_person)", reach.Reminders), time.Time{}
	case rules.now.Before(next):
		return fmt.Sprintf("their last message was less than %s ago (reminders.min_gap); the next can go at %s",
			wire.Duration(rules.MinGap), next.Add(time.Second).Format(time.RFC3339)), next
	}
	return "", time.Time{}
}

// schedule says whether a scheduled reminder is to be skipped, or when it is to go if not now.
func (rules reminderRules) schedule(p *store.Recipient, reach store.Reach) (skip string, later time.Time) {
	reason, until := rules.whyNot(p, reach)
	switch {
	case reason == "":
		return "", rules.nextDaytime(p.TimeZone)
	// It follows the invitation, unless another channel has brought that. Then it goes there, and here it would come a second time.
	case !p.Responded && wire.EmailStatus(reach.Status).OnItsWay() && lifecycle.BestStatus(p) != wire.EmailSent:
		return "", rules.now.Add(rules.MinGap)
	// A short wait makes up for an earlier notice that went late. After a long one it would be one too many.
	case !until.IsZero() && until.Sub(rules.now) <= rules.MinGap/2 && until.Before(rules.request.ExpiresAt):
		return "", until
	}
	return reason, time.Time{}
}

// nextDaytime returns when the person's day begins, or the zero time if it is
// day there, their zone is unknown, or that would leave them under an hour.
func (rules reminderRules) nextDaytime(zoneName string) time.Time {
	zone, known := rules.locales.Zone(zoneName)
	if !known {
		return time.Time{}
	}
	local := rules.now.In(zone)
	day := local.Day()
	if local.Hour() >= dayEnds {
		day++
	}
	morning := time.Date(local.Year(), local.Month(), day, dayBegins, 0, 0, 0, zone)
	if !morning.After(rules.now) || morning.Add(time.Hour).After(rules.request.ExpiresAt) {
		return time.Time{}
	}
	return morning
}
