package lifecycle

import (
	"time"

	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Invite queues the mail for a link that is new: its invitation, if sendEmail or the approval's terms call for one, and
// the reminders still to come. An approver must have their seat, and gets nothing before their turn.
func (r *Request) Invite(site store.Site, content store.Content, p *store.Recipient, sendEmail bool) error {
	status := r.invitationStatus(site, p, sendEmail)
	p.MailedAt, p.EmailStatus = time.Time{}, string(status)
	if status == wire.EmailQueued {
		if err := r.tx.InsertJob(outbox.Mail(r.Seq, outbox.Invitation, p.Seq, r.Now)); err != nil {
			return err
		}
	}
	exempt := r.SendEmail && status == wire.EmailOff // a reminder would be the very mail that the caller turned down
	if p.Email != "" && site.CanMail && !r.Preview && !exempt && status != wire.EmailLater {
		if err := r.scheduleReminders(content, p); err != nil {
			return err
		}
	}
	return r.tx.UpdateMailing(p)
}

func (r *Request) invitationStatus(site store.Site, p *store.Recipient, sendEmail bool) wire.EmailStatus {
	switch {
	case r.Preview:
		return wire.EmailOff
	case r.IsUpcoming(p):
		return wire.EmailLater
	case p.Email != "" && r.HidesLink(p): // nothing else brings it to them, so it waits even for a mail server
		return wire.EmailQueued
	case !site.CanMail || !sendEmail:
		return wire.EmailOff
	case p.Email == "":
		return wire.EmailNoAddress
	}
	return wire.EmailQueued
}

// scheduleReminders counts an approver's from when they were asked, and a form's from its creation.
func (r *Request) scheduleReminders(content store.Content, p *store.Recipient) error {
	from := r.CreatedAt
	if r.Approval != nil {
		from = r.Approval.seatOf(p.Seq).AskedAt
	}
	for _, after := range wire.StoredList[wire.Duration](content.Reminders) {
		job := outbox.Mail(r.Seq, outbox.ScheduledReminder, p.Seq, r.Now)
		job.DueAt = from.Add(time.Duration(after))
		if !job.DueAt.After(r.Now) {
			continue
		}
		if err := r.tx.InsertJob(job); err != nil {
			return err
		}
	}
	return nil
}
