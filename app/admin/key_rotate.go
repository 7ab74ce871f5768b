package admin

import "sayso/render/dashboard"

func (v *visit) askToRotate() error {
	key, err := v.key()
	if err != nil {
		return err
	}
	return v.show(dashboard.AskToRotate(v.frame(), key))
}

func (v *visit) rotateKey() error {
	key, err := v.Keys.Rotate(v.ctx, v.principal, v.id(), v.input("leaked") != "")
	if err != nil {
		return err
	}
	return v.showSecrets(key)
}
