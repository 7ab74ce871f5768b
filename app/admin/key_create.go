package admin

import (
	"sayso/app/fault"
	"sayso/render/dashboard"
)

func (v *visit) newKey() error { return v.show(dashboard.NewKey(dashboard.KeyPage{Frame: v.frame()})) }

func (v *visit) createKey() error {
	typed := dashboard.Key{Name: v.input(dashboard.InputName)}
	settings := v.readKey(&typed)
	key, err := v.Keys.Create(v.ctx, v.principal, typed.Name, settings)
	if fault.Is(err, fault.Conflict) {
		err = fault.At(fault.Conflict, dashboard.InputName, "%s", fault.From(err).Detail)
	}
	if err != nil {
		return v.refuseKey(typed, err, dashboard.NewKey)
	}
	return v.showSecrets(key)
}
