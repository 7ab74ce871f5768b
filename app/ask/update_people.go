package ask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/render/jsontree"
	"sayso/store"
)

// maxSeats bounds an approval's receipt, which lists everyone who was ever asked.
const maxSeats = 4 * wire.MaxApprovers

// maxChanged is how many people one update can add, how many it can remove, and how many it can reissue, since it is one write.
const maxChanged = 500

// reissue is a recipient who is to get a new link.
type reissue struct {
	store.Recipient
	was       store.Recipient
	sendEmail bool
}

func (re reissue) changesPerson() bool { return re.Email != re.was.Email || re.Name != re.was.Name }

// mayBeAnother reports whether the new link may go to someone else, who must not be shown an earlier answer. Without an address, the name tells.
func (re reissue) mayBeAnother() bool {
	return !lifecycle.IsSamePerson(re.was.Email, re.Email) || re.was.Email == "" && re.Name != re.was.Name
}

func (ch *change) changesPeople() bool {
	return len(ch.added)+len(ch.removed) > 0 || slices.ContainsFunc(ch.reissued, reissue.changesPerson)
}

// linked returns those who get a link from the change.
func (ch *change) linked() []store.Recipient {
	linked := slices.Clone(ch.added)
	for _, re := range ch.reissued {
		linked = append(linked, re.Recipient)
	}
	return linked
}

func (v *requestReview) changePeople(ch *change, in wire.UpdateInput, f *form.Form) {
	if ch.before.Open && len(in.AddRecipients) > 0 {
		v.Faults.Add("/addRecipients", "This request has an open link, so it has no recipients. Share its url instead.")
	}
	if !v.fewEnough("/removeRecipientIds", len(in.RemoveRecipientIDs)) || !v.fewEnough("/reissue", len(in.Reissue)) {
		return
	}
	ch.staying = slices.Clone(ch.before.recipients)
	for n, id := range in.RemoveRecipientIDs {
		if i := v.silent(fmt.Sprintf("/removeRecipientIds/%d", n), ch.staying, id); i >= 0 {
			ch.removed = append(ch.removed, ch.staying[i])
			ch.staying = slices.Delete(ch.staying, i, i+1)
		}
	}
	taken := addressesOf(ch.staying)
	for n, given := range in.Reissue {
		v.reissue(fmt.Sprintf("/reissue/%d", n), ch, given, taken)
	}
	ch.added = v.recipients("/addRecipients", in.AddRecipients, ch.staying, f, jsontree.Stored(ch.content.Prefill))
	if !v.fewEnough("/addRecipients", len(ch.added)) {
		return
	}
	if len(ch.removed) > 0 && len(ch.staying)+len(in.AddRecipients) == 0 {
		v.Faults.Add("/removeRecipientIds", "That would leave nobody to ask. Close the request instead, or add someone in the same update.")
	}

	people := roster{people: slices.Concat(ch.staying, ch.added)}
	people.pointer = func(i int) string { return v.pointers[people.people[i].ID] }
	if a := ch.before.Approval; a != nil {
		ch.actions = lifecycle.ActionsOf(ch.content, people.people)
		people.proof, people.actions = a.Proof, ch.actions
		if ch.changesPeople() && !v.mayReseat(ch, f) {
			return
		}
	}
	v.admit(people)
}

func (v *requestReview) fewEnough(pointer string, people int) bool {
	if people > maxChanged {
		v.Faults.Add(pointer, "That is %d people, and the limit for one update is %d. Split them over several updates.", people, maxChanged)
	}
	return people <= maxChanged
}

// silent returns the index of a recipient who must not have responded, or -1 if there is none with this id.
func (v *requestReview) silent(pointer string, people []store.Recipient, id string) int {
	i := slices.IndexFunc(people, func(p store.Recipient) bool { return p.ID == id })
	if i < 0 {
		v.Faults.Add(pointer, "The request has no such recipient. Use a recipientId from pending in its status, once.")
	} else if people[i].Responded {
		v.Faults.AddAs(fault.Conflict, pointer, "This person has already responded, and that stands.")
	}
	return i
}

