package lifecycle

import (
	"time"

	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Invite queues the notices for a link that is new, on every channel: its invitation, if sendEmail or the approval's terms
// call for one, and the reminders still to come. An approver must have their seat, and gets nothing before their turn.
func (r *Request) Invite(site store.Site, content store.Content, p *store.Recipient, sendEmail bool) error {
	status := r.invitationStatus(site, p, sendEmail)
	channels := site.Channels()
	if len(channels) == 0 || status == wire.EmailNoAddress {
		channels = []string{store.JobMail}
	}
	if status == wire.EmailQueued {
		if err := outbox.Queue(r.tx, &r.Request, channels, outbox.Invitation, p.Seq, r.Now); err != nil {
			return err
		}
	}
	exempt := r.SendEmail && status == wire.EmailOff // a reminder would be the very notice that the caller turned down
	if p.Email != "" && site.CanDeliver() && !r.Preview && !exempt && status != wire.EmailLater {
		if err := r.scheduleReminders(channels, content, p); err != nil {
			return err
		}
	}
	if status == wire.EmailOff && len(p.Reaches) == 0 {
		return nil
	}
	p.Reaches = r.reachesOfNewLink(site, p.Reaches, channels, status)
	return r.tx.SetReaches(p)
}

// reachesOfNewLink keeps only the count of reminders, which is the person's and not the link's.
func (r *Request) reachesOfNewLink(site store.Site, before store.Reaches, channels []string, status wire.EmailStatus) store.Reaches {
	reaches := store.Reaches{}
	for channel, was := range before {
		reaches[channel] = store.Reach{Status: string(wire.EmailOff), RemindedAt: was.RemindedAt, Reminders: was.Reminders}
	}
	for _, channel := range channels {
		reach := reaches[channel]
		reach.Status = string(status)
		if status == wire.EmailQueued {
			reach.DueAt = site.PausedUntil(channel, r.Now)
		}
		reaches[channel] = reach
	}
	return reaches
}

func (r *Request) invitationStatus(site store.Site, p *store.Recipient, sendEmail bool) wire.EmailStatus {
	switch {
	case r.Preview:
		return wire.EmailOff
	case r.IsUpcoming(p):
		return wire.EmailLater
	case p.Email != "" && r.HidesLink(p): // nothing else brings it to them, so it waits even for a mail server
		return wire.EmailQueued
	case !site.CanDeliver() || !sendEmail:
		return wire.EmailOff
	case p.Email == "":
		return wire.EmailNoAddress
	}
	return wire.EmailQueued
}

// scheduleReminders counts an approver's from when they were asked, and a form's from its creation.
func (r *Request) scheduleReminders(channels []string, content store.Content, p *store.Recipient) error {
	from := r.CreatedAt
	if r.Approval != nil {
		from = r.Approval.seatOf(p.Seq).AskedAt
	}
	for _, after := range wire.StoredList[wire.Duration](content.Reminders) {
		due := from.Add(time.Duration(after))
		if !due.After(r.Now) {
			continue
		}
		for _, channel := range channels {
			job := outbox.Notice(&r.Request, channel, outbox.ScheduledReminder, p.Seq, r.Now)
			job.DueAt = due
			if err := r.tx.InsertJob(job); err != nil {
				return err
			}
		}
	}
	return nil
}
