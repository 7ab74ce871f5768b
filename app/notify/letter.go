package notify

import (
	"context"
	"errors"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/store"
)

const (
	skipBarred     = "the key's policy no longer allows them"
	skipEnded      = "the request has ended"
	skipPassedOver = "their stage has been approved"
	skipOptedOut   = "they have opted out of this key's messages"
)

// letter is all that one notice is made from.
type letter struct {
	// skip says why it is not to be sent after all, and later when, if not now.
	skip  string
	later time.Time
	// limited says that a rate limit holds it back.
	limited bool

	request store.Request
	content store.Content
	key     store.Key
	// To a recipient:
	recipient      store.Recipient
	url, optOutURL string
	held           store.Held // the decision that a code confirms
	cause          cause
	needsSSO       bool
	draft          store.Draft // the one whose link is sent
	// To the key's owner:
	event            store.Event
	changesRequested bool
	// To an admin:
	admin  string
	report store.Report
	// dashboardURL is the request's page, where the notice is to an admin.
	dashboardURL string
}

// letter gathers a job's notice, and holds it to the rules as things stand now.
func (s *Sender) letter(ctx context.Context, job store.Job) (*letter, error) {
	l := &letter{}
	err := s.Core.Read(ctx, func(tx *store.Tx) error {
		r, err := lifecycle.LoadBySeq(s.Core, tx, job.RequestSeq)
		if err != nil {
			return err
		}
		if r.Gone(r.Now) {
			return store.ErrNotFound
		}
		content, contentErr := tx.Content(r.Seq)
		site, siteErr := tx.Site()
		if err := errors.Join(contentErr, siteErr); err != nil {
			return err
		}
		l.request, l.key, l.content = r.Request, r.Key, content
		switch job.Purpose {
		case outbox.AbuseReport:
			return s.toAdmin(tx, site, l, job)
		case outbox.OwnerNotice:
			l.changesRequested = r.ChangesRequested()
			return s.toOwner(tx, site, l, job)
		case outbox.DraftLink:
			return s.toDraftHolder(tx, site, r, l, job)
		}
		return s.toRecipient(tx, site, r, l, job)
	})
	if errors.Is(err, store.ErrNotFound) {
		return &letter{skip: skipDeleted}, nil
	}
	return l, err
}

func dashboardURL(site store.Site, r *store.Request) string {
	return site.BaseURL + "/admin/requests/" + r.ID
}

// toAdmin finds the admin by their place in the setting, which the job has as its Chain.
func (s *Sender) toAdmin(tx *store.Tx, site store.Site, l *letter, job store.Job) (err error) {
	admins := s.Core.Config.Admin.Emails
	if job.Chain >= int64(len(admins)) {
		return store.ErrNotFound
	}
	l.admin, l.dashboardURL = admins[job.Chain], dashboardURL(site, &l.request)
	l.report, err = tx.Report(job.SubjectSeq)
	return err
}

func (s *Sender) toOwner(tx *store.Tx, site store.Site, l *letter, job store.Job) (err error) {
	if l.key.Owner == "" {
		l.skip = "the key no longer has an owner"
	}
	if s.Core.Config.Admin.SeesRequestsOf(l.key.Owner, l.key.Name) {
		l.dashboardURL = dashboardURL(site, &l.request)
	}
	l.event, err = tx.Event(job.SubjectSeq)
	return err
}

// whyNoAnswer returns why a recipient can no longer answer, and so gets no notice, or "".
func whyNoAnswer(r *lifecycle.Request, p *store.Recipient) string {
	switch {
	case p.Responded:
		return SkipResponded
	case r.Status().Final(), r.Overdue(r.Now): // an expiry may not be recorded yet
		return skipEnded
	case r.IsPassedOver(p):
		return skipPassedOver
	case r.Bars(p) != "":
		return skipBarred
	}
	return ""
}

func (s *Sender) toRecipient(tx *store.Tx, site store.Site, r *lifecycle.Request, l *letter, job store.Job) (err error) {
	l.recipient, err = tx.Recipient(job.SubjectSeq)
	if err != nil {
		return err
	}
	p := &l.recipient
	l.url = s.Core.LinkURL(site, p.ID, p.LinkCounter)
	l.optOutURL, l.cause, l.needsSSO = s.optOutURL(site, l), causeOf(r, p), r.NeedsSSO()
	rules := newReminderRules(s.Core, r)
	switch cannotAnswer := whyNoAnswer(r, p); {
	case cannotAnswer != "":
		l.skip = cannotAnswer
	case job.Purpose == outbox.Code:
		confirmation, err := tx.Confirmation(p.Seq)
		l.held = confirmation.Held
		if !r.AwaitsCode(&confirmation) {
			l.skip = "its code has run out"
		}
		return err
	case job.Purpose == outbox.ScheduledReminder:
		l.skip, l.later = rules.schedule(p, p.Reaches[job.Kind])
	case job.Purpose == outbox.Reminder:
		l.skip, _ = rules.whyNot(p, p.Reaches[job.Kind])
	case optedOutOf(r, p):
		l.skip = skipOptedOut
	}
	return nil
}
