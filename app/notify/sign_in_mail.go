package notify

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/delivery"
	"sayso/store"
)

// mailSignIn makes one attempt at a one-time link. It goes by mail alone, since others may read a chat.
func (s *Sender) mailSignIn(ctx context.Context, job store.Job) delivery.Outcome {
	var link identity.MailedLink
	err := s.Core.Read(ctx, func(tx *store.Tx) (err error) {
		link, err = identity.NewSignIns(s.Core).LinkToMail(tx, job.SubjectSeq)
		return err
	})
	minutes := int(link.Until.Sub(s.Core.Now()).Round(time.Minute).Minutes())
	switch {
	case errors.Is(err, store.ErrNotFound), err == nil && minutes < 1:
		return delivery.Outcome{Skip: "the link is of no use to its address"}
	case err != nil:
		return delivery.Outcome{Err: fault.Explain(ctx, s.Core.Log, err)}
	case s.Channels[store.JobMail] == nil:
		return delivery.Outcome{Skip: skipChannelGone}
	}
	notice := dashboardSignIn(link, minutes)
	if link.Area == identity.Inbox {
		notice = s.inboxSignIn(link, minutes)
	}
	notice.ID, notice.Time, notice.Address, notice.Urgent = job.ID, s.Core.Clock.Now(), link.Address, true
	return s.Channels[store.JobMail].Send(ctx, notice)
}

func dashboardSignIn(link identity.MailedLink, minutes int) delivery.Notice {
	return delivery.Notice{
		Subject: "Sign in to Sayso", Link: delivery.Link{Label: "Sign in", URL: link.URL},
		Lead: fmt.Sprintf("This link signs you in to the Sayso dashboard. It works once, within %d min.", minutes),
		Fine: "Do not forward it: whoever holds it can do there all that you can. If you did not ask for it, you need do nothing.",
	}
}

func (s *Sender) inboxSignIn(link identity.MailedLink, minutes int) delivery.Notice {
	words := s.Core.Locales.Pick(link.Lang)
	return delivery.Notice{
		Lang: words.Lang, Subject: words.T("signIn.title"), Link: delivery.Link{Label: words.T("signIn.button"), URL: link.URL},
		Lead: words.T("signIn.mail.lead", "Count", minutes), Fine: words.T("signIn.mail.fine"),
	}
}
