package notify

import (
	"cmp"
	"context"
	"fmt"
	netmail "net/mail"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/delivery/mail"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

func (n *Notifier) compose(ctx context.Context, l *ask.Letter, job store.Job) (mail.Message, error) {
	message := mail.Message{ID: job.ID, Date: n.Clock.Now()}
	var view render.Mail
	if job.Purpose == ask.PurposeNotice {
		view = n.notice(l)
		message.To = netmail.Address{Address: l.Key.Owner}
	} else {
		view = n.invitation(l, job.Purpose != ask.PurposeInvitation && !l.Recipient.MailedAt.IsZero())
		message.To, message.OptOutURL = netmail.Address{Name: l.Recipient.Name, Address: l.Recipient.Email}, l.OptOutURL
		// The first mail of a link starts the thread, whatever its purpose.
		if thread := fmt.Sprintf("%s.%d", l.Recipient.ID, l.Recipient.LinkCounter); l.Recipient.MailedAt.IsZero() {
			message.ID = thread
		} else {
			message.InReplyTo = thread
		}
	}
	view.Organization, view.Contact, view.Accent = n.Organization, n.Contact, l.Content.Accent
	var html strings.Builder
	err := render.MailHTML(view).Render(ctx, &html)
	message.Subject, message.Text, message.HTML = view.Subject, view.Text(), html.String()
	return message, err
}

// invitation leaves out the agent's description: the link is the only one that the operator's mail vouches for.
func (n *Notifier) invitation(l *ask.Letter, again bool) render.Mail {
	p := &l.Recipient
	words := n.Locales.Pick(p.Locale, l.Content.Locale)
	zone, _ := locale.Zone(p.TimeZone)
	lead := "mail.invitation"
	if again {
		lead = "mail.reminder"
	}
	view := render.Mail{
		Locale: words, Subject: l.Content.Title, Title: l.Content.Title,
		Lead:   words.T(lead, "Requester", render.Isolate(l.Content.Requester)),
		Facts:  []render.Fact{{Label: words.T("page.until"), Value: words.Moment(l.Request.ExpiresAt.In(cmp.Or(zone, time.UTC)))}},
		Action: words.T("mail.open"), URL: l.URL, Fine: words.T("mail.personal"), OptOutURL: l.OptOutURL,
	}
	if p.Name != "" {
		view.Greeting = words.T("mail.greeting", "Name", render.Isolate(p.Name))
	}
	return view
}

// notice tells a key's owner how a request stands, and nothing of what was answered.
func (n *Notifier) notice(l *ask.Letter) render.Mail {
	words, e := n.Locales.Pick(l.Content.Locale), l.Event
	lead := words.T("mail.notice." + e.Status)
	return render.Mail{
		Locale: words, Subject: lead + words.T("page.colon") + " " + l.Content.Title, Lead: lead, Title: l.Content.Title,
		Facts: []render.Fact{
			{Label: words.T("mail.answered"), Value: words.T("mail.share", "Number", e.Answered, "Total", e.Asked)},
			{Label: words.T("mail.declined"), Value: fmt.Sprint(e.Declined)},
			{Label: words.T("mail.request"), Value: l.Request.ID},
		},
		Fine: words.T("mail.owner", "Key", render.Isolate(l.Key.Name)),
	}
}
