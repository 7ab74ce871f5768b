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

// groupOf returns the name of the group that an entry stands for, or "".
func groupOf(entry wire.Recipient) string {
	inEmail, _ := wire.NamedGroup(entry.Email)
	return cmp.Or(wire.GroupName(entry.Group), inEmail)
}

// groupsFor reads the groups, if a list names any.
func groupsFor(tx *store.Tx, entries []wire.Recipient) (wire.Groups, error) {
	if !slices.ContainsFunc(entries, func(entry wire.Recipient) bool { return groupOf(entry) != "" }) {
		return nil, nil
	}
	return lifecycle.Groups(tx)
}

// expandGroups returns everyone whom a list stands for. A member who is asked anyway is left out of
// their group, since the caller cannot know who is in it.
func (v *requestReview) expandGroups(pointer string, entries []wire.Recipient, others []store.Recipient) (people []listed) {
	taken := map[string]bool{}
	for _, p := range others {
		taken[v.person(p.Email)] = true
	}
	for _, entry := range entries {
		if _, address, ok := wire.ParseAddress(entry.Email); ok {
			taken[v.person(address)] = true
		}
	}
	for i, entry := range entries {
		at := fmt.Sprintf("%s/%d", pointer, i)
		if groupOf(entry) == "" {
			people = append(people, listed{Recipient: entry, pointer: at})
			continue
		}
		for _, member := range v.newMembers(at, entry, taken) {
			entry.Name, entry.Email = member.Name, member.Email
			people = append(people, listed{Recipient: entry, pointer: at})
		}
	}
	return people
}

// person returns what tells one person's address from another's.
func (v *requestReview) person(address string) string {
	if v.isApproval {
		return wire.Mailbox(address)
	}
	return address
}

// newMembers returns those of an entry's group who are not taken, and takes them.
func (v *requestReview) newMembers(at string, entry wire.Recipient, taken map[string]bool) (members []wire.Member) {
	name, pointer := groupOf(entry), at+"/group"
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
			if !taken[v.person(member.Email)] {
				members = append(members, member)
			}
			taken[v.person(member.Email)] = true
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
		v.Faults.Add(pointer, "Everyone in %q is already asked, and a person is asked once. Leave the group out, or ask others before it.", group.Name)
		v.incomplete = true
	default:
		v.Warn(pointer, fmt.Sprintf("A person is asked once, so this entry stands for %d of the %d in %q. The others are already asked.", left, all, group.Name))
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
