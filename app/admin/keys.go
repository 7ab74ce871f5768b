package admin

import (
	"slices"
	"strconv"
	"strings"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) keys() error {
	keys, err := v.Keys.List(v.ctx, v.principal)
	if err != nil {
		return err
	}
	slices.SortStableFunc(keys, func(a, b wire.Key) int { return a.RevokedAt.Compare(b.RevokedAt) }) // those in force first
	closed, err := v.closed()
	if err != nil {
		return err
	}
	return v.show(dashboard.Keys(dashboard.KeysPage{Frame: v.frame(), Keys: each(keys, keyView), Closed: closed}))
}

// key returns the key that the path names.
func (v *visit) key() (dashboard.Key, error) {
	keys, err := v.Keys.List(v.ctx, v.principal)
	if err != nil {
		return dashboard.Key{}, err
	}
	if i := slices.IndexFunc(keys, func(k wire.Key) bool { return k.ID == v.id() }); i >= 0 {
		view := keyView(keys[i])
		view.Warnings = v.Keys.Warnings(keys[i])
		return view, nil
	}
	return dashboard.Key{}, errNoPage
}

func keyView(k wire.Key) dashboard.Key {
	view := dashboard.Key{
		ID: k.ID, Name: k.Name, Owner: k.Owner, WebhookURL: k.WebhookURL, Allow: strings.Join(k.AllowRecipients, "\n"),
		Verify: k.RequireVerify, SSO: k.RequireSSO, NoOpenLinks: k.NoOpenLinks, BuiltIn: k.BuiltIn, Gate: k.Gate(), CreatedAt: k.CreatedAt, RevokedAt: k.RevokedAt,
	}
	if k.MinApprovals > 0 {
		view.MinApprovals = strconv.Itoa(k.MinApprovals)
	}
	if k.MinRetention > 0 {
		view.MinRetention = k.MinRetention.String()
	}
	return view
}

func (v *visit) showSecrets(k wire.Key) error {
	return v.show(dashboard.Secrets(dashboard.SecretsPage{
		Frame: v.frame(), Name: k.Name, Secret: k.Key, WebhookSecret: k.WebhookSecret, MCPURL: v.BaseURL.String() + "/mcp",
		Warnings: v.Keys.Warnings(k),
	}))
}
