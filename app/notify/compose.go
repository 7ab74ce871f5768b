package notify

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sayso/app/lifecycle"
	"sayso/app/outbox"
	"sayso/app/wire"
	"sayso/delivery"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

// compose gives a letter its words, which are the same on every channel.
func (s *Sender) compose(l *letter, job store.Job) (n delivery.Notice) {
	l.content.Title = shownTitle(&l.request, l.content.Title)
	switch job.Purpose {
	case outbox.OwnerNotice:
		n = s.ownerNotice(l)
	case outbox.AbuseReport:
		n = abuseReport(l, job.Kind == store.JobMail)
	case outbox.Code:
		n = s.code(l)
	case outbox.DraftLink:
		n = s.draftLink(l)
	default:
		n = s.invitation(l, job)
	}
	n.ID, n.Time, n.Urgent, n.Title, n.Accent = job.ID, s.Core.Clock.Now(), outbox.IsUrgent(job.Lane), l.content.Title, l.content.Accent
	n.About = delivery.About{
		RequestID: l.request.ID, RecipientID: l.recipient.ID, Mode: l.request.Mode, Requester: l.content.Requester, ExpiresAt: l.request.ExpiresAt,
	}
	return n
}

// wordsFor returns the language of a letter to a recipient. A draft knows that of their browser.
func (s *Sender) wordsFor(l *letter) *locale.Locale {
	return s.Core.Locales.Pick(l.recipient.Locale, l.content.Locale, l.draft.Locale)
}

// withLink begins a notice that brings a recipient a link.
func withLink(l *letter, words *locale.Locale, label string) delivery.Notice {
	p := &l.recipient
	zone, _ := locale.Zone(cmp.Or(p.TimeZone, l.draft.TimeZone))
	n := delivery.Notice{
		Name: p.Name, Address: p.Email, Lang: words.Lang,
		Facts: []delivery.Fact{{Label: words.T("page.until"), Value: words.Moment(l.request.ExpiresAt.In(cmp.Or(zone, time.UTC)))}},
		Link:  delivery.Link{Label: label, URL: l.url}, OptOut: delivery.Link{Label: words.T("mail.optOut"), URL: l.optOutURL},
	}
	if p.Name != "" {
		n.Greeting = words.T("mail.greeting", "Name", render.Isolate(p.Name))
	}
	return n
}

// invitation leaves out the agent's description: the link is the only one that the operator's channel vouches for.
// The first notice of a link on a channel reads as an invitation, whatever its purpose.
func (s *Sender) invitation(l *letter, job store.Job) delivery.Notice {
	p, words := &l.recipient, s.wordsFor(l)
	n := withLink(l, words, words.T("mail.open"))
	n.Type, n.Subject, n.Fine = delivery.NoticeInvitation, l.content.Title, words.T("mail.personal")
	n.Thread, n.BeginsThread = fmt.Sprintf("%s.%d", p.ID, p.LinkCounter), p.Reaches[job.Kind].SentAt.IsZero()
	again := job.Purpose != outbox.Invitation && !n.BeginsThread
	n.Lead = words.T(invitationLead(l, again), "Requester", render.Isolate(l.content.Requester), "Email", render.Isolate(l.cause.address))
	if again {
		n.Type = delivery.NoticeReminder
	}
	if l.needsSSO {
		n.Fine = words.T("mail.personal.sso")
	}
	if p.ReplacesLink && !again {
		n.Fine = words.T("mail.replaces") + " " + n.Fine
	}
	if l.request.Revises != "" {
		n.Lead = words.T("mail.revised") + " " + n.Lead
	}
	if lifecycle.IsApproval(&l.request) { // the requester is only the agent's word
		n.Facts = append(n.Facts, delivery.Fact{Label: words.T("approval.key"), Value: l.key.Name})
	}
	if l.cause.stages > 1 {
		n.Facts = append(n.Facts, delivery.Fact{Label: words.T("mail.stage"), Value: words.T("mail.share", "Number", l.cause.stage, "Total", l.cause.stages)})
	}
	return n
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
// It has no details or answers, which the channel's provider has no business with.
func (s *Sender) code(l *letter) delivery.Notice {
	words, decision := s.wordsFor(l), render.ChoiceOf(l.held.Decision, l.held.ChangesRequested)
	n := delivery.Notice{
		Type: delivery.NoticeCode, Name: l.recipient.Name, Address: l.recipient.Email, Lang: words.Lang,
		Subject: words.T("mail.code.subject."+decision, "Title", l.content.Title),
		Lead:    words.T("mail.code." + decision), Code: s.Core.Keyring.Code(l.held.ID), Fine: words.T("mail.code.fine"),
		Facts: []delivery.Fact{
			{Label: words.T("approval.decision"), Value: words.T("approval." + decision)},
			{Label: words.T("approval.key"), Value: l.key.Name},
		},
	}
	if l.held.DelegateEmail != "" {
		n.Facts = slices.Insert(n.Facts, 1, delivery.Fact{Label: words.T("delegate.to"), Value: l.held.DelegateEmail})
	}
	return n
}

// abuseReport is for the admins, whose commands are in English too. What the reporter wrote goes into no chat.
func abuseReport(l *letter, byMail bool) delivery.Notice {
	n := delivery.Notice{
		Type: delivery.NoticeReport, Address: l.admin, Lang: "en",
		Subject: "A request was reported: " + l.content.Title, Lead: "Someone reported this request as abusive:",
		Facts: []delivery.Fact{{Label: "Reason", Value: l.report.Reason}, {Label: "Key", Value: l.key.Name}, {Label: "Request", Value: l.request.ID}},
		Link:  delivery.Link{Label: "Open the request", URL: l.dashboardURL},
		Fine:  "End it in the dashboard or with sayso requests close, or end its key with sayso keys revoke. All reports are in sayso reports.",
	}
	if byMail {
		n.Facts = slices.Insert(n.Facts, 1, delivery.Fact{Label: "Their words", Value: cmp.Or(l.report.Comment, "none")})
	}
	return n
}

// ownerNotice tells a key's owner how a request stands, and nothing of what was answered.
func (s *Sender) ownerNotice(l *letter) delivery.Notice {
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
	n := delivery.Notice{
		Type: delivery.NoticeStatus, Address: l.key.Owner, Lang: words.Lang, Subject: lead + words.T("page.colon") + " " + l.content.Title, Lead: lead,
		Facts: []delivery.Fact{
			{Label: words.T(agreed), Value: answered},
			{Label: words.T("mail.declined"), Value: fmt.Sprint(e.Declined)},
			{Label: words.T("mail.request"), Value: l.request.ID},
		},
		Fine: words.T("mail.owner", "Key", render.Isolate(l.key.Name)),
	}
	if l.dashboardURL != "" {
		n.Link = delivery.Link{Label: words.T("mail.open"), URL: l.dashboardURL}
	}
	return n
}
