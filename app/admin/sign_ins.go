package admin

import (
	"strconv"

	"sayso/render/dashboard"
)

func (v *visit) signIns() error {
	list, err := v.SignIns.List(v.ctx, v.principal)
	if err != nil {
		return err
	}
	page := dashboard.SignInsPage{Frame: v.frame()}
	for _, s := range list {
		page.SignIns = append(page.SignIns, dashboard.SignIn{
			ID: strconv.FormatInt(s.Seq, 10), Who: s.Who, Since: s.Since, Until: s.Until, Own: s.Seq == v.signIn.Seq,
		})
	}
	return v.show(dashboard.SignIns(page))
}
