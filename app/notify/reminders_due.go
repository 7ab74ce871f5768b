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
	if !site.CanMail || r.Status().Final() {
		return nil, nil
	}
	jobs, err := tx.WaitingMailOfRequest(r.Seq)
	if err != nil {
		return nil, err
	}
	waiting := map[int64][]store.Job{}
	for _, job := range jobs {
		if outbox.IsToRecipient(job) {
			waiting[job.SubjectSeq] = append(waiting[job.SubjectSeq], job)
		}
	}
	due := map[int64][]time.Time{}
	for _, p := range people {
		due[p.Seq] = newReminderRules(c, r).forecast(p, waiting[p.Seq])
	}
	return due, nil
}

// forecast plays a person's waiting mail through the rules that hold at sending, and takes it that the mail server accepts each.
func (rules reminderRules) forecast(p store.Recipient, waiting []store.Job) (due []time.Time) {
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
			noteSent(&p, job, rules.now)
		case outbox.Reminder:
			if reason, _ := rules.whyNot(&p); reason == "" {
				noteSent(&p, job, rules.now)
			}
		case outbox.ScheduledReminder:
			skip, later := rules.schedule(&p)
			if later.After(rules.now) {
				job.DueAt = later
				waiting = append(waiting, job)
			} else if skip == "" && later.IsZero() {
				noteSent(&p, job, rules.now)
				due = append(due, rules.now.UTC())
			}
		}
	}
	return due
}

// noteSent counts an invitation or a reminder that has gone.
func noteSent(p *store.Recipient, job store.Job, now time.Time) {
	p.EmailStatus, p.MailedAt = string(wire.EmailSent), now
	if job.Purpose != outbox.Invitation {
		p.RemindedAt = now
		p.Reminders++
	}
}
