// Package identity says who is calling. Its function Do is the one way in which
// a caller's operation reaches the store: it authorises that, and audits it.
package identity

import (
	"errors"
	"slices"
	"strings"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/store"
)

// Principal is who an operation is done for. Only this package makes one, and the zero Principal may do nothing.
type Principal struct {
	role role
	// name is how the audit log names someone who is no key.
	name string
	// keys are the names of the API keys that they are a member for.
	keys []string
	// check returns an error once the credential has ended, and otherwise the key that it stands for, if any.
	check func(tx *store.Tx, now time.Time) (store.Key, error)
	// until is when the credential runs out by itself, or the zero time.
	until time.Time
}

// Within shortens a wait that would outlast the principal's credential.
func (p Principal) Within(wait time.Duration, now time.Time) time.Duration {
	if p.until.IsZero() {
		return wait
	}
	return min(wait, p.until.Sub(now))
}

// Local is the built-in key. Whoever can open the data directory may act as it.
func Local() Principal { return BuiltIn(store.LocalKeySeq) }

// BuiltIn is a key that has no secret, such as a gate's own. Only Sayso itself acts as it.
func BuiltIn(keySeq int64) Principal {
	return Principal{role: roleKey, check: func(tx *store.Tx, _ time.Time) (store.Key, error) {
		key, err := tx.Key(keySeq)
		if err == nil && !key.BuiltIn {
			return store.Key{}, errNoKey
		}
		return key, err
	}}
}

// SystemUser is an admin by virtue of being able to open the data directory.
func SystemUser(name string) Principal {
	return Principal{role: roleAdmin, name: name + commandSuffix, check: func(*store.Tx, time.Time) (store.Key, error) { return store.Key{}, nil }}
}

// dashboardUser is someone who has signed in to the dashboard. holds returns an error once that sign-in has ended.
func dashboardUser(name string, access config.Access, until time.Time, holds func(*store.Tx) error) Principal {
	p := Principal{name: name, keys: access.Keys, until: until, check: func(tx *store.Tx, _ time.Time) (store.Key, error) { return store.Key{}, holds(tx) }}
	if access.Admin {
		p.role |= roleAdmin
	}
	if access.Auditor {
		p.role |= roleAuditor
	}
	if len(access.Keys) > 0 {
		p.role |= roleMember
	}
	if slices.ContainsFunc(access.Keys, func(name string) bool { return strings.HasPrefix(strings.ToLower(name), wire.GateKeyPrefix) }) {
		p.role |= roleGateMember
	}
	return p
}

const commandSuffix = " (command)"

var errNoKey = fault.New(fault.Unauthorized, "This API key is unknown, or has been rotated or revoked. Ask the operator for a new one.")

// ByKey returns the principal of an API key, and that key.
func ByKey(tx *store.Tx, secret string) (Principal, store.Key, error) {
	hash := keyring.Hash(secret)
	return authenticate(tx, time.Time{}, Principal{role: roleKey, check: func(tx *store.Tx, _ time.Time) (store.Key, error) {
		key, err := tx.KeyByHash(hash)
		if errors.Is(err, store.ErrNotFound) || err == nil && key.Revoked() {
			return store.Key{}, errNoKey
		}
		return key, err
	}})
}

func authenticate(tx *store.Tx, now time.Time, p Principal) (Principal, store.Key, error) {
	key, err := p.check(tx, now)
	if err != nil {
		return Principal{}, store.Key{}, err
	}
	return p, key, nil
}
