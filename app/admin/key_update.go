package admin

import "sayso/render/dashboard"

func (v *visit) showKey() error {
	key, err := v.key()
	if err != nil {
		return err
	}
	closed, err := v.closed()
	if err != nil {
		return err
	}
	return v.show(dashboard.OneKey(dashboard.KeyPage{Frame: v.frame(), Key: key, Closed: closed}))
}

func (v *visit) updateKey() error {
	key, err := v.key()
	if err != nil {
		return err
	}
	settings := v.readKey(&key)
	saved, err := v.Keys.Update(v.ctx, v.principal, key.ID, settings)
	if err != nil {
		return v.refuseKey(key, err, dashboard.OneKey)
	}
	if len(v.Keys.Warnings(saved)) > 0 { // its own page shows them
		return v.finishClosing("/keys/"+key.ID, dashboard.DoneSave, saved.Closed)
	}
	return v.finishClosing("/keys", dashboard.DoneSave, saved.Closed)
}
