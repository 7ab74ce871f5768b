package wire

import (
	"cmp"
	"slices"
	"strings"
)

// GroupPrefix marks a group's name in a list of addresses.
const GroupPrefix = "group:"

// Group is a list of people that the operator has named.
type Group struct {
	Name    string
	Members []Member
}

// Member is one of a group's people.
type Member struct {
	Name  string `json:"name,omitzero"`
	Email string `json:"email"`
}

// Groups are in the order of their names.
type Groups []Group

// Find returns the group that has a name.
func (groups Groups) Find(name string) (Group, bool) {
	i := slices.IndexFunc(groups, func(g Group) bool { return g.Name == GroupName(name) })
	if i < 0 {
		return Group{}, false
	}
	return groups[i], true
}

// Names returns the groups' names.
func (groups Groups) Names() (names []string) {
	for _, g := range groups {
		names = append(names, g.Name)
	}
	return names
}

// GroupName returns a name as it is compared. An environment variable has neither small letters nor hyphens, so neither counts.
func GroupName(text string) string {
	text = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), GroupPrefix)
	return strings.ReplaceAll(strings.TrimSpace(text), "_", "-")
}

// NamedGroup returns the group that an entry in a list of addresses stands for, if it does.
func NamedGroup(entry string) (name string, ok bool) {
	if !strings.HasPrefix(strings.ToLower(strings.TrimSpace(entry)), GroupPrefix) {
		return "", false
	}
	return GroupName(entry), true
}

// Listing says, in a sentence, which groups there are.
func (groups Groups) Listing() string {
	if len(groups) == 0 {
		return "There are none."
	}
	return "There are: " + strings.Join(groups.Names(), ", ") + "."
}

// AddressesOf returns the members' addresses.
func AddressesOf(members []Member) (addresses []string) {
	for _, m := range members {
		addresses = append(addresses, m.Email)
	}
	return addresses
}

// GroupName returns the name of the group that an entry stands for, or "".
func (r Recipient) GroupName() string {
	inEmail, _ := NamedGroup(r.Email)
	return cmp.Or(GroupName(r.Group), inEmail)
}
