package admin

import (
	"strings"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

// clientsOf returns a key's OAuth clients to whoever may see them.
func (v *visit) clientsOf(keyID string) ([]dashboard.KeyClient, error) {
	if !v.principal.May(identity.KeysInspect) {
		return nil, nil
	}
	clients, err := v.Keys.Clients(v.ctx, v.principal, keyID)
	return each(clients, func(c wire.KeyClient) dashboard.KeyClient {
		return dashboard.KeyClient{
			ID: c.ID, Name: c.Name, VouchedBy: c.VouchedBy, Endpoint: strings.TrimPrefix(c.Endpoint, v.BaseURL.String()),
			SignedInAt: c.SignedInAt, RefreshedAt: c.RefreshedAt,
		}
	}), err
}

// cutOffClient takes a client that is not there for one that an earlier click has cut off.
func (v *visit) cutOffClient() error {
	_, err := v.Keys.RevokeClient(v.ctx, v.principal, v.id(), v.input(dashboard.InputClient))
	if err != nil {
		return err
	}
	return v.finish("/keys/"+v.id(), dashboard.DoneCutOff)
}
