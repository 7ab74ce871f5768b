package ask

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/review"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// draft is a request that has passed review and is not stored yet.
type draft struct {
	// What it was reviewed against:
	key  store.Key
	site store.Site
	// firstCall is when the same call made its request, if it repeats one.
	firstCall time.Time

	request    store.Request
	content    store.Content
	recipients []store.Recipient
	form       *form.Form
	warnings   []string

	// Of an approval:
	policy  wire.Policy
	terms   approval.Terms
	actions lifecycle.Actions
}

func (d *draft) isApproval() bool { return lifecycle.IsApproval(&d.request) }

func (d *draft) isRepeat() bool { return !d.firstCall.IsZero() }

// needed returns how many must approve, which for a form is none.
func (d *draft) needed() int {
	if !d.isApproval() {
		return 0
	}
	return d.policy.Needs(d.request.Asked)
}

// draft reviews an input for the principal's key. hashes are empty unless it may repeat an earlier call.
func (s *Service) draft(ctx context.Context, p identity.Principal, in wire.CreateInput, hashes store.RequestHashes) (*draft, error) {
	d := &draft{}
	err := identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) (err error) {
		d.key = act.Key
		d.firstCall = firstCall(act, hashes)
		if d.isRepeat() { // it makes nothing, and a policy that came since must not hide what the first call made
			d.key.Policy = store.Policy{}
		}
		d.site, err = act.Tx.Site()
		return err
	})
	if err != nil {
		return nil, err
	}
	v := s.newReview(in.Faults(), d.key, d.site)
	v.fill(d, in)
	if err := v.err(""); err != nil {
		return nil, identity.LogRefusal(ctx, s.core, identity.KeyActor(d.key), err)
	}
	d.warnings = v.Warnings
	return d, nil
}

func (v *requestReview) fill(d *draft, in wire.CreateInput) {
	d.content = store.Content{
		Title:       v.title(in.Title),
		Requester:   cmp.Or(v.harmless("/requester", v.Line("/requester", in.Requester, review.MaxName)), v.key.Name),
		Description: v.prose("/description", in.Description),
		Locale:      v.locale("/locale", in.Locale),
		Accent:      v.accent(in.Theme),
		Metadata:    string(v.object("/metadata", in.Metadata).JSON()),
		Schema:      schemaText(in.Schema),
	}
	v.checkMode(in)
	d.form = v.form(lifecycle.Schema(d.content, in.IsApproval()))
	v.checkSchema(d.content.Schema)
	prefill := v.json("/prefill", in.Prefill)
	v.prefill("/prefill", d.form, nil, prefill)
	d.content.Prefill, d.content.Sections = string(prefill.JSON()), v.sections(d.form, in.Sections)

	var places int
	d.recipients, places = v.audience(in.Audience, d.form, prefill)
	now := cmp.Or(d.firstCall, v.core.Now()) // a repeat is not refused for a deadline that has passed since
	d.request = store.Request{
		ID: keyring.NewOrderedID("req", now), KeySeq: v.key.Seq, Mode: string(wire.ModeForm), Revision: 1,
		Open: places > 0, Asked: places + len(d.recipients), CreatedAt: now, Retention: v.retention(in.Retention),
	}
	expiry := cmp.Or(in.ExpiresIn, wire.Expiry{After: wire.Duration(v.core.Config.Requests.DefaultExpiry)})
	lifecycle.ExpireAt(&d.request, v.expiry(expiry, now, now))
	if in.IsApproval() {
		v.approval(d, in)
	}
	v.locksPrefill = d.needed() > 1
	if v.locksPrefill { // it is known only now, and has rules of its own
		v.prefill("/prefill", d.form, nil, prefill)
	}
	if d.request.Open && v.key.NoOpenLinks {
		v.breach(identity.Breach{Rule: identity.NoOpenLinks}, "/audience/kind", `This key may not make open links. Use "named", with recipients.`)
	}
	v.admit(roster{people: d.recipients, proof: d.terms.Proof, actions: d.actions, pointer: func(i int) string { return "/audience/recipients/" + strconv.Itoa(i) }})
	v.delivery(d, in)
}
