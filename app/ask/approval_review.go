package ask

import (
	"cmp"
	"slices"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
)

func (v *requestReview) checkMode(in wire.CreateInput) {
	switch {
	case in.Mode == wire.ModeForm && in.Approval != nil:
		v.Faults.Add("/approval", `A form has no approval. Leave this out, or use "mode":"approval".`)
	case in.Mode != "" && in.Mode != wire.ModeForm && in.Mode != wire.ModeApproval:
		v.Faults.Add("/mode", `Use "form" or "approval".`)
	}
}

// approval makes a candidate one.
func (v *requestReview) approval(c *candidate, in wire.CreateInput) {
	given := cmp.Or(in.Approval, &wire.Approval{})
	c.request.Mode = string(wire.ModeApproval)
	c.content.Verify = string(given.Verify)
	c.content.Reason = v.prose("/approval/reason", given.Reason)
	c.content.Details = string(v.json("/approval/details", given.Details).JSON())
	c.actions = lifecycle.ActionsOf(c.content, c.recipients)

	asking := approval.Asking{Verify: given.Verify, SendEmail: in.SendEmail, CanDeliver: v.site.CanDeliver(), InChat: in.InChat()}
	c.terms = approval.Terms{Proof: asking.Proof()}.Under(lifecycle.KeyPolicy(v.key))
	v.checkProof(given.Verify, c.terms.Proof)
	if c.request.Open {
		v.Faults.Add("/audience/kind", `An approval needs named people. Use "named", with recipients.`)
	}
	if len(c.recipients) == 0 {
		return
	}
	c.stages = v.stages(c.recipients)
	policies, pointer := v.stagePolicies(given, len(c.stages))
	c.policies, c.needed = policies, v.quorum(policies, c.stages, pointer)
	v.laterPeople(c.recipients, &c.request)
}

const noProvider = "This server has no sign-in provider (oidc.issuer) set up, so "

// checkProof holds what was asked for to the key's policy, and what follows from both to what the server can do.
func (v *requestReview) checkProof(asked wire.Verification, proof approval.Proof) {
	const pointer = "/approval/verify"
	switch {
	case !slices.Contains([]wire.Verification{"", wire.VerifyNone, wire.VerifyEmail, wire.VerifySSO}, asked):
		v.Faults.Add(pointer, `Use "none", "email" or "sso".`)
	case asked != "" && asked != wire.VerifySSO && v.key.RequireSSO:
		v.breach(identity.Breach{Rule: identity.RequireSSO}, pointer, `This key's approvals must be confirmed by single sign-on. Use "sso", or leave this out.`)
	case asked == wire.VerifyNone && v.key.RequireVerify:
		v.breach(identity.Breach{Rule: identity.RequireVerify}, pointer, `This key's approvals must be confirmed by email code. Use "email", or leave this out.`)
	case proof.NeedsSSO() && !v.site.HasProvider:
		v.Faults.Add(pointer, noProvider+"nobody could confirm by single sign-on. Ask the operator to set it up.")
	case proof == approval.SSOAndLinkByMail && !v.site.CanDeliver():
		v.Faults.Add(pointer, noChannel+"no link can be sent. Ask the operator to set it up.")
	case proof.NeedsAddress() && !proof.NeedsSSO() && !v.site.CanDeliver():
		v.Faults.Add(pointer, noChannel+"no code can be sent. Ask the operator to set it up.")
	}
}
