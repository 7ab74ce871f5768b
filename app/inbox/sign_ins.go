package inbox

import (
	"sayso/app/identity"
	"sayso/render"
)

func (v *visit) signIns() error {
	list, err := v.Browsers.SignIns.Own(v.r.Context(), v.cookie)
	if err != nil {
		return err
	}
	page := render.SignInsPage{Frame: v.frame(), Path: v.root()}
	for _, s := range list {
		page.SignIns = append(page.SignIns, render.SignInEntry{
			Since: v.moment(s.Since, ""), Until: v.moment(s.Until, ""), ByProvider: s.Method == identity.ByProvider, Own: s.Seq == v.person.Seq,
		})
	}
	if v.hasJustDone(doneOthersEnded) && len(list) == 1 {
		page.Notice = v.words.T("signIns.ended")
	}
	return v.show(render.SignIns(page))
}

func (v *visit) endOtherSignIns() error {
	if err := v.Browsers.SignIns.EndOthers(v.r.Context(), v.cookie); err != nil {
		return err
	}
	return v.finish("/sign-ins", doneOthersEnded)
}
