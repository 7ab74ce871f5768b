package ask

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// listed is one person of an input's list, where a group has given way to its members.
type listed struct {
	wire.Recipient
	// pointer leads to their entry, which a group's members share.
	pointer string
}

// groupsFor reads the groups, if a list names any.
func groupsFor(tx *store.Tx, entries []wire.Recipient) (wire.Groups, error) {
	if !slices.ContainsFunc(entries, func(entry wire.Recipient) bool { return entry.GroupName() != "" }) {
		return nil, nil
	}
	return lifecycle.Groups(tx)
}

// expandGroups returns everyone whom a list stands for. A member who has another seat is left out of their group, since the caller
// cannot know who is in it. Of two groups, the one that is asked first has them, and stand-ins come last.
func (v *requestReview) expandGroups(pointer string, entries []wire.Recipient, others []store.Recipient) (people []listed) {
	seats := map[string]seating{}
	for _, p := range others {
		seats[v.person(p.Email)] = v.seatingOf(&p)
	}
	var groups []int
	for i, entry := range entries {
		_, address, isAddress := wire.ParseAddress(entry.Email)
		if entry.GroupName() != "" {
			groups = append(groups, i)
		} else if isAddress {
			seats[v.person(address)] = seatingIn(entry)
		}
	}
	slices.SortStableFunc(groups, func(a, b int) int {
		return cmp.Or(cmp.Compare(seatingIn(entries[a]), seatingIn(entries[b])), cmp.Compare(entries[a].StageNumber(), entries[b].StageNumber()))
	})
	at := func(i int) string { return fmt.Sprintf("%s/%d", pointer, i) }
	members := map[int][]wire.Member{}
	for _, i := range groups {
		members[i] = v.newMembers(at(i), entries[i], seats)
	}
	for i, entry := range entries {
		if entry.GroupName() == "" {
			people = append(people, listed{Recipient: entry, pointer: at(i)})
		}
		for _, member := range members[i] {
			entry.Name, entry.Email = member.Name, member.Email
			people = append(people, listed{Recipient: entry, pointer: at(i)})
		}
	}
	return people
}

// seating is the kind of seat that a person has.
type seating int

const (
	unseated seating = iota
	ownSeat
	standInSeat
)

func seatingIn(entry wire.Recipient) seating {
	if entry.After > 0 {
		return standInSeat
	}
	return ownSeat
}

// seatingOf is for someone whom the request already has.
func (v *requestReview) seatingOf(p *store.Recipient) seating {
	if v.updated != nil && v.updated.TurnOf(p).IsStandIn() {
		return standInSeat
	}
	return ownSeat
}

// person returns what tells one person's address from another's.
func (v *requestReview) person(address string) string {
	if v.isApproval {
		return wire.Mailbox(address)
	}
	return address
}

// newMembers returns those of an entry's group who have no seat, and gives them one.
func (v *requestReview) newMembers(at string, entry wire.Recipient, seats map[string]seating) (members []wire.Member) {
	name, pointer := entry.GroupName(), at+"/group"
	if wire.GroupName(entry.Group) == "" {
		pointer = at + "/email"
	}
	if inEmail, _ := wire.NamedGroup(entry.Email); strings.TrimSpace(entry.Email) != "" && inEmail != name {
		v.Faults.Add(at+"/email", "A group stands in place of an address. Give this person an entry of their own.")
	}
	group, known := v.groups.Find(name)
	switch {
	case !known:
		v.Faults.Add(pointer, "There is no group %q. %s", name, v.usableGroups())
	case len(group.Members) == 0:
		v.Faults.Add(pointer, "The group %q has no members. %s", name, v.usableGroups())
	case !v.mayAskGroup(group):
		v.breachGroup(pointer, name)
	default:
		for _, member := range group.Members {
			switch person := v.person(member.Email); {
			case seats[person] == unseated:
				members, seats[person] = append(members, member), seatingIn(entry)
			case seats[person] == standInSeat && seatingIn(entry) == ownSeat: // left out here, they might never be asked
				v.Faults.Add(pointer, "%s is in %q and also a stand-in, and a person has one seat. Name another stand-in.", member.Email, name)
			}
		}
		v.noteOverlap(pointer, group, len(members))
		return members
	}
	v.incomplete = true
	return nil
}

func (v *requestReview) noteOverlap(pointer string, group wire.Group, left int) {
	switch all := len(group.Members); left {
	case all:
	case 0:
		v.Faults.Add(pointer, "Everyone in %q has another seat in this request, and a person has one. Leave the group out, or ask others before it.", group.Name)
		v.incomplete = true
	default:
		v.Warn(pointer, fmt.Sprintf("A person has one seat, so this entry stands for %d of the %d in %q. The others have theirs elsewhere in the request.", left, all, group.Name))
	}
}

func (v *requestReview) mayAskGroup(group wire.Group) bool {
	allowed := lifecycle.AllowList(v.key)
	return !slices.ContainsFunc(group.Members, func(m wire.Member) bool { return !allowed.Allows(m.Email) })
}

// usableGroups tells the caller which groups it may name.
func (v *requestReview) usableGroups() string {
	usable := slices.DeleteFunc(slices.Clone(v.groups), func(g wire.Group) bool { return len(g.Members) == 0 || !v.mayAskGroup(g) })
	if len(usable) == 0 {
		return "This key may use none: list people by email, or ask the operator for one in the setting groups."
	}
	return "This key may use: " + strings.Join(usable.Names(), ", ") + "."
}
