package ask

import (
	"cmp"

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
	switch {
	case given.Verify == wire.VerifyNone && v.key.RequireVerify:
		v.breach(identity.Breach{Rule: identity.RequireVerify}, "/approval/verify", `This key's approvals must be confirmed by email code. Use "email", or leave this out.`)
	case given.Verify != "" && given.Verify != wire.VerifyNone && given.Verify != wire.VerifyEmail:
		v.Faults.Add("/approval/verify", `Use "none" or "email".`)
	case c.terms.Proof.NeedsAddress() && !v.site.CanDeliver():
		v.Faults.Add("/approval/verify", noChannel+"no code can be sent. Ask the operator to set it up.")
	}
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
