package ask

import (
	"cmp"
	"slices"
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// takeOver returns an input with all that it leaves out filled in from the request that it revises.
// The result is reviewed like any other input, so today's rules and policy hold for it.
func (v *requestReview) takeOver(in wire.CreateInput, from *predecessor) wire.CreateInput {
	was := from.content
	in.Title = cmp.Or(in.Title, was.Title)
	in.Requester = cmp.Or(in.Requester, was.Requester)
	in.Description = cmp.Or(in.Description, was.Description)
	in.Locale = cmp.Or(in.Locale, was.Locale)
	in.Schema = orStored(in.Schema, was.Schema)
	in.Prefill = orStored(in.Prefill, was.Prefill)
	in.Metadata = orStored(in.Metadata, was.Metadata)
	in.Theme = orStored(in.Theme, string(wire.Encode(wire.Theme{Accent: was.Accent})))
	if in.Sections == nil {
		in.Sections = wire.StoredList[wire.Section](was.Sections)
	}
	if in.Audience == nil {
		in.Audience = from.audience()
	}
	v.takeOverDelivery(&in, from)
	v.takeOverMode(&in, from)
	return in
}

func isGiven(value wire.JSON) bool { return len(value) > 0 && value.Kind() != 'n' }

func orStored(given wire.JSON, stored string) wire.JSON {
	if isGiven(given) {
		return given
	}
	return wire.Stored(stored)
}

// takeOverDelivery brings durations within today's limits, where one that was given would be refused.
func (v *requestReview) takeOverDelivery(in *wire.CreateInput, from *predecessor) {
	limits, lifetime := v.core.Config, from.ExpiresAt.Sub(from.CreatedAt)
	in.ExpiresIn = cmp.Or(in.ExpiresIn, wire.Expiry{After: wire.Duration(min(lifetime, limits.Requests.MaxExpiry))})
	in.Retention = cmp.Or(in.Retention, wire.Duration(min(max(from.Retention, v.key.MinRetention), limits.Retention.Max)))
	in.WebhookURL = cmp.Or(in.WebhookURL, from.WebhookURL)
	in.NotifyEmail = cmp.Or(in.NotifyEmail, wire.NotifyWhen(from.NotifyEmail))
	if !in.SendEmail && !in.Gives("sendEmail") {
		in.SendEmail = from.SendEmail
	}
	if in.Reminders != nil || in.SendEmail != from.SendEmail {
		return
	}
	reminders := wire.StoredList[wire.Duration](from.content.Reminders)
	halfway := []wire.Duration{wire.Duration(max(lifetime/2, time.Second))}
	if !from.SendEmail || !slices.Equal(reminders, halfway) { // the default follows the new expiry
		in.Reminders = reminders
	}
}

func (v *requestReview) takeOverMode(in *wire.CreateInput, from *predecessor) {
	switch {
	case from.Approval != nil && in.Mode == wire.ModeForm:
		v.Faults.Add("/mode", "The earlier request is an approval, and its revision is one too. Leave this out, or create a form without revises.")
	case from.Approval == nil && in.Approval != nil:
		v.Faults.Add("/approval", "The earlier request is a form, and its revision is one too. Leave this out, or create an approval without revises.")
	case from.Approval == nil && in.Mode == wire.ModeApproval:
		v.Faults.Add("/mode", "The earlier request is a form, and its revision is one too. Leave this out, or create an approval without revises.")
	}
	if in.Mode == wire.ModeForm || in.Mode == wire.ModeApproval {
		in.Mode = ""
	}
	given := cmp.Or(in.Approval, &wire.Approval{})
	in.Approval = nil
	if from.Approval != nil {
		in.Approval = v.takeOverApproval(*given, from)
	}
}

func (v *requestReview) takeOverApproval(a wire.Approval, from *predecessor) *wire.Approval {
	a.Reason = cmp.Or(a.Reason, from.content.Reason)
	a.Details = orStored(a.Details, from.content.Details)
	a.Policy = cmp.Or(a.Policy, from.Approval.Policies()[0])
	switch {
	case a.Verify != "":
	case from.Approval.Proof.NeedsAddress():
		a.Verify = wire.VerifyEmail
	case !v.key.RequireVerify:
		a.Verify = wire.Verification(from.content.Verify)
	}
	return &a
}

// audience returns those whom the request asks now, in their order.
func (from *predecessor) audience() *wire.Audience {
	if from.Open {
		return &wire.Audience{Kind: wire.AudienceOpen, MaxSubmissions: new(from.Asked)}
	}
	a := &wire.Audience{Kind: wire.AudienceNamed, Recipients: []wire.Recipient{}}
	if len(from.people) == 1 {
		a.Kind = cmp.Or(wire.AudienceKind(from.content.AudienceKind), a.Kind)
	}
	for _, p := range from.people {
		a.Recipients = append(a.Recipients, asGiven(p))
	}
	return a
}

func asGiven(p store.Recipient) wire.Recipient {
	return wire.Recipient{Name: p.Name, Email: p.Email, Locale: p.Locale, TimeZone: p.TimeZone, Prefill: wire.Stored(p.Prefill)}
}
