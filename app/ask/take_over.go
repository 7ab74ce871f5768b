package ask

import (
	"cmp"
	"slices"

	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// withoutBlanks leaves out what clients that fill in every field send for one that they have no use for, where it can mean nothing else.
func withoutBlanks(in wire.CreateInput) wire.CreateInput {
	unlessEmpty := func(value wire.JSON) wire.JSON {
		if string(value) == "{}" {
			return nil
		}
		return value
	}
	in.Schema, in.Metadata, in.Theme = unlessEmpty(in.Schema), unlessEmpty(in.Metadata), unlessEmpty(in.Theme)
	if in.Approval != nil {
		in.Approval = new(*in.Approval)
		in.Approval.Details = unlessEmpty(in.Approval.Details)
	}
	if a := in.Audience; a != nil && a.MaxSubmissions != nil && *a.MaxSubmissions == 0 {
		in.Audience = &wire.Audience{Kind: a.Kind, Recipients: a.Recipients}
	}
	return in
}

// takeOver returns an input with all that it leaves out filled in from the request that it revises.
// The result is reviewed like any other input, so today's rules and policy hold for it.
func (v *requestReview) takeOver(in wire.CreateInput, from *predecessor) wire.CreateInput {
	was := from.content
	in.Title = cmp.Or(in.Title, was.Title)
	in.Requester = cmp.Or(in.Requester, was.Requester)
	in.Description = cmp.Or(in.Description, was.Description)
	in.Locale = cmp.Or(in.Locale, was.Locale)
	v.takeOverForm(&in, from)
	in.Metadata = orStored(in.Metadata, was.Metadata)
	in.Theme = orStored(in.Theme, string(wire.Encode(wire.Theme{Accent: was.Accent})))
	if in.Attachments == nil {
		in.Attachments = takeOverAttachments(was)
	}
	in.Audience = from.audience(in.Audience)
	v.takeOverDelivery(&in, from)
	v.takeOverMode(&in, from)
	return in
}

// takenOver returns pointers to those parts of an input that are taken over, and that today's review may refuse.
func takenOver(given wire.CreateInput) (pointers []string) {
	a := cmp.Or(given.Approval, &wire.Approval{})
	givesPolicy := a.Policy != "" || len(a.StagePolicies) > 0
	for pointer, gives := range map[string]bool{
		"/audience": namesPeople(given.Audience), "/schema": isGiven(given.Schema), "/prefill": isGiven(given.Prefill),
		"/sections": given.Sections != nil, "/editable": given.Editable != nil, "/webhookUrl": given.WebhookURL != "",
		"/approval/policy": givesPolicy, "/approval/stagePolicies": givesPolicy, "/approval/verify": a.Verify != "",
	} {
		if !gives {
			pointers = append(pointers, pointer)
		}
	}
	return pointers
}

// takeOverForm drops from a form's prefills and sections what a new schema has no place for. An approval's
// prefill is part of what is approved, so there a misfit is left for the review to refuse.
func (v *requestReview) takeOverForm(in *wire.CreateInput, from *predecessor) {
	was := from.content
	sections := wire.StoredList[wire.Section](was.Sections)
	from.fitted = func(prefill string) string { return prefill }
	if isGiven(in.Schema) && from.Approval == nil {
		if f, err := v.core.Forms.Compile(string(in.Schema)); err == nil { // the review reports the error
			sections = sectionsWithin(f, sections)
			from.fitted = func(prefill string) string {
				return string(f.Fit(lifecycle.PlainEnv(v.core), jsontree.Stored(prefill)).JSON())
			}
		}
	}
	in.Schema = orStored(in.Schema, was.Schema)
	switch {
	case isGiven(in.Prefill):
	case from.isOnePersonsForm() && (namesPeople(in.Audience) || opensToAll(in.Audience)):
		from.personalPrefill = from.fitted(was.Prefill)
	default:
		in.Prefill = wire.Stored(from.fitted(was.Prefill))
	}
	if in.Sections == nil {
		in.Sections = sections
	}
	if in.Editable == nil {
		in.Editable = wire.StoredList[string](was.Editable)
	}
}

func sectionsWithin(f *form.Form, sections []wire.Section) (kept []wire.Section) {
	for _, section := range sections {
		section.Fields = slices.DeleteFunc(section.Fields, func(key string) bool { return !f.HasField(key) })
		if len(section.Fields) > 0 {
			kept = append(kept, section)
		}
	}
	return kept
}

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
	if !from.SendEmail || !slices.Equal(reminders, defaultReminders(lifetime)) { // the default follows the new expiry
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
	switch policies := from.Approval.Policies(); {
	case a.Policy != "" || len(a.StagePolicies) > 0:
	case len(slices.Compact(slices.Clone(policies))) == 1: // it then fits any number of stages
		a.Policy = policies[0]
	default:
		a.StagePolicies = policies
	}
	switch {
	case a.Verify != "":
	case from.Approval.Proof.NeedsSSO():
		a.Verify = wire.VerifySSO
	case v.key.RequireSSO: // which holds where nothing is said
	case from.Approval.Proof.NeedsAddress():
		a.Verify = wire.VerifyEmail
	case !v.key.RequireVerify:
		a.Verify = wire.Verification(from.content.Verify)
	}
	return &a
}

func namesPeople(a *wire.Audience) bool { return a != nil && len(a.Recipients) > 0 }

func opensToAll(a *wire.Audience) bool { return a != nil && a.Kind == wire.AudienceOpen }

// isOnePersonsForm reports whether even the request's own prefill is about someone, as their erasure takes it to be.
func (from *predecessor) isOnePersonsForm() bool {
	return from.Approval == nil && from.Asked == 1 && len(from.people) == 1 && knownOf(from.people[0]) != known{}
}

// audience completes the one that an input gives, which may be nil. Unless that names its people, they are those who have the links now.
func (from *predecessor) audience(given *wire.Audience) *wire.Audience {
	a := *cmp.Or(given, &wire.Audience{})
	switch {
	case namesPeople(given):
		a.Recipients = from.completed(a.Recipients)
	case from.Open && cmp.Or(a.Kind, wire.AudienceOpen) == wire.AudienceOpen:
		a.Kind, a.MaxSubmissions = wire.AudienceOpen, cmp.Or(a.MaxSubmissions, new(from.Asked))
	case !from.Open && a.Kind != wire.AudienceOpen:
		a.Recipients = []wire.Recipient{} // nil would be one link for anybody
		for _, p := range from.people {
			a.Recipients = append(a.Recipients, from.entryOf(from.asMeant(p)))
		}
		a.Recipients = append(a.Recipients, from.promotedStandIns()...)
		if len(from.people) == 1 {
			a.Kind = cmp.Or(a.Kind, wire.AudienceKind(from.content.AudienceKind))
		}
	}
	return &a
}

func (from *predecessor) entryOf(p store.Recipient) wire.Recipient {
	entry := wire.Recipient{Name: p.Name, Email: p.Email, Locale: p.Locale, TimeZone: p.TimeZone, Prefill: wire.Stored(from.fitted(p.Prefill))}
	if from.Approval != nil {
		turn := from.Approval.TurnOf(&p)
		entry.Stage, entry.After = &turn.Stage, wire.Duration(turn.StandInAfter)
	}
	return entry
}
