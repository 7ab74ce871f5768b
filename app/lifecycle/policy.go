package lifecycle

import (
	"errors"
	"slices"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// KeyPolicy returns the part of a key that a verdict depends on.
func KeyPolicy(key store.Key) approval.KeyPolicy {
	return approval.KeyPolicy{
		Allow: AllowList(key), AllowEdition: key.AllowEdition,
		RequireCode: key.RequireVerify, RequireSSO: key.RequireSSO, MinApprovals: key.MinApprovals, Revoked: key.Revoked(),
	}
}

// AllowList returns whom a key may ask. Its groups stay beside their members, so that an empty one does not allow all.
func AllowList(key store.Key) wire.AllowList {
	if key.GroupMembers == "" {
		return wire.AllowList(key.AllowRecipients)
	}
	return wire.AllowList(key.AllowRecipients + "," + key.GroupMembers)
}

// MayAsk reports whether a key's list of recipients allows someone with this address, or with none.
func MayAsk(key store.Key, isApproval bool, address string) bool {
	if address == "" && !isApproval && !key.NoOpenLinks { // a link for nobody in particular is as good as an open one
		return true
	}
	return AllowList(key).Allows(address)
}

// Bars returns the rule of the key's policy that keeps a recipient from responding, or "".
func (r *Request) Bars(p *store.Recipient) identity.Rule {
	switch {
	case !MayAsk(r.Key, r.Approval != nil, p.Email):
		return identity.AllowRecipients
	case r.Approval == nil || r.Approval.AdmitsHolder(KeyPolicy(r.Key), r.Approval.Seat(r.Approval.SeatOf(p))):
		return ""
	case r.NeedsSSO():
		return identity.RequireSSO
	}
	return identity.RequireVerify
}

// HidesLink reports whether a recipient's link goes only to them, and is in no result.
func (r *Request) HidesLink(p *store.Recipient) bool {
	return r.Approval != nil && r.Approval.Proof.HidesLink(p.Email)
}

// NeedsCode reports whether a recipient's decision counts only once a code confirms it, unless they are signed in.
func (r *Request) NeedsCode(p *store.Recipient) bool {
	return r.Approval != nil && r.Approval.Proof.NeedsCode(p.Email)
}

// NeedsSSO reports whether decisions count only with a recent sign-in at the provider.
func (r *Request) NeedsSSO() bool { return r.Approval != nil && r.Approval.Proof.NeedsSSO() }

// Verification returns what a recipient's decision needs besides their link.
func (r *Request) Verification(p *store.Recipient) wire.Verification {
	if r.Approval == nil {
		return wire.VerifyNone
	}
	return r.Approval.Proof.Verification(p.Email)
}

// Awaits reports whether a recipient can respond now.
func (r *Request) Awaits(p *store.Recipient) bool {
	switch {
	case p.Responded || r.Status().Final():
		return false
	case r.Approval == nil:
		return r.Bars(p) == ""
	}
	return slices.Contains(r.Outcome().Deciders, r.Approval.SeatOf(p))
}

// tighten makes an open request as strict as its key's policy is now.
func (r *Request) tighten() error {
	if r.Retention < r.Key.MinRetention {
		r.Retention, r.tightened = r.Key.MinRetention, true
		ExpireAt(&r.Request, r.ExpiresAt)
	}
	a := r.Approval
	if a == nil || a.Under(KeyPolicy(r.Key)) == a.Terms {
		return nil
	}
	before := r.judge(approval.KeyPolicy{})
	a.Terms, r.tightened = a.Under(KeyPolicy(r.Key)), true
	if before.LocksValues || !r.Outcome().LocksValues {
		return nil
	}
	return r.lockValues(before)
}

// lockValues follows a key's minimum that has come to need several approvers where one would do before.
func (r *Request) lockValues(before approval.Outcome) error {
	content, contentErr := r.tx.Content(r.Seq)
	people, peopleErr := r.tx.Recipients(r.Seq)
	f, formErr := r.core.Forms.Stored(Schema(content, true))
	if err := errors.Join(contentErr, peopleErr, formErr); err != nil {
		return err
	}
	_, r.Approval.Misfit = Misfit(r.core, f, content, people, true)
	// A page that is open still offers to edit the values, so it is out of date.
	r.Approval.superseded = r.revision(content, before)
	return r.nextRevision()
}
