package admin

import (
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/render/dashboard"
)

func (v *visit) newKey() error {
	if err := v.principal.Permit(identity.KeysCreate); err != nil {
		return err
	}
	return v.show(dashboard.NewKey(dashboard.KeyPage{Frame: v.frame(), Nonce: keys.NewNonce()}))
}

func (v *visit) createKey() error {
	name, typed := v.input(dashboard.InputName), v.keySettings("")
	key, err := v.Keys.CreateByForm(v.ctx, v.principal, v.keyForm(), name, keyInput(typed))
	if fault.Is(err, fault.Conflict) {
		err = fault.At(fault.Conflict, dashboard.InputName, "%s", fault.From(err).Detail)
	}
	if err != nil {
		page := dashboard.KeyPage{Frame: v.frame(), Key: dashboard.Key{Name: name, Settings: typed}, Nonce: keys.NewNonce()}
		return v.refuseKey(page, err, dashboard.NewKey)
	}
	return v.showSecrets(key)
}
