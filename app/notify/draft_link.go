package notify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

// MailDraftLink queues the mail with the link of a new draft, if its recipient can be written to. p is nil on an open link.
func MailDraftLink(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, d *store.Draft) error {
	site, err := tx.Site()
	if err != nil || p == nil || p.Email == "" || !site.CanMail || optedOutOf(r, p) {
		return err
	}
	d.EmailStatus = string(wire.EmailQueued)
	return errors.Join(tx.SetDraftEmailStatus(d.Seq, d.EmailStatus), tx.InsertJob(outbox.Mail(r.Seq, outbox.DraftLink, d.Seq, r.Now)))
}

// optedOutOf holds for a draft's mail too, since an agent that has the request's link can save one.
func optedOutOf(r *lifecycle.Request, p *store.Recipient) bool {
	return p.OptedOut && r.Approval == nil
}

// AwaitDraftLink waits briefly for the first attempt at the mail with a draft's link, if that is queued.
func AwaitDraftLink(ctx context.Context, c *core.Core, d *store.Draft) {
	if wire.EmailStatus(d.EmailStatus) == wire.EmailQueued {
		awaitMailAbout(ctx, c, d.RequestSeq, d.Seq, outbox.DraftLink)
	}
}

func (s *Sender) toDraftHolder(tx *store.Tx, site store.Site, r *lifecycle.Request, l *letter, job store.Job) (err error) {
	l.draft, err = tx.Draft(job.SubjectSeq)
	if err != nil {
		return err
	}
	l.recipient, err = tx.Recipient(l.draft.RecipientSeq)
	if err != nil {
		return err
	}
	p := &l.recipient
	l.url, l.optOutURL = site.BaseURL+"/r/"+s.Core.Keyring.DraftToken(l.draft.ID), s.optOutURL(site, l)
	switch cannotAnswer := whyNoAnswer(r, p); {
	case !bytes.Equal(l.draft.OriginHash, s.Core.LinkHash(p.ID, p.LinkCounter)): // the address may be another person's now
		l.skip = "their link has been replaced"
	case cannotAnswer != "":
		l.skip = cannotAnswer
	case optedOutOf(r, p):
		l.skip = skipOptedOut
	}
	return nil
}

// draftLink has nothing of what was entered, which the mail provider has no business with.
func (s *Sender) draftLink(l *letter) render.Mail {
	p := &l.recipient
	words := s.wordsFor(l)
	zone, _ := locale.Zone(cmp.Or(p.TimeZone, l.draft.TimeZone))
	view := render.Mail{
		Locale: words, Subject: words.T("mail.saved.subject", "Title", l.content.Title), Title: l.content.Title,
		Lead:   words.T("mail.saved", "Requester", render.Isolate(l.content.Requester)),
		Facts:  []render.Fact{{Label: words.T("page.until"), Value: words.Moment(l.request.ExpiresAt.In(cmp.Or(zone, time.UTC)))}},
		Action: words.T("mail.saved.open"), URL: l.url, Fine: words.T("mail.saved.fine"), OptOutURL: l.optOutURL,
	}
	if p.Name != "" {
		view.Greeting = words.T("mail.greeting", "Name", render.Isolate(p.Name))
	}
	return view
}
