package ask

import (
	"cmp"
	"context"
	"errors"
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// candidate is a request that has passed review and is not stored yet.
type candidate struct {
	// What it was reviewed against:
	key    store.Key
	site   store.Site
	groups wire.Groups // nil unless the input names one
	// firstCall is when the same call made its request, if it repeats one.
	firstCall time.Time
	// predecessor is nil unless it revises a request.
	predecessor *predecessor
	inheritance

	request     store.Request
	content     store.Content
	recipients  []store.Recipient
	attachments []newAttachment
	form        *form.Form
	warnings    []string

	// stagedSeq is that of its row, if that is stored ahead of the write that makes the request.
	stagedSeq int64
	// storedBefore says that that write found its people stored already: they were staged, or it is a repeat.
	storedBefore bool
	// otherLists are read once it is stored, to say how long its invitations take.
	otherLists notify.OtherLists

	// Of an approval:
	policies []wire.Policy
	stages   []stageCount
	turns    lifecycle.Turns
	// needed is how many must approve, in all stages together.
	needed  int
	terms   approval.Terms
	actions lifecycle.Actions
}

func (c *candidate) isApproval() bool { return lifecycle.IsApproval(&c.request) }

func (c *candidate) isRepeat() bool { return !c.firstCall.IsZero() }

// newCandidate reviews an input for the principal's key. hashes are empty unless it may repeat an earlier call.
func (s *Service) newCandidate(ctx context.Context, p identity.Principal, in wire.CreateInput, hashes store.RequestHashes) (*candidate, error) {
	c := &candidate{}
	err := identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) error { return s.readGrounds(act, c, in, hashes) })
	if err != nil {
		return nil, err
	}
	if in.Revises != "" && c.isRepeat() { // what it revised has given way since, and may be gone
		return c, nil
	}
	v := s.newReview(in.Faults(), c.key, c.site)
	var given wire.CreateInput
	if c.predecessor != nil {
		given = withoutBlanks(in)
		in = v.takeOver(given, c.predecessor)
	}
	v.isApproval, v.groups = in.IsApproval(), c.groups
	if err := s.reviewAttachments(ctx, p, v, c, in); err != nil {
		return nil, err
	}
	v.fill(c, in)
	if err := s.reviewRevision(ctx, p, v, c, given, in); err != nil {
		return nil, err
	}
	if err := v.err(""); err != nil && !c.isRepeat() { // a group or a setting that has changed since must not hide what the first call made
		return nil, identity.LogRefusal(ctx, s.core, identity.KeyActor(c.key), err)
	}
	c.turns, c.warnings = v.turns, v.Warnings
	return c, nil
}

// readGrounds gives a candidate all that it is to be reviewed against.
func (s *Service) readGrounds(act *identity.Act, c *candidate, in wire.CreateInput, hashes store.RequestHashes) error {
	site, siteErr := act.Tx.Site()
	groups, groupsErr := groupsFor(act.Tx, cmp.Or(in.Audience, &wire.Audience{}).Recipients)
	if err := errors.Join(siteErr, groupsErr); err != nil {
		return err
	}
	c.key, c.site, c.groups, c.firstCall = act.Key, site, groups, firstCall(act, hashes)
	if c.isRepeat() { // it makes nothing, so a policy that came since is nothing to it
		c.key.Policy = store.Policy{}
		return nil
	}
	if in.Revises == "" {
		return nil
	}
	predecessor, err := s.predecessorOf(act, in)
	c.predecessor = predecessor
	return err
}

func (v *requestReview) fill(c *candidate, in wire.CreateInput) {
	c.content = store.Content{
		Title:       v.title(in.Title),
		Requester:   cmp.Or(v.harmless("/requester", v.Line("/requester", in.Requester, review.MaxName)), v.key.Name),
		Description: v.prose("/description", in.Description),
		Locale:      v.locale("/locale", in.Locale),
		Accent:      v.accent(in.Theme),
		Metadata:    string(v.object("/metadata", in.Metadata).JSON()),
		Schema:      schemaText(in.Schema),
		Attachments: storedAttachments(c.attachments),
	}
	if in.InChat() {
		c.content.AudienceKind = string(wire.AudienceChat)
	}
	v.checkMode(in)
	c.form = v.form(lifecycle.Schema(c.content, in.IsApproval()))
	v.checkSchema(c.content.Schema, c.form)
	prefill := v.json("/prefill", in.Prefill)
	v.prefill("/prefill", c.form, nil, prefill)
	c.content.Prefill, c.content.Sections = string(prefill.JSON()), v.sections(c.form, in.Sections)

	var places int
	c.recipients, places = v.audience(in.Audience, c.form, prefill)
	now := cmp.Or(c.firstCall, v.core.Now()) // a repeat is not refused for a deadline that has passed since
	c.request = store.Request{
		ID: keyring.NewOrderedID("req", now), KeySeq: v.key.Seq, Mode: string(wire.ModeForm), Revision: 1,
		Open: places > 0, Asked: places + len(c.recipients), CreatedAt: now, Retention: v.retention(in.Retention),
	}
	if c.predecessor != nil {
		c.request.Revises = c.predecessor.ID
	}
	expiry := cmp.Or(in.ExpiresIn, wire.Expiry{After: wire.Duration(v.core.Config.Requests.DefaultExpiry)})
	lifecycle.ExpireAt(&c.request, v.expiry(expiry, now, now))
	if in.IsApproval() {
		v.approval(c, in)
	}
	v.locksPrefill = c.needed > 1
	if v.locksPrefill { // it is known only now, and has rules of its own
		v.prefill("/prefill", c.form, nil, prefill)
	}
	if c.request.Open && v.key.NoOpenLinks {
		v.breach(identity.Breach{Rule: identity.NoOpenLinks}, "/audience/kind", `This key may not make open links. Use "named", with recipients.`)
	}
	v.admit(roster{people: c.recipients, proof: c.terms.Proof, actions: c.actions, pointer: func(i int) string { return v.pointers[c.recipients[i].ID] }})
	v.delivery(c, in)
}
