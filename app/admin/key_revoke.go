package admin

import (
	"errors"
	"net/http"

	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/render/dashboard"
)

func (v *visit) askToRevoke() error {
	key, err := v.keyFor(identity.KeysRevoke)
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToRevoke(dashboard.KeyQuestion{Frame: v.frame(), Key: keyView(key)}))
}

func (v *visit) revokeKey() error {
	closed, err := v.Keys.RevokeByForm(v.ctx, v.principal, v.keyForm(), v.id())
	if overtaken, ok := errors.AsType[*keys.Overtaken](err); ok {
		again := dashboard.KeyQuestion{Frame: v.frame(), Key: keyView(overtaken.Key), Overtaken: true}
		return v.respond(http.StatusConflict, dashboard.AskToRevoke(again))
	}
	if err != nil {
		return err
	}
	return v.finishClosing("/keys", dashboard.DoneRevoke, closed)
}
