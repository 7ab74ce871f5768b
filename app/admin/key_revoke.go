package admin

import "sayso/render/dashboard"

func (v *visit) askToRevoke() error {
	key, err := v.key()
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToRevoke(v.frame(), key))
}

func (v *visit) revokeKey() error {
	closed, err := v.Keys.Revoke(v.ctx, v.principal, v.id())
	if err != nil {
		return err
	}
	return v.finishClosing("/keys", dashboard.DoneRevoke, closed)
}
