package ask

import (
	"fmt"
	"slices"

	"sayso/app/approval"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// warnOfLeftOut tells of those whose links the revision ends, without asking them again.
func (v *requestReview) warnOfLeftOut(from *predecessor, selves []*store.Recipient) {
	if from.Status().Final() {
		return
	}
	askedAgain := map[int64]bool{}
	for _, self := range selves {
		if self != nil {
			askedAgain[self.Seq] = true
		}
	}
	silent := 0
	for _, p := range from.people {
		if !p.Responded && !askedAgain[p.Seq] {
			silent++
		}
	}
	if silent > 0 {
		v.Warn("/audience", fmt.Sprintf("This closes %s, and leaves out %d of its people who had not responded. They can no longer answer, unless a revision of this one asks them.",
			from.ID, silent))
	}
}

func (v *requestReview) warnOfDroppedAttachments(c *candidate) {
	if from := c.predecessor; len(c.attachments) == 0 && len(lifecycle.AttachmentsOnRecord(from.content)) > 0 {
		v.Warn("/attachments", fmt.Sprintf("%s had attachments, and this has none. Leaving attachments out keeps them.", from.ID))
	}
}

// warnOfStandingApproval is for a caller who revises while the last approval comes in, and would have the action done twice.
func (v *requestReview) warnOfStandingApproval(from *predecessor) {
	if verdictOf(from.Request) == wire.VerdictApproved {
		v.Warn("/revises", fmt.Sprintf("%s is already approved. That verdict and its receipt stand, so check that nothing has acted on them.", from.ID))
	}
}

// warnOfWeakerTerms tells where an approval is easier to pass than the one that it revises. Only the key's policy forbids that.
func (v *requestReview) warnOfWeakerTerms(c *candidate) {
	from := c.predecessor
	stages, needed := from.Outcome().Stages, 0
	for _, stage := range stages {
		needed += stage.Needed
	}
	if c.needed < needed {
		v.Warn("/approval/policy", fmt.Sprintf("%s needed %d approvals, and this needs only %d.", from.ID, needed, c.needed))
	}
	if len(c.stages) < len(stages) {
		v.Warn("/audience", fmt.Sprintf("%s had %d stages, and this has only %d.", from.ID, len(stages), len(c.stages)))
	}
	if from.NeedsSSO() && !c.terms.Proof.NeedsSSO() {
		v.Warn("/approval/verify", fmt.Sprintf("%s needed single sign-on, and this does not.", from.ID))
	}
	if callerCanDecide(c.terms.Proof, c.recipients) && !callerCanDecide(from.Approval.Proof, from.people) {
		v.Warn("/approval/verify", fmt.Sprintf("Only its approvers could decide %s. Here a link that you hold too is enough, so the verdict may be unverified.", from.ID))
	}
}

func callerCanDecide(proof approval.Proof, people []store.Recipient) bool {
	return slices.ContainsFunc(people, func(p store.Recipient) bool { return proof.EvidenceOfLink(p.Email) == approval.BySharedLink })
}
