package wire

import (
	"slices"
	"strings"
)

// AllowList is the addresses, @domains and groups that a key may ask, comma-separated and in lower case. An empty one allows all.
type AllowList string

// DomainOf returns the list that allows an address's whole domain.
func DomainOf(address string) AllowList {
	_, domain, _ := strings.Cut(address, "@")
	return AllowList("@" + domain)
}

// Entries returns the addresses and domains.
func (l AllowList) Entries() []string {
	return strings.FieldsFunc(string(l), func(r rune) bool { return r == ',' })
}

// Allows reports whether an address may be asked. Only an empty list allows someone without one.
func (l AllowList) Allows(address string) bool {
	if l == "" || l.has(address) {
		return true
	}
	local, domain, _ := strings.Cut(address, "@")
	routed := strings.ContainsAny(local, "%!") // some servers pass eve%evil.example@acme.com on
	return !routed && l.has("@"+domain)
}

// has does not split the list, which may hold a large group and is asked once for each seat.
func (l AllowList) has(entry string) bool { return strings.Contains(","+string(l)+",", ","+entry+",") }

// Covers reports whether the list allows everyone whom another does.
func (l AllowList) Covers(other AllowList) bool {
	if other == "" {
		return l == ""
	}
	return !slices.ContainsFunc(other.Entries(), func(entry string) bool {
		_, isGroup := NamedGroup(entry) // its members are entries of their own
		return !isGroup && !l.Allows(entry)
	})
}
