package keys

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// RecordGroups makes this process's groups those of every process on the data directory. The keys that are bound to a group follow its
// members, and so do their open requests. Only a server replaces a server's, or a command with stale settings would close approvals.
// It writes only a change, so that a full disk does not stop a start.
func (s *Service) RecordGroups(ctx context.Context, byServer bool) error {
	groups := s.core.Config.Groups
	rows := groupRows(groups, byServer)
	if !byServer && len(rows) == 0 {
		return nil
	}
	isNews := func(tx *store.Tx) (bool, error) {
		recorded, err := tx.Groups()
		overruled := !byServer && len(recorded) > 0 && recorded[0].ByServer
		return err == nil && !overruled && !slices.Equal(recorded, rows), err
	}
	var news bool
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		news, err = isNews(tx)
		return err
	})
	if !news {
		return err
	}
	var changed []store.Key
	err = s.core.Write(ctx, func(tx *store.Tx) (err error) {
		if news, err := isNews(tx); !news {
			return err
		}
		changed, err = s.rebind(tx, groups)
		if err != nil {
			return err
		}
		return tx.SetGroups(rows)
	})
	if err != nil {
		return err
	}
	for _, key := range changed {
		closed, err := s.enforce(ctx, key, identity.System)
		if err != nil {
			return err
		}
		for _, closure := range closed {
			s.core.Log.WarnContext(ctx, "a change of groups has closed a request", "request", closure.RequestID, "cause", closure.Cause)
		}
	}
	return nil
}

func groupRows(groups wire.Groups, byServer bool) (rows []store.Group) {
	for _, g := range groups {
		rows = append(rows, store.Group{Name: g.Name, Members: string(wire.Encode(g.Members)), ByServer: byServer})
	}
	return rows
}

// rebind gives the keys the members that their groups have now, and returns those for which that is a change.
func (s *Service) rebind(tx *store.Tx, groups wire.Groups) (changed []store.Key, err error) {
	keys, err := tx.Keys()
	if err != nil {
		return nil, err
	}
	for _, before := range keys {
		key := before
		members, missing := membersOf(key, groups)
		if key.Revoked() || missing == "" && members == key.GroupMembers {
			continue
		}
		if missing != "" { // going on would close the key's open approvals, for what may be a forgotten config file
			return nil, fmt.Errorf("the key %q may ask the group %s, which the setting groups does not have: add it there, or change the key with sayso keys update --allow-recipients",
				key.Name, missing)
		}
		key.GroupMembers = members
		notePolicyChange(&key, before, s.core.Now())
		entry := store.AuditEntry{At: s.core.Now(), Actor: identity.System, Action: string(identity.KeysUpdate), Target: key.Name, Cause: "its groups have other members"}
		if err := errors.Join(tx.UpdateKey(&key), tx.InsertAuditEntry(entry)); err != nil {
			return nil, err
		}
		changed = append(changed, key)
	}
	return changed, nil
}

// membersOf returns the addresses in the groups of a key's list, as they are stored, or else the name of one that is missing.
func membersOf(key store.Key, groups wire.Groups) (members, missing string) {
	var addresses []string
	for _, entry := range wire.AllowList(key.AllowRecipients).Entries() {
		name, isGroup := wire.NamedGroup(entry)
		group, known := groups.Find(name)
		if isGroup && !known {
			return "", name
		}
		addresses = append(addresses, wire.AddressesOf(group.Members)...)
	}
	return strings.Join(addresses, ","), ""
}

// bind gives a key the members of the groups that its list names.
func bind(tx *store.Tx, key *store.Key) error {
	groups, err := lifecycle.Groups(tx)
	if err != nil {
		return err
	}
	members, missing := membersOf(*key, groups)
	if missing != "" {
		return fault.At(fault.InvalidRequest, "--allow-recipients", "There is no group %q. %s Add it to the setting groups, and start the server again.", missing, groups.Listing())
	}
	key.GroupMembers = members
	return nil
}
