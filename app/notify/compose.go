package notify

import (
	"cmp"
	"context"
	"fmt"
	netmail "net/mail"
	"slices"
	"strings"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/delivery/mail"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

func (s *Sender) compose(ctx context.Context, l *letter, job store.Job) (mail.Message, error) {
	message := mail.Message{ID: job.ID, Date: s.Core.Clock.Now()}
	if lifecycle.IsApproval(&l.request) { // the title reads as on the page
		l.content.Title = render.Revealed(l.content.Title)
	}
	var view render.Mail
	switch job.Purpose {
	case outbox.OwnerNotice:
		view, message.To = s.ownerNotice(l), netmail.Address{Address: l.key.Owner}
	case outbox.AbuseReport:
		view, message.To = s.abuseReport(l), netmail.Address{Address: l.admin}
	case outbox.Code:
		view, message.To = s.code(l), netmail.Address{Name: l.recipient.Name, Address: l.recipient.Email}
	case outbox.DraftLink:
		view = s.draftLink(l)
		message.To, message.OptOutURL = netmail.Address{Name: l.recipient.Name, Address: l.recipient.Email}, l.optOutURL
	default:
		view = s.invitation(l, job.Purpose != outbox.Invitation && !l.recipient.MailedAt.IsZero())
		message.To, message.OptOutURL = netmail.Address{Name: l.recipient.Name, Address: l.recipient.Email}, l.optOutURL
		// The first mail of a link starts the thread, whatever its purpose.
		if thread := fmt.Sprintf("%s.%d", l.recipient.ID, l.recipient.LinkCounter); l.recipient.MailedAt.IsZero() {
			message.ID = thread
		} else {
			message.InReplyTo = thread
		}
	}
	view.Accent = l.content.Accent
	return s.write(ctx, message, view)
}

// wordsFor returns the language of a letter to a recipient. A draft knows that of their browser.
func (s *Sender) wordsFor(l *letter) *locale.Locale {
	return s.Core.Locales.Pick(l.recipient.Locale, l.content.Locale, l.draft.Locale)
}

// write gives a message its words.
func (s *Sender) write(ctx context.Context, message mail.Message, view render.Mail) (mail.Message, error) {
	view.Organization, view.Contact = s.Core.Config.Organization.Name, s.Core.Config.Organization.Contact
	var html strings.Builder
	err := render.MailHTML(view).Render(ctx, &html)
	message.Subject, message.Text, message.HTML = view.Subject, view.Text(), html.String()
	return message, err
}

// invitation leaves out the agent's description: the link is the only one that the operator's mail vouches for.
func (s *Sender) invitation(l *letter, again bool) render.Mail {
	p := &l.recipient
	words := s.wordsFor(l)
	zone, _ := locale.Zone(p.TimeZone)
	view := render.Mail{
		Locale: words, Subject: l.content.Title, Title: l.content.Title,
		Lead:   words.T(invitationLead(l, again), "Requester", render.Isolate(l.content.Requester), "Email", render.Isolate(l.cause.address)),
		Facts:  []render.Fact{{Label: words.T("page.until"), Value: words.Moment(l.request.ExpiresAt.In(cmp.Or(zone, time.UTC)))}},
		Action: words.T("mail.open"), URL: l.url, Fine: words.T("mail.personal"), OptOutURL: l.optOutURL,
	}
	if p.ReplacesLink && !again {
		view.Fine = words.T("mail.replaces") + " " + view.Fine
	}
	if l.request.Revises != "" {
		view.Lead = words.T("mail.revised") + " " + view.Lead
	}
	if p.Name != "" {
		view.Greeting = words.T("mail.greeting", "Name", render.Isolate(p.Name))
	}
	if lifecycle.IsApproval(&l.request) { // the requester is only the agent's word
		view.Facts = append(view.Facts, render.Fact{Label: words.T("approval.key"), Value: l.key.Name})
	}
	if l.cause.stages > 1 {
		view.Facts = append(view.Facts, render.Fact{Label: words.T("mail.stage"), Value: words.T("mail.share", "Number", l.cause.stage, "Total", l.cause.stages)})
	}
	return view
}

// invitationLead returns the message that says why a person is written to.
func invitationLead(l *letter, again bool) string {
	switch isApproval := lifecycle.IsApproval(&l.request); {
	case again && isApproval:
		return "mail.reminder.approval"
	case again:
		return "mail.reminder"
	}
	return cmp.Or(l.cause.lead, "mail.invitation")
}

// code says what it confirms, since someone else who holds the link may have made that decision.
// It has no details or answers, which the mail provider has no business with.
func (s *Sender) code(l *letter) render.Mail {
	words, decision := s.wordsFor(l), render.ChoiceOf(l.held.Decision, l.held.ChangesRequested)
	view := render.Mail{
		Locale: words, Subject: words.T("mail.code.subject."+decision, "Title", l.content.Title),
		Lead: words.T("mail.code." + decision), Code: s.Core.Keyring.Code(l.held.ID), Title: l.content.Title, Fine: words.T("mail.code.fine"),
		Facts: []render.Fact{
			{Label: words.T("approval.decision"), Value: words.T("approval." + decision)},
			{Label: words.T("approval.key"), Value: l.key.Name},
		},
	}
	if l.held.DelegateEmail != "" {
		view.Facts = slices.Insert(view.Facts, 1, render.Fact{Label: words.T("delegate.to"), Value: l.held.DelegateEmail})
	}
	return view
}

// abuseReport is for the admins, whose commands are in English too.
func (s *Sender) abuseReport(l *letter) render.Mail {
	return render.Mail{
		Locale: s.Core.Locales.Pick(), Subject: "A request was reported: " + l.content.Title, Lead: "Someone reported this request as abusive:", Title: l.content.Title,
		Facts: []render.Fact{
			{Label: "Reason", Value: l.report.Reason}, {Label: "Their words", Value: cmp.Or(l.report.Comment, "none")},
			{Label: "Key", Value: l.key.Name}, {Label: "Request", Value: l.request.ID},
		},
		Action: "Open the request", URL: l.dashboardURL,
		Fine: "End it in the dashboard or with sayso requests close, or end its key with sayso keys revoke. All reports are in sayso reports.",
	}
}

// ownerNotice tells a key's owner how a request stands, and nothing of what was answered.
func (s *Sender) ownerNotice(l *letter) render.Mail {
	words, e := s.Core.Locales.Pick(l.content.Locale), l.event
	lead, agreed := words.T("mail.notice."+e.Status), "mail.answered"
	verdict := lifecycle.VerdictAt(&l.request, wire.RequestStatus(e.Status))
	if verdict != "" {
		agreed = "mail.approved"
	}
	if verdict == wire.VerdictApproved || verdict == wire.VerdictDeclined {
		lead = words.T("mail.notice." + render.ChoiceOf(string(verdict), l.changesRequested))
	}
	answered := words.T("mail.share", "Number", e.Answered, "Total", e.Asked)
	if l.request.Open { // its places would read as people who have not answered
		answered = fmt.Sprint(e.Answered)
	}
	return render.Mail{
		Locale: words, Subject: lead + words.T("page.colon") + " " + l.content.Title, Lead: lead, Title: l.content.Title,
		Facts: []render.Fact{
			{Label: words.T(agreed), Value: answered},
			{Label: words.T("mail.declined"), Value: fmt.Sprint(e.Declined)},
			{Label: words.T("mail.request"), Value: l.request.ID},
		},
		Action: words.T("mail.open"), URL: l.dashboardURL, Fine: words.T("mail.owner", "Key", render.Isolate(l.key.Name)),
	}
}
