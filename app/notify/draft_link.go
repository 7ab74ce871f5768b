package notify

import (
	"bytes"
	"context"
	"errors"

	"sayso/app/core"
	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/render"
	"sayso/store"
)

// SendDraftLink queues the notice with the link of a new draft, if its recipient can be written to. p is nil on an open link.
func SendDraftLink(tx *store.Tx, r *lifecycle.Request, p *store.Recipient, d *store.Draft) error {
	site, err := tx.Site()
	if err != nil || p == nil || p.Email == "" || !site.CanDeliver() || optedOutOf(r, p) {
		return err
	}
	d.EmailStatus = string(wire.EmailQueued)
	return errors.Join(tx.SetDraftEmailStatus(d.Seq, d.EmailStatus), outbox.Queue(tx, &r.Request, outbox.MailOrElse(site), outbox.DraftLink, d.Seq, r.Now))
}

// optedOutOf holds for a draft's link too, since an agent that has the request's link can save one.
func optedOutOf(r *lifecycle.Request, p *store.Recipient) bool {
	return p.OptedOut && r.Approval == nil
}

// AwaitDraftLink waits briefly until a draft's link, if that is queued, has gone on one channel or has been tried on each.
func AwaitDraftLink(ctx context.Context, c *core.Core, d *store.Draft) {
	if wire.EmailStatus(d.EmailStatus) != wire.EmailQueued {
		return
	}
	awaitAttempts(ctx, c, d.RequestSeq, func(tx *store.Tx) (bool, error) {
		draft, err := tx.Draft(d.Seq)
		if err != nil || wire.EmailStatus(draft.EmailStatus) == wire.EmailSent {
			return false, err
		}
		return hasUntried(tx, d.Seq, outbox.DraftLink)
	})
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

// draftLink has nothing of what was entered, which the channel's provider has no business with.
func (s *Sender) draftLink(l *letter) delivery.Notice {
	words := s.wordsFor(l)
	n := withLink(l, words, words.T("mail.saved.open"))
	n.Type, n.Subject = delivery.NoticeDraft, words.T("mail.saved.subject", "Title", l.content.Title)
	n.Lead, n.Fine = words.T("mail.saved", "Requester", render.Isolate(l.content.Requester)), words.T("mail.saved.fine")
	return n
}
