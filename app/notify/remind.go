package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/store"
)

// Remind mails a reminder to those who are silent and may get one.
func (s *Service) Remind(ctx context.Context, p identity.Principal, in wire.RemindInput) (wire.Reminded, error) {
	out := wire.Reminded{RequestID: in.RequestID}
	var queued []*store.Job
	err := identity.Do(ctx, s.core, p, identity.RequestsRemind, func(act *identity.Act) error {
		r, err := lifecycle.FindOpen(s.core, act, in.RequestID)
		if err != nil {
			return err
		}
		chosen, err := chooseRecipients(act.Tx, r, in)
		if err != nil {
			return err
		}
		for _, person := range chosen {
			reason, err := s.whyNotNow(act.Tx, r, &person)
			if err != nil {
				return err
			}
			if reason != "" {
				out.Skipped = append(out.Skipped, wire.Skipped{RecipientID: person.ID, Name: person.Name, Reason: reason})
				continue
			}
			job := outbox.Mail(r.Seq, outbox.Reminder, person.Seq, r.Now)
			if err := act.Tx.InsertJob(job); err != nil {
				return err
			}
			queued = append(queued, job)
			out.Sent = append(out.Sent, wire.Mailed{RecipientID: person.ID, Name: person.Name, EmailStatus: wire.EmailQueued})
			act.Done(r.ID)
		}
		return nil
	})
	if err != nil || len(queued) == 0 {
		return out, err
	}
	awaitRequestMail(ctx, s.core, queued[0].RequestSeq)
	err = identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) error { return sortByOutcome(act.Tx, &out, queued) })
	return out, err
}

// chooseRecipients returns those whom a reminder is asked for.
func chooseRecipients(tx *store.Tx, r *lifecycle.Request, in wire.RemindInput) ([]store.Recipient, error) {
	if r.Open {
		return nil, fault.New(fault.Conflict, "This request has an open link, so there is nobody to remind. Share its url again.")
	}
	people, err := tx.Recipients(r.Seq)
	if err != nil {
		return nil, err
	}
	faults := in.Faults()
	for i, id := range in.RecipientIDs {
		if !slices.ContainsFunc(people, func(p store.Recipient) bool { return p.ID == id }) {
			faults.Add(fmt.Sprintf("/recipientIds/%d", i), "The request has no such recipient. Use a recipientId from pending in its status.")
		}
	}
	return slices.DeleteFunc(people, func(p store.Recipient) bool {
		return len(in.RecipientIDs) > 0 && !slices.Contains(in.RecipientIDs, p.ID)
	}), faults.Err()
}

// whyNotNow says why a person is not to be reminded on request, or returns "".
func (s *Service) whyNotNow(tx *store.Tx, r *lifecycle.Request, p *store.Recipient) (string, error) {
	site, siteErr := tx.Site()
	waiting, waitingErr := tx.WaitingMail(p.Seq, outbox.Reminder)
	reason, _ := newReminderRules(s.core, r).whyNot(p)
	switch {
	case !site.CanMail && !p.Responded:
		reason = "this server has no mail set up (smtp.host)"
	case reason == "" && len(waiting) > 0:
		reason = "a reminder is already on its way"
	}
	return reason, errors.Join(siteErr, waitingErr)
}

// sortByOutcome moves those whose reminder did not go from Sent to Skipped. Their jobs are in the order of Sent.
func sortByOutcome(tx *store.Tx, out *wire.Reminded, jobs []*store.Job) error {
	queued := out.Sent
	out.Sent = nil
	for i, mailed := range queued {
		job, err := tx.JobByID(jobs[i].ID)
		switch {
		case store.IgnoreMissing(err) != nil:
			return err
		case job.State == store.JobDone:
			mailed.EmailStatus = wire.EmailSent
		case job.State == store.JobWaiting && job.Attempts == 0 && job.DueAt.After(job.CreatedAt):
			mailed.EmailStatus = wire.EmailLimit
		case job.State != store.JobWaiting:
			out.Skipped = append(out.Skipped, wire.Skipped{RecipientID: mailed.RecipientID, Name: mailed.Name, Reason: cmp.Or(job.Detail, skipDeleted)})
			continue
		}
		out.Sent = append(out.Sent, mailed)
	}
	return nil
}
