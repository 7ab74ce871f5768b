package notify

import (
	"slices"
	"time"

	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// RemindersDue returns, by recipient's seq, when their scheduled reminders will go if they stay silent and nothing changes.
func RemindersDue(c *core.Core, tx *store.Tx, site store.Site, r *lifecycle.Request, people []store.Recipient) (map[int64][]time.Time, error) {
	if !site.CanDeliver() || r.Status().Final() {
		return nil, nil
	}
	due, rules := map[int64][]time.Time{}, newReminderRules(c, r)
	for _, p := range people {
		if p.Responded || p.Email == "" {
			continue
		}
		waiting, err := waitingFor(tx, p.Seq, outbox.Invitation, outbox.Reminder, outbox.ScheduledReminder)
		if err != nil {
			return nil, err
		}
		for _, channel := range store.ChannelKinds() { // one that is gone hands its reminders over
			if lifecycle.StatusOn(&p, channel) == wire.EmailUnknown {
				continue
			}
			own := slices.DeleteFunc(slices.Clone(waiting), func(job store.Job) bool { return job.Kind != channel })
			if times := rules.forecast(&p, p.Reaches[channel], own); len(times) > len(due[p.Seq]) {
				due[p.Seq] = times
			}
		}
	}
	return due, nil
}

// forecast plays a person's waiting notices on one channel through the rules that hold at sending, and takes it that each is accepted.
func (rules reminderRules) forecast(p *store.Recipient, reach store.Reach, waiting []store.Job) (due []time.Time) {
	for len(waiting) > 0 {
		slices.SortStableFunc(waiting, func(a, b store.Job) int { return a.DueAt.Compare(b.DueAt) })
		job := waiting[0]
		waiting = waiting[1:]
		if job.DueAt.After(rules.now) {
			rules.now = job.DueAt
		}
		if !rules.now.Before(rules.request.ExpiresAt) {
			break
		}
		switch job.Purpose {
		case outbox.Invitation:
			reach = afterSending(reach, job, rules.now)
		case outbox.Reminder:
			if reason, _ := rules.whyNot(p, reach); reason == "" {
				reach = afterSending(reach, job, rules.now)
			}
		case outbox.ScheduledReminder:
			skip, later := rules.schedule(p, reach)
			if later.After(rules.now) {
				job.DueAt = later
				waiting = append(waiting, job)
			} else if skip == "" && later.IsZero() {
				reach = afterSending(reach, job, rules.now)
				due = append(due, rules.now.UTC())
			}
		}
	}
	return due
}
