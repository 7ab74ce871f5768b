package ask

import (
	"cmp"
	"context"
	"time"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// change is an update that has passed review.
type change struct {
	before *snapshot

	content     store.Content
	expiresAt   time.Time // zero leaves it as it is
	notifyEmail wire.NotifyWhen
	// staying are those who are neither added nor removed, as they are to be.
	staying, added, removed []store.Recipient
	reissued                []reissue
	sendEmail               bool              // to those who are added
	actions                 lifecycle.Actions // of an approval
	turns                   lifecycle.Turns   // of those who are added
	warnings                []string
	// deputies were asked, as it was applied, in the place of people who are away.
	deputies []store.Recipient
}

func (s *Service) reviewChange(ctx context.Context, p identity.Principal, in wire.UpdateInput) (*change, error) {
	var before *snapshot
	var groups wire.Groups
	var actor string
	err := identity.Do(ctx, s.core, p, identity.RequestsRead, func(act *identity.Act) (err error) {
		actor = act.Actor()
		before, err = s.snapshot(act, in.RequestID)
		if err != nil {
			return err
		}
		needsPeople := isGiven(in.Schema) || len(in.AddRecipients)+len(in.RemoveRecipientIDs)+len(in.Reissue) > 0
		if needsPeople && before.Approval == nil {
			before.recipients, err = act.Tx.Recipients(before.Seq)
		}
		if err != nil {
			return err
		}
		groups, err = groupsFor(act.Tx, in.AddRecipients)
		return err
	})
	if err != nil {
		return nil, err
	}
	v := s.newReview(in.Faults(), before.Key, before.site)
	v.isApproval, v.updated, v.groups = before.Approval != nil, before.Approval, groups
	ch := &change{before: before, turns: v.turns, content: before.content, notifyEmail: v.notifyEmail(in.NotifyEmail)}
	v.reword(ch, in)
	v.changePeople(ch, in, v.reshape(ch, in))
	v.mailNewLinks(ch, in.SendEmail)
	if !in.ExpiresIn.IsZero() {
		ch.expiresAt = v.expiry(in.ExpiresIn, before.CreatedAt, s.core.Now())
	}
	v.changeTurns(ch)
	if err := v.err(before.ID); err != nil {
		return nil, identity.LogRefusal(ctx, s.core, actor, err)
	}
	if ch.content != before.content && before.Fixed() {
		return nil, errFixed(before)
	}
	ch.warnings = v.Warnings
	return ch, nil
}

// changeTurns checks that those whose turn is still to come can be asked, once the change is made.
func (v *requestReview) changeTurns(ch *change) {
	a := ch.before.Approval
	if a == nil {
		return
	}
	after := ch.before.Request.Request
	after.ExpiresAt = cmp.Or(ch.expiresAt, after.ExpiresAt)
	v.laterPeople(ch.added, &after)
	for _, call := range ch.before.Outcome().Calls {
		if !call.At.Before(after.ExpiresAt) {
			v.Warn("/expiresIn", "The request now expires before a stand-in is due, so they will not be asked.")
		}
	}
}

func errFixed(r *snapshot) error {
	if r.Approval != nil {
		return fault.New(fault.Conflict, "Someone has already sent a decision, confirmed or not, or a seat has been passed on, so what this approval says is fixed. Use createRequest with revises.")
	}
	return fault.New(fault.Conflict, "Someone has already responded, so what the request says is fixed. You can still change its expiry and its people, or create a new request with revises.")
}

func (v *requestReview) reword(ch *change, in wire.UpdateInput) {
	if in.Title != nil {
		ch.content.Title = v.title(*in.Title)
	}
	if in.Description != nil {
		ch.content.Description = v.prose("/description", *in.Description)
	}
	if isGiven(in.Theme) {
		ch.content.Accent = v.accent(in.Theme)
	}
	switch {
	case in.Reason == nil:
	case ch.before.Approval == nil:
		v.Faults.Add("/reason", "Only an approval has a reason. Change the description instead.")
	default:
		ch.content.Reason = v.prose("/reason", *in.Reason)
	}
}

// reshape takes a new schema and sections, which must go with each other and with the prefills.
func (v *requestReview) reshape(ch *change, in wire.UpdateInput) *form.Form {
	schema := schemaText(in.Schema)
	compile := v.storedForm
	if schema != "" {
		ch.content.Schema = schema
		compile = v.form
	}
	f := compile(lifecycle.Schema(ch.content, ch.before.Approval != nil))
	v.checkSchema(schema, f)
	sections := in.Sections
	if sections == nil {
		sections = wire.StoredList[wire.Section](ch.content.Sections)
	}
	ch.content.Sections = v.sections(f, sections)
	if schema != "" && f != nil {
		v.refit(f, ch.before)
	}
	return f
}

// refit holds the prefills, which cannot be updated, to a new schema. A form only leaves out a misfit.
// On an approval that would count as the approver's edit.
func (v *requestReview) refit(f *form.Form, before *snapshot) {
	isApproval := before.Approval != nil
	pointer, found := lifecycle.Misfit(v.core, f, before.content, before.recipients, isApproval && before.Outcome().LocksValues)
	switch {
	case found && isApproval:
		v.Faults.Add("/schema", "The prefilled value at %s is part of what is approved, and does not fit this schema. Create a new request instead.", pointer)
	case found:
		v.Warn("/schema", "Some prefilled values do not fit the new schema, and are not shown.")
	}
}