// reissue keeps taken the addresses that those who stay are to have.
func (v *requestReview) reissue(pointer string, ch *change, given wire.Reissue, taken map[string]bool) {
	if slices.ContainsFunc(ch.reissued, func(re reissue) bool { return re.ID == given.RecipientID }) {
		v.Faults.Add(pointer+"/recipientId", "This recipient is listed twice.")
		return
	}
	i := v.silent(pointer+"/recipientId", ch.staying, given.RecipientID)
	if i < 0 {
		return
	}
	p, was := &ch.staying[i], ch.staying[i]
	delete(taken, was.Email)
	name, address := v.uniqueAddress(pointer+"/email", given.Email, taken)
	p.Email = cmp.Or(address, p.Email)
	taken[p.Email] = true
	switch name := v.name(pointer+"/name", cmp.Or(strings.TrimSpace(given.Name), name)); {
	case name != "":
		p.Name = name
	case p.Name != "" && !lifecycle.IsSamePerson(was.Email, p.Email): // or what a deputy sends would be credited to the first person
		p.Name = ""
		v.Warn(pointer+"/name", "The address is another mailbox, so the earlier name is dropped. To keep or set one, give name.")
	case p.Name != "" && was.Email == "" && p.Email != "":
		v.Warn(pointer+"/name", "The address is taken to be that of the person already named. If it is someone else's, reissue with their name.")
	}
	v.pointers[p.ID] = pointer
	ch.reissued = append(ch.reissued, reissue{Recipient: *p, was: was})
}

// mayReseat holds a change of an approval's people to the rules that creating has. It is false if they cannot change at all.
func (v *requestReview) mayReseat(ch *change, f *form.Form) bool {
	a := ch.before.Approval
	if a.Fixed() && !ch.onlyPassesOnLockedOut() {
		v.Faults.AddAs(fault.Conflict, "", "Someone has already sent a decision, confirmed or not, or a seat has been passed on, so this approval's people and addresses are fixed. Use createRequest with revises.")
		return false
	}
	if len(a.Seats)+len(ch.linked()) > maxSeats {
		v.Faults.AddAs(fault.Conflict, "", "An approval can ask %d people in all, those who were removed or replaced included. Close it and create a new one.", maxSeats)
		return false
	}
	if len(ch.added)+len(ch.removed) == 0 {
		return true
	}
	pointer := "/addRecipients"
	if len(ch.removed) > 0 {
		pointer = "/removeRecipientIds"
	}
	people := slices.Concat(ch.staying, ch.added)
	needed := v.quorum(a.Policies(), v.stagesAfter(ch), func(int) string { return pointer })
	v.locksPrefill = needed > 1
	if !v.locksPrefill || f == nil {
		return true
	}
	if at, found := lifecycle.Misfit(v.core, f, ch.content, people, true); found {
		v.Faults.Add(pointer, "Several would have to approve, which locks the prefilled value at %s, and its schema refuses that. Create a new request instead.", at)
	}
	return true
}

// stagesAfter counts the people that each stage is to have.
func (v *requestReview) stagesAfter(ch *change) []stageCount {
	a := ch.before.Approval
	counts := make([]stageCount, len(a.Stages))
	for _, seat := range a.Seats {
		if seat.Vacancy == wire.SeatErased && seat.RaisesTheBar() {
			counts[seat.Stage-1].counted++
		}
	}
	for _, p := range ch.staying {
		turn := a.TurnOf(&p)
		counts[turn.Stage-1].add(turn)
	}
	for _, p := range ch.added {
		turn := v.turns[p.ID]
		if turn.Stage > len(counts) {
			v.Faults.Add(v.pointers[p.ID]+"/stage", "This approval ends with stage %d, and an update adds none. Use createRequest with revises.", len(counts))
			continue
		}
		counts[turn.Stage-1].add(turn)
	}
	return counts
}

func (ch *change) onlyPassesOnLockedOut() bool {
	a := ch.before.Approval
	for _, re := range ch.reissued {
		mayPassOn := slices.Contains(ch.before.lockedOut, re.Seq) && a.MayPassOn(a.SeatOf(&re.was))
		if re.changesPerson() && !mayPassOn {
			return false
		}
	}
	return len(ch.added)+len(ch.removed) == 0
}
