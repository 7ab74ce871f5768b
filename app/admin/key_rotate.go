package admin

import (
	"errors"
	"net/http"

	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/render/dashboard"
)

func (v *visit) askToRotate() error {
	key, err := v.keyFor(identity.KeysRotate)
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToRotate(dashboard.KeyQuestion{Frame: v.frame(), Key: keyView(key), Nonce: keys.NewNonce()}))
}

func (v *visit) rotateKey() error {
	leaked := v.input(dashboard.InputLeaked) != ""
	key, err := v.Keys.RotateByForm(v.ctx, v.principal, v.keyForm(), v.id(), leaked)
	if overtaken, ok := errors.AsType[*keys.Overtaken](err); ok {
		again := dashboard.KeyQuestion{Frame: v.frame(), Key: keyView(overtaken.Key), Nonce: keys.NewNonce(), Leaked: leaked, Overtaken: true}
		return v.respond(http.StatusConflict, dashboard.AskToRotate(again))
	}
	if err != nil {
		return err
	}
	return v.showSecrets(key)
}
