package admin

import (
	"strconv"

	"sayso/app/identity"
	"sayso/render/dashboard"
)

func (v *visit) signOut() error {
	if err := v.Browsers.SignOut(v.w, v.r, identity.Dashboard); err != nil {
		return err
	}
	return v.finish("/sign-in", dashboard.DoneSignOut)
}

// endSignIns spares this browser, or a second click would be told that nothing was done.
func (v *visit) endSignIns() error {
	if v.r.PostForm.Has("address") {
		return v.endSignInsOfPerson()
	}
	if err := v.SignIns.EndAllBut(v.ctx, v.principal, v.signIn.Seq); err != nil {
		return err
	}
	return v.finish("/sign-ins", dashboard.DoneEndOthers)
}

func (v *visit) endSignInsOfPerson() error {
	if _, err := v.SignIns.EndAllOf(v.ctx, v.principal, v.input("address")); err != nil {
		return err
	}
	return v.finish("/sign-ins", dashboard.DoneEndPerson)
}

func (v *visit) endSignIn() error {
	seq, err := strconv.ParseInt(v.id(), 10, 64)
	if err != nil {
		return errNoPage
	}
	if err := v.SignIns.End(v.ctx, v.principal, seq); err != nil {
		return err
	}
	return v.finish("/sign-ins", dashboard.DoneEnd)
}
