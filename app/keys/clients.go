package keys

import (
	"context"
	"slices"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/store"
)

// Clients returns each sign-in by OAuth that acts as a key, the newest first.
func (s *Service) Clients(ctx context.Context, p identity.Principal, nameOrID string) (out []wire.KeyClient, err error) {
	err = identity.Do(ctx, s.core, p, identity.KeysInspect, func(act *identity.Act) error {
		_, grants, err := grantsOf(act, nameOrID)
		for _, grant := range grants {
			out = append(out, describeClient(grant))
		}
		return err
	})
	return out, err
}

// RevokeClient ends one of a key's Clients at once, with its calls that are waiting. It reports whether there was such a one.
func (s *Service) RevokeClient(ctx context.Context, p identity.Principal, nameOrID, id string) (found bool, err error) {
	err = identity.Do(ctx, s.core, p, identity.KeysClientsRevoke, func(act *identity.Act) error {
		key, grants, err := grantsOf(act, nameOrID)
		i := slices.IndexFunc(grants, func(grant store.Grant) bool { return grant.ID == id })
		found = i >= 0
		if err != nil || !found {
			return err
		}
		act.Done(key.Name)
		act.Changed(wire.AuditChanges{{Setting: "client", From: id + " (" + grants[i].ClientName + ")"}})
		return act.Tx.DeleteGrant(grants[i].Seq)
	})
	return found, err
}

func grantsOf(act *identity.Act, nameOrID string) (store.Key, []store.Grant, error) {
	key, err := Find(act.Tx, nameOrID)
	if err != nil || key.Revoked() {
		return key, nil, err
	}
	grants, err := act.Tx.GrantsInForce(key, act.Now)
	return key, grants, err
}

func describeClient(g store.Grant) wire.KeyClient {
	return wire.KeyClient{
		ID: g.ID, Name: g.ClientName, ClientID: g.ClientID, VouchedBy: g.VouchedBy, RedirectURI: g.RedirectURI, Endpoint: g.Resource,
		SignedInAt: g.CreatedAt, RefreshedAt: g.RefreshedAt,
	}
}
