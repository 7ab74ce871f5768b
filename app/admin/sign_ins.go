package admin

import (
	"strconv"

	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

var methodWords = map[identity.Method]string{identity.ByCommand: "A command’s link", identity.ByMail: "A mailed link", identity.ByProvider: "Single sign-on"}

func (v *visit) signIns() error {
	page := dashboard.SignInsPage{Frame: v.frame(), Address: v.input("address"), MostListed: identity.MostListed}
	_, address, ok := wire.ParseAddress(page.Address)
	if !ok && page.Address != "" {
		page.Error = "Enter a whole email address. All sign-ins are shown."
	}
	list, err := v.SignIns.List(v.ctx, v.principal, address)
	if err != nil {
		return err
	}
	for _, s := range list {
		view := dashboard.SignIn{
			ID: strconv.FormatInt(s.Seq, 10), Who: s.Who, Method: methodWords[s.Method], Since: s.Since, Until: s.Until, Own: s.Seq == v.signIn.Seq,
		}
		if s.Area == identity.Dashboard {
			page.Admins = append(page.Admins, view)
		} else {
			page.People = append(page.People, view)
		}
	}
	absences, err := v.SignIns.Absences(v.ctx, v.principal, address)
	if err != nil {
		return err
	}
	page.Absences = each(absences, func(a identity.Absence) dashboard.Absence { return dashboard.Absence(a) })
	return v.show(dashboard.SignIns(page))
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
