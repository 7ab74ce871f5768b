package identity

import (
	"strings"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/store"
)

// role is what kind of caller a principal is. A set of them is their sum.
type role uint8

const (
	roleKey role = 1 << iota
	roleAdmin
	roleMember
	// roleGateMember comes with roleMember, where one of the keys is a gate's own.
	roleGateMember
	roleAuditor
)

// May reports whether the principal's roles allow an action. A door asks so as not to offer what Do would refuse.
func (p Principal) May(action Action) bool { return p.role&permissions[action].roles != 0 }

// Permit returns the error with which Do would refuse an action, or nil. It is for a page that only prepares one, such as a form.
func (p Principal) Permit(action Action) error {
	needed := permissions[action]
	switch {
	case p.role == 0:
		return fault.New(fault.Unauthorized, "This call has no API key.")
	case p.May(action):
		return nil
	case p.role == roleKey || needed.words == "":
		return fault.New(fault.Forbidden, "This caller may not do that (%s).", action)
	}
	return fault.New(fault.Forbidden, "You are %s. Only %s may %s.", p.Roles(), strings.Join(needed.roles.names("a member"), " or "), needed.words)
}

// IsAdmin reports whether the principal has every role that a person can have.
func (p Principal) IsAdmin() bool { return p.role&roleAdmin != 0 }

// Roles words what someone is in the dashboard, such as "an auditor and a member for hr-bot".
func (p Principal) Roles() string {
	if p.IsAdmin() {
		return "an admin"
	}
	return strings.Join(p.role.names("a member for "+strings.Join(p.keys, ", ")), " and ")
}

func (r role) names(member string) (names []string) {
	if r&roleAdmin != 0 {
		names = append(names, "an admin")
	}
	if r&roleAuditor != 0 {
		names = append(names, "an auditor")
	}
	if r&roleMember != 0 {
		names = append(names, member)
	} else if r&roleGateMember != 0 {
		names = append(names, "a member for a gate's own key")
	}
	return names
}

func (p Principal) isMemberFor(keyName string) bool {
	return config.Access{Keys: p.keys}.HasKey(keyName)
}

// scope finds a member's keys by name each time, so that it includes a key that was made after they signed in.
func (p Principal) scope(tx *store.Tx, own store.Key) (scope store.KeyScope, err error) {
	switch {
	case p.role == roleKey:
		return store.OneKey(own.Seq), nil
	case p.IsAdmin():
		return store.AllKeys(), nil
	}
	keys, err := tx.KeyNames()
	for _, key := range keys {
		if p.isMemberFor(key.Name) {
			scope.Seqs = append(scope.Seqs, key.Seq)
		}
	}
	return scope, err
}
