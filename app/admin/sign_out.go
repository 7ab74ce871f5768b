package admin

import (
	"strconv"
	"time"

	"sayso/render/dashboard"
)

func (v *visit) signOut() error { return v.leave(v.SignIns.End(v.ctx, v.principal, v.signIn.Seq)) }

func (v *visit) endSignIns() error { return v.leave(v.SignIns.EndAll(v.ctx, v.principal)) }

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

// leave follows the end of this browser's own sign-in, unless that failed.
func (v *visit) leave(err error) error {
	if err != nil {
		return err
	}
	v.setCookie("", -time.Second)
	return v.finish("/sign-in", dashboard.DoneSignOut)
}
