package config

import (
	"slices"
	"strings"

	"sayso/app/wire"
	"sayso/store"
)

const (
	rolesPath = "admin.roles"
	// providerGroupPrefix marks a group that the sign-in provider names, as against one of the setting groups.
	providerGroupPrefix = "oidc:"
)

// Admin is who may use the dashboard. Emails are full admins.
type Admin struct {
	Emails []string
	Roles  []RoleGrant
}

// Role says how much of the dashboard someone has.
type Role string

// The roles.
const (
	RoleAdmin   Role = "admin"
	RoleMember  Role = "member"
	RoleAuditor Role = "auditor"
)

// RoleGrant gives a role to some addresses, and to the members of some of the provider's groups.
type RoleGrant struct {
	Role                   Role
	Emails, ProviderGroups []string
	// Keys are the names of a member's API keys.
	Keys []string

	source string
}

// Access is what all of one person's roles come to. The zero Access opens nothing.
type Access struct {
	Admin, Auditor bool
	// Keys are the names of the API keys that they are a member for.
	Keys []string
}

// Any reports whether it opens the dashboard at all.
func (a Access) Any() bool { return a.Admin || a.Auditor || len(a.Keys) > 0 }

// HasKey reports whether it is a member's for a key.
func (a Access) HasKey(name string) bool {
	return slices.ContainsFunc(a.Keys, func(own string) bool { return store.SameKeyName(own, name) })
}

// AccessOf returns what someone may do who has an address, and is in some of the provider's groups.
func (a Admin) AccessOf(address string, providerGroups []string) Access {
	access := Access{Admin: slices.Contains(a.Emails, address)}
	for _, grant := range a.Roles {
		inGroup := slices.ContainsFunc(grant.ProviderGroups, func(group string) bool { return slices.Contains(providerGroups, group) })
		if !inGroup && !slices.Contains(grant.Emails, address) {
			continue
		}
		access.Admin = access.Admin || grant.Role == RoleAdmin
		access.Auditor = access.Auditor || grant.Role == RoleAuditor
		for _, key := range grant.Keys {
			if !access.HasKey(key) {
				access.Keys = append(access.Keys, key)
			}
		}
	}
	return access
}

// Addresses returns every address that the settings give a role.
func (a Admin) Addresses() []string {
	addresses := slices.Clone(a.Emails)
	for _, grant := range a.Roles {
		addresses = append(addresses, grant.Emails...)
	}
	return addresses
}

// readRoles reads the list of grants. It is only in the file.
func (l *loader) readRoles(list node) {
	for _, item := range list.items() {
		l.roles = append(l.roles, l.readRoleGrant(item))
	}
}

func (l *loader) readRoleGrant(n node) RoleGrant {
	grant := RoleGrant{source: n.source()}
	faults := len(l.errs)
	n.read(map[string]func(node){
		"role": func(n node) {
			grant.Role = Role(parsed(n, oneOf(string(RoleAdmin), string(RoleMember), string(RoleAuditor))))
		},
		"who":  grant.readWho,
		"keys": func(n node) { grant.Keys = n.texts() },
	})
	switch {
	case len(l.errs) > faults:
	case grant.Role == "":
		n.fail("say which role this is: role: admin, member or auditor")
	case len(grant.Emails)+len(grant.ProviderGroups) == 0:
		n.fail("list who has the role, such as who: [kim@example.org, group:hr, oidc:platform]")
	case grant.Role == RoleMember && len(grant.Keys) == 0:
		n.fail("list the API keys whose requests a member sees, such as keys: [hr-bot]")
	case grant.Role != RoleMember && len(grant.Keys) > 0:
		n.fail("keys go with role: member alone, and would not limit an %s", grant.Role)
	}
	return grant
}

// readWho keeps the name of a provider's group whole, since one from a directory has commas.
func (g *RoleGrant) readWho(list node) {
	for _, item := range list.filledList() {
		entry := item.text()
		group, isProviders := strings.CutPrefix(entry, providerGroupPrefix)
		group = strings.TrimSpace(group)
		switch {
		case isProviders && group == "":
			item.fail("name the provider's group after %s", providerGroupPrefix)
		case isProviders:
			g.ProviderGroups = append(g.ProviderGroups, group)
		case list.Kind == item.Kind: // one text that stands for the list
			g.Emails = append(g.Emails, wire.SplitAddresses(entry)...)
		default:
			g.Emails = append(g.Emails, entry)
		}
	}
}

// finishAdmin puts the members of groups in place of their names.
func (l *loader) finishAdmin(c *Config) {
	admins, err := l.members(c.Admin.Emails, nil)
	if err != nil {
		l.fail("%s: %w", l.named("admin.emails"), err)
	}
	c.Admin.Emails = wire.AddressesOf(admins)
	for _, grant := range l.roles {
		members, err := l.members(grant.Emails, nil)
		if err != nil {
			l.fail("%s: %s: %w", grant.source, rolesPath, err)
		}
		if len(grant.ProviderGroups) > 0 && !c.OIDC.Enabled() {
			l.fail("%s: %s: %s%s is a group of the sign-in provider, so set oidc.issuer", grant.source, rolesPath, providerGroupPrefix, grant.ProviderGroups[0])
		}
		grant.Emails = wire.AddressesOf(members)
		c.Admin.Roles = append(c.Admin.Roles, grant)
		for _, address := range grant.Emails {
			if grant.Role == RoleAdmin && !slices.Contains(c.Admin.Emails, address) { // so that they too are told of abuse
				c.Admin.Emails = append(c.Admin.Emails, address)
			}
		}
	}
}

// SeesRequestsOf reports whether an address can open a key's requests in the dashboard, so that a notice may link there.
func (a Admin) SeesRequestsOf(address, keyName string) bool {
	access := a.AccessOf(address, nil)
	return access.Admin || access.HasKey(keyName)
}
