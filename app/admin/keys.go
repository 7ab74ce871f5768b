package admin

import (
	"slices"

	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) keys() error {
	all, err := v.Keys.List(v.ctx, v.principal)
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b wire.Key) int { return a.RevokedAt.Compare(b.RevokedAt) }) // those in force first
	closed, err := v.closed()
	if err != nil {
		return err
	}
	return v.show(dashboard.Keys(dashboard.KeysPage{Frame: v.frame(), Keys: each(all, keyView), Closed: closed, MayChange: v.principal.May(identity.KeysUpdate)}))
}

// key returns the key that the path names.
func (v *visit) key() (wire.Key, error) {
	all, err := v.Keys.List(v.ctx, v.principal)
	if err != nil {
		return wire.Key{}, err
	}
	i := slices.IndexFunc(all, func(k wire.Key) bool { return k.ID == v.id() })
	if i < 0 {
		return wire.Key{}, errNoPage
	}
	return all[i], nil
}

// keyFor is key for a page that prepares an action.
func (v *visit) keyFor(action identity.Action) (wire.Key, error) {
	if err := v.principal.Permit(action); err != nil {
		return wire.Key{}, err
	}
	return v.key()
}

func keyView(k wire.Key) dashboard.Key {
	return dashboard.Key{
		ID: k.ID, Name: k.Name, Settings: k.Settings(), BuiltIn: k.BuiltIn, Gate: k.Gate(),
		Edits: k.Edits, Rotations: k.Rotations, CreatedAt: k.CreatedAt, RotatedAt: k.RotatedAt, RevokedAt: k.RevokedAt,
	}
}

func (v *visit) showSecrets(k wire.Key) error {
	return v.show(dashboard.Secrets(dashboard.SecretsPage{
		Frame: v.frame(), Name: k.Name, Secret: k.Key, WebhookSecret: k.WebhookSecret, MCPURL: v.BaseURL.String() + "/mcp",
		Minutes: int(keys.RepeatWindow.Minutes()), Warnings: v.Keys.Warnings(k),
	}))
}
