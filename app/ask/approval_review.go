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

// approval makes a draft one.
func (v *requestReview) approval(d *draft, in wire.CreateInput) {
	given := cmp.Or(in.Approval, &wire.Approval{})
	d.request.Mode, d.policy = string(wire.ModeApproval), cmp.Or(given.Policy, wire.PolicyAll)
	d.content.Reason = v.prose("/approval/reason", given.Reason)
	d.content.Details = string(v.json("/approval/details", given.Details).JSON())
	d.actions = lifecycle.ActionsOf(d.content, d.recipients)

	asking := approval.Asking{Verify: given.Verify, SendEmail: in.SendEmail, CanMail: v.site.CanMail, InChat: in.InChat()}
	d.terms = approval.Terms{Proof: asking.Proof()}.Under(lifecycle.KeyPolicy(v.key))
	switch {
	case given.Verify == wire.VerifyNone && v.key.RequireVerify:
		v.breach(identity.Breach{Rule: identity.RequireVerify}, "/approval/verify", `This key's approvals must be confirmed by email code. Use "email", or leave this out.`)
	case given.Verify != "" && given.Verify != wire.VerifyNone && given.Verify != wire.VerifyEmail:
		v.Faults.Add("/approval/verify", `Use "none" or "email".`)
	case d.terms.Proof.NeedsAddress() && !v.site.CanMail:
		v.Faults.Add("/approval/verify", noMail+"no code can be sent. Ask the operator to set it up.")
	}
	if d.request.Open {
		v.Faults.Add("/audience/kind", `An approval needs named people. Use "named", with recipients.`)
	} else if d.request.Asked > 0 {
		v.quorum("/approval/policy", d.needed(), d.request.Asked)
	}
}

// quorum checks that so many people can give the approvals needed, and that those meet the key's minimum.
func (v *requestReview) quorum(pointer string, needed, people int) {
	switch least := v.key.MinApprovals; {
	case needed > people:
		v.Faults.Add(pointer, "The policy needs %d approvals, and the people asked can give only %d. Ask more people, or need fewer.", needed, people)
	case needed < least:
		v.breach(identity.Breach{Rule: identity.MinApprovals}, pointer,
			`This key's approvals must need at least %d people, and this one would pass with %d. Ask more, with "all" or {"n":%d}.`, least, needed, least)
	}
}
