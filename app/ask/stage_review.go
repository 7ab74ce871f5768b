package ask

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"sayso/app/approval"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

const maxStages = 10

// countsFromOne refuses stages 0 and 1 side by side, which would be asked at once.
func (v *requestReview) countsFromOne(people []listed) {
	in := func(stage int) func(listed) bool {
		return func(p listed) bool { return p.Stage != nil && *p.Stage == stage }
	}
	if zero := slices.IndexFunc(people, in(0)); zero >= 0 && slices.ContainsFunc(people, in(1)) {
		v.Faults.Add(people[zero].pointer+"/stage", "Stages count from 1. Give 1 to those who are asked first, and 2 to the next.")
		v.incomplete = true
	}
}

// turnOf returns when someone is to be asked.
func (v *requestReview) turnOf(p listed) approval.Turn {
	turn := approval.Turn{Stage: p.StageNumber(), StandInAfter: time.Duration(p.After)}
	switch {
	case turn.Stage != 1 && !v.isApproval:
		v.Faults.Add(p.pointer+"/stage", "Only an approval has stages. Add approval, or leave this out.")
	case turn.IsStandIn() && !v.isApproval:
		v.Faults.Add(p.pointer+"/after", "Only an approval has stand-ins. Add approval, or leave this out.")
	case turn.Stage < 1 || turn.Stage > maxStages:
		v.Faults.Add(p.pointer+"/stage", "Use a number from 1 to %d.", maxStages)
	default:
		return turn
	}
	v.incomplete = true
	return approval.Turn{Stage: 1}
}

// stageCount is how many people a stage has.
type stageCount struct {
	// counted are those whom its policy counts, and present those of them who can still approve.
	counted, present int
	standIns         int
}

func (count *stageCount) add(turn approval.Turn) {
	if turn.IsStandIn() {
		count.standIns++
		return
	}
	count.counted++
	count.present++
}

// stages checks the order of a new approval's people, and counts them by stage.
func (v *requestReview) stages(people []store.Recipient) (counts []stageCount) {
	for _, p := range people {
		turn := v.turns[p.ID]
		for len(counts) < turn.Stage {
			counts = append(counts, stageCount{})
		}
		counts[turn.Stage-1].add(turn)
	}
	gap := slices.Index(counts, stageCount{}) + 1
	for _, p := range people {
		switch turn, at := v.turns[p.ID], v.pointers[p.ID]; {
		case v.incomplete:
			return counts
		case gap > 0 && turn.Stage > gap:
			v.Faults.Add(at+"/stage", "Nobody is in stage %d. Number the stages from 1, without gaps.", gap)
			v.incomplete = true
		case counts[turn.Stage-1].counted == 0:
			v.Faults.Add(at+"/after", "A stand-in takes the place of someone who stays silent, and stage %d has only stand-ins. "+
				"Give them the stage of the person whom they stand in for, or leave this out.", turn.Stage)
			v.incomplete = true
		}
	}
	return counts
}

// stagePolicies returns a policy for each stage, and where in the input each comes from.
func (v *requestReview) stagePolicies(given *wire.Approval, stages int) (policies []wire.Policy, pointer func(stage int) string) {
	pointer = func(int) string { return "/approval/policy" }
	policies = slices.Repeat([]wire.Policy{cmp.Or(given.Policy, wire.PolicyAll)}, stages)
	if len(given.StagePolicies) == 0 || v.incomplete {
		return policies, pointer
	}
	if len(given.StagePolicies) != stages {
		v.Faults.Add("/approval/stagePolicies", "This has %d policies, and the recipients are in %d stages. Give one policy for each stage, and each recipient their stage.",
			len(given.StagePolicies), stages)
		v.incomplete = true
		return policies, pointer
	}
	for i, own := range given.StagePolicies {
		policies[i] = cmp.Or(own, policies[i])
	}
	return policies, func(stage int) string { return fmt.Sprint("/approval/stagePolicies/", stage-1) }
}

// quorum checks that each stage's people can give the approvals that it needs, and that all together meet the key's minimum. It returns that total.
func (v *requestReview) quorum(policies []wire.Policy, counts []stageCount, pointer func(stage int) string) (total int) {
	for i, count := range counts {
		needed := max(1, policies[i].Needs(count.counted))
		total += needed
		if needed <= count.present || v.incomplete {
			continue
		}
		subject, standIns := "The policy", ""
		if len(counts) > 1 {
			subject = fmt.Sprint("The policy of stage ", i+1)
		}
		if count.standIns > 0 {
			standIns = " Stand-ins do not count, as they only take a silent person's place."
		}
		v.Faults.Add(pointer(i+1), "%s needs %d approvals, and the people asked can give only %d.%s Ask more people, or need fewer.", subject, needed, count.present, standIns)
	}
	if least := v.key.MinApprovals; total < least && !v.incomplete {
		v.breach(identity.Breach{Rule: identity.MinApprovals}, pointer(len(counts)),
			`This key's approvals must need at least %d people, and this one would pass with %d. Ask more, with "all" or {"n":%d}.`, least, total, least)
	}
	return total
}

// laterPeople checks that Sayso can reach those of an input whose turn is not the first, before the request runs out.
func (v *requestReview) laterPeople(people []store.Recipient, r *store.Request) {
	lifetime := r.ExpiresAt.Sub(r.CreatedAt)
	for _, p := range people {
		turn, at := v.turns[p.ID], v.pointers[p.ID]
		if turn.IsFirst() {
			continue
		}
		field := at + "/stage"
		if turn.IsStandIn() {
			field = at + "/after"
		}
		switch {
		case !v.site.CanDeliver():
			v.Faults.Add(field, noChannel+"nobody can be asked later. Ask everyone at once, or make one request after another.")
		case p.Email == "":
			v.Faults.Add(at+"/email", "Give an address, or group:NAME: Sayso sends this person their link when their turn comes.")
		case turn.StandInAfter >= lifetime && lifetime > 0:
			v.Faults.Add(field, "The request expires after %s, so this stand-in would never be asked. Use a shorter time, or a later expiresIn.",
				wire.Duration(lifetime.Round(time.Second)))
		}
	}
}

// hasLaterPeople reports whether the input has someone whose turn is not the first.
func (v *requestReview) hasLaterPeople() bool {
	for _, turn := range v.turns {
		if !turn.IsFirst() {
			return true
		}
	}
	return false
}
