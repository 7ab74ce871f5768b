package admin

import (
	"errors"
	"maps"
	"net/http"

	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) showKey() error {
	key, err := v.key()
	if err != nil {
		return err
	}
	page, err := v.keyPage(key)
	if err != nil {
		return err
	}
	page.Closed, err = v.closed()
	if err != nil {
		return err
	}
	return v.show(dashboard.OneKey(page))
}

func (v *visit) keyPage(key wire.Key) (dashboard.KeyPage, error) {
	clients, err := v.clientsOf(key.ID)
	return dashboard.KeyPage{
		Frame: v.frame(), Key: keyView(key), MayChange: v.principal.May(identity.KeysUpdate), Drawn: key.Settings(), Warnings: v.Keys.Warnings(key), Clients: clients,
	}, err
}

func (v *visit) updateKey() error {
	key, err := v.keyFor(identity.KeysUpdate)
	if err != nil {
		return err
	}
	form, typed := v.keyForm(), v.keySettings("")
	saved, refusal := v.Keys.UpdateByForm(v.ctx, v.principal, form, key.ID, keyInput(typed))
	if overtaken, ok := errors.AsType[*keys.Overtaken](refusal); ok {
		return v.showOvertaken(overtaken.Key, form.Settings, typed)
	}
	if refusal != nil {
		page, err := v.keyPage(key)
		if err != nil {
			return err
		}
		page.Settings, page.Drawn, page.Edits = typed, form.Settings, form.Edits // a change meanwhile is still to be noticed
		return v.refuseKey(page, refusal, dashboard.OneKey)
	}
	if len(v.Keys.Warnings(saved)) > 0 { // its own page shows them
		return v.finishClosing("/keys/"+key.ID, dashboard.DoneSave, saved.Closed)
	}
	return v.finishClosing("/keys", dashboard.DoneSave, saved.Closed)
}

// showOvertaken draws the key as it is now, with this admin's own edits on top. So saving again undoes only what the page says it will.
func (v *visit) showOvertaken(key wire.Key, drawn, typed wire.KeySettings) error {
	page, err := v.keyPage(key)
	if err != nil {
		return err
	}
	page.Overtaken, page.Settings = true, maps.Clone(page.Drawn)
	for _, edit := range drawn.ChangesTo(typed) {
		page.Settings[edit.Setting] = edit.To
	}
	page.Meanwhile = each(drawn.ChangesTo(key.Settings()), func(c wire.AuditChange) dashboard.KeyChange {
		return dashboard.KeyChange{Input: c.Setting, From: c.From, To: c.To}
	})
	return v.respond(http.StatusConflict, dashboard.OneKey(page))
}
