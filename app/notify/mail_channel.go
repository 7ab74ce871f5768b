package notify

import (
	"context"
	netmail "net/mail"
	"strings"

	"sayso/app/config"
	"sayso/delivery"
	"sayso/delivery/mail"
	"sayso/render"
	"sayso/render/locale"
)

// MailChannel draws a notice as a mail, and hands that to the operator's server.
type MailChannel struct {
	*mail.Server
	Locales      *locale.Set
	Organization config.Organization
}

// Send makes one attempt.
func (c MailChannel) Send(ctx context.Context, n delivery.Notice) delivery.Outcome {
	view := render.Mail{
		Locale: c.Locales.Pick(n.Lang), Organization: c.Organization.Name, Contact: c.Organization.Contact, Accent: n.Accent,
		Subject: n.Subject, Greeting: n.Greeting, Lead: n.Lead, Title: n.Title, Code: n.Code,
		Action: n.Link.Label, URL: n.Link.URL, Fine: n.Fine, OptOutURL: n.OptOut.URL,
	}
	for _, fact := range n.Facts {
		view.Facts = append(view.Facts, render.Fact(fact))
	}
	var html strings.Builder
	if err := render.MailHTML(view).Render(ctx, &html); err != nil {
		return delivery.Outcome{Err: err}
	}
	message := mail.Message{
		ID: n.ID, InReplyTo: n.Thread, To: netmail.Address{Name: n.Name, Address: n.Address}, Date: n.Time,
		Subject: n.Subject, Text: view.Text(), HTML: html.String(), OptOutURL: n.OptOut.URL,
	}
	if n.BeginsThread {
		message.ID, message.InReplyTo = n.Thread, ""
	}
	return c.Server.Send(ctx, message)
}
