package ask

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sayso/app/notify"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/store"
)

const noChannel = "This server has no mail (smtp.host) or other channel set up, so "

// delivery reviews how a candidate's people and its agent are to be reached.
func (v *requestReview) delivery(c *candidate, in wire.CreateInput) {
	r := &c.request
	r.SendEmail = in.SendEmail || c.terms.Proof.HidesEveryLink()
	if v.hasLaterPeople() && v.site.CanDeliver() && !r.SendEmail {
		v.Faults.Add("/sendEmail", `With stages or stand-ins, Sayso sends each person their link when their turn comes. Add "sendEmail":true.`)
	}
	r.NotifyEmail = string(cmp.Or(v.notifyEmail(in.NotifyEmail), wire.NotifyOff))
	r.WebhookURL = v.WebhookURL("/webhookUrl", in.WebhookURL)
	v.reachable("/webhookUrl", r.WebhookURL)
	if len(in.Reminders) > 0 && slices.Max(in.Reminders) == 0 { // every one was left blank
		in.Reminders = nil
	}
	switch {
	case !r.SendEmail && len(in.Reminders) == 0:
	case !v.site.CanDeliver() && r.SendEmail:
		v.Warn("/sendEmail", noChannel+"nothing is sent. Pass the links on yourself.")
	case !v.site.CanDeliver():
		v.Warn("/reminders", noChannel+"no reminder can be sent.")
	case r.Open:
		v.Warn("/audience", "An open link has no recipients, so nothing is sent. Share the url yourself.")
	default:
		c.content.Reminders = string(wire.Encode(v.reminders(r, in.Reminders)))
		if !slices.ContainsFunc(c.recipients, func(p store.Recipient) bool { return p.Email != "" }) {
			v.Warn("/audience", "No recipient has an email address, so nothing is sent. Pass the links on yourself.")
		}
	}
}

// mailNewLinks settles which of an update's links are mailed. It leaves an approval's terms as they are,
// so mailing a link neither spares its holder a code nor shows it to a caller from whom it is kept.
func (v *requestReview) mailNewLinks(ch *change, sendEmail *bool) {
	r := ch.before.Request
	wanted := cmp.Or(sendEmail, &r.SendEmail)
	ch.sendEmail = *wanted
	for i := range ch.reissued {
		re := &ch.reissued[i]
		re.sendEmail = ch.sendEmail || sendEmail == nil && notify.SendsReplacement(&r.Request, &re.was)
	}
	linked := ch.linked()
	switch {
	case sendEmail == nil:
	case !*sendEmail:
		if slices.ContainsFunc(linked, func(p store.Recipient) bool { return r.HidesLink(&p) }) {
			v.Faults.Add("/sendEmail", "This approval's links go only to the approvers, so without sending it the person could not decide. Leave this out.")
		}
	case len(linked) == 0:
		v.Warn("/sendEmail", "This sends only the links of addRecipients and reissue, so nothing is sent. To write to those who are already asked, use remind.")
	case !v.site.CanDeliver():
		v.Warn("/sendEmail", noChannel+"nothing is sent. Pass the links on yourself.")
	}
}

// defaultReminders is one, halfway through a request's lifetime.
func defaultReminders(lifetime time.Duration) []wire.Duration {
	return []wire.Duration{wire.Duration(max(lifetime/2, time.Second))}
}

// reminders returns those that can be sent, in order, and warns of the others that were asked for.
func (v *requestReview) reminders(r *store.Request, asked []wire.Duration) []wire.Duration {
	rules, lifetime := v.core.Config.Reminders, wire.Duration(r.ExpiresAt.Sub(r.CreatedAt))
	times := slices.Sorted(slices.Values(asked))
	if asked == nil {
		times = defaultReminders(time.Duration(lifetime))
	}
	var kept []wire.Duration
	var last wire.Duration
	for _, at := range times {
		var why string
		switch {
		case at == 0: // it was left blank
		case at >= lifetime:
			why = "the request expires first (expiresIn)"
		case time.Duration(at-last) < rules.MinGap && (r.SendEmail || len(kept) > 0):
			why = fmt.Sprintf("it is within %s of the message before it (reminders.min_gap)", wire.Duration(rules.MinGap))
		case len(kept) == rules.MaxPerPerson:
			why = fmt.Sprintf("a person gets at most %d (reminders.max_per_person)", rules.MaxPerPerson)
		default:
			kept, last = append(kept, at), at
		}
		if why != "" && asked != nil {
			v.warnOfFew(fmt.Sprintf("/reminders/%d", slices.Index(asked, at)), fmt.Sprintf("The reminder at %s will never be sent: %s.", at, why))
		}
	}
	return kept
}

func (v *requestReview) notifyEmail(when wire.NotifyWhen) wire.NotifyWhen {
	switch {
	case when == "" || when == wire.NotifyOff:
	case when != wire.NotifyEach && when != wire.NotifyComplete:
		v.Faults.Add("/notifyEmail", `Use "off", "each" or "complete".`)
	case !v.site.CanDeliver():
		v.Warn("/notifyEmail", noChannel+"nobody is told.")
		return wire.NotifyOff
	case v.key.Owner == "":
		v.Warn("/notifyEmail", "This API key has no owner to tell. The operator sets one with sayso keys update --owner.")
	}
	return when
}

// reachable says early what is sure to be refused when the webhook is dialled.
func (v *requestReview) reachable(pointer, address string) {
	if private, plain := review.WebhookBarred(v.core.Config.Webhooks.AllowCIDRs, address); private {
		v.Warn(pointer, "This is not a public address, so webhooks to it are refused unless the operator allows it in webhooks.allow_cidrs. Use getStatus or /v1/events instead.")
	} else if plain {
		v.Faults.Add(pointer, "Use https. Plain http goes only to addresses that the operator allows in webhooks.allow_cidrs.")
	}
}
