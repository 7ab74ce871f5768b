package config

import (
	"reflect"
	"slices"
	"time"

	"sayso/app/wire"
)

// Asking says who is asked about a call.
type Asking struct {
	Approvers []wire.Recipient
	// Policies has one for all stages, or one for each.
	Policies  []wire.Policy
	ExpiresIn time.Duration
}

// AsksLike reports whether both have the same people and policies.
func (a Asking) AsksLike(other Asking) bool {
	return reflect.DeepEqual(a.Approvers, other.Approvers) && slices.Equal(a.Policies, other.Policies)
}

// Covers reports whether what is approved under a would surely have been under other too.
func (a Asking) Covers(other Asking) bool {
	covers := func(own, others wire.Policy) bool {
		return own == others || own == wire.PolicyAll || others == wire.PolicyAny
	}
	return reflect.DeepEqual(a.Approvers, other.Approvers) && slices.EqualFunc(a.policyOfEachStage(), other.policyOfEachStage(), covers)
}

// Mailboxes returns those of the approvers, and of their groups' members.
func (a Asking) Mailboxes(groups wire.Groups) (mailboxes []string) {
	for _, approver := range a.Approvers {
		if _, address, isAddress := wire.ParseAddress(approver.Email); isAddress {
			mailboxes = append(mailboxes, wire.Mailbox(address))
		}
		group, _ := groups.Find(approver.GroupName())
		for _, member := range group.Members {
			mailboxes = append(mailboxes, wire.Mailbox(member.Email))
		}
	}
	return mailboxes
}

// Before returns an Asking that has the stages of next after its own.
func (a Asking) Before(next Asking) Asking {
	own := a.policyOfEachStage()
	both := Asking{Approvers: slices.Clone(a.Approvers), Policies: slices.Concat(own, next.policyOfEachStage()), ExpiresIn: min(a.ExpiresIn, next.ExpiresIn)}
	for _, person := range next.Approvers {
		person.Stage = new(len(own) + person.StageNumber())
		both.Approvers = append(both.Approvers, person)
	}
	return both
}

func (a Asking) policyOfEachStage() []wire.Policy {
	if len(a.Policies) > 1 {
		return a.Policies
	}
	stages := 1
	for _, person := range a.Approvers {
		stages = max(stages, person.StageNumber())
	}
	return slices.Repeat(a.Policies, stages)
}
