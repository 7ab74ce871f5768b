package admin

import (
	"net/http"
	"strconv"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/render/dashboard"
)

func (v *visit) askToDelete() error { return v.confirmDeletion(http.StatusOK, "") }

func (v *visit) confirmDeletion(status int, refusal string) error {
	if err := v.principal.Permit(identity.RequestsDelete); err != nil {
		return err
	}
	request, err := v.subject()
	if err != nil {
		return err
	}
	return v.respond(status, dashboard.AskToDelete(v.frame(), request, refusal))
}

func (v *visit) delete() error {
	var responses *int
	if shown, err := strconv.Atoi(v.input("responses")); err == nil {
		responses = &shown
	}
	err := v.Ask.Discard(v.ctx, v.principal, v.id(), responses)
	if fault.Is(err, fault.Conflict) {
		return v.confirmDeletion(http.StatusConflict, fault.From(err).Detail)
	}
	if err != nil {
		return err
	}
	return v.finish("/requests", dashboard.DoneDelete)
}
