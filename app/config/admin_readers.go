package config

import (
	"slices"
	"strings"
)

// SeesRequestsOf reports whether an address can open a key's requests in the dashboard, so that a notice may link there.
func (a Admin) SeesRequestsOf(address, keyName string) bool {
	access := a.AccessOf(address, nil)
	return access.Admin || slices.ContainsFunc(access.Keys, func(own string) bool { return strings.EqualFold(own, keyName) })
}
