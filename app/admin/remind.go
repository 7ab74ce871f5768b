package admin

import (
	"slices"

	"sayso/app/fault"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

// remind replies with the page itself, since a redirect could not carry who was skipped and why. Reloading it reminds nobody twice.
func (v *visit) remind() error {
	in := wire.RemindInput{Target: v.target(), RecipientIDs: v.r.PostForm["recipient"]}
	result, err := v.Notify.RemindOnce(v.ctx, v.principal, in, v.instant("drawn"))
	if fault.Is(err, fault.InvalidRequest) {
		err = fault.New(fault.Conflict, "That person is no longer asked, so nobody was reminded.")
	}
	if err != nil {
		return v.refuse(err, dashboard.Entered{})
	}
	page, err := v.requestPage()
	if err != nil {
		return err
	}
	page.Reminded = &dashboard.Reminded{}
	for _, mailed := range result.Sent {
		if mailed.Best() == wire.EmailSent {
			page.Reminded.Sent++
		} else {
			page.Reminded.Queued++
		}
	}
	for _, skipped := range result.Skipped { // that those who responded were skipped goes without saying
		i := slices.IndexFunc(page.Silent, func(s dashboard.Silent) bool { return s.ID == skipped.RecipientID })
		if skipped.Reason == notify.SkipRemindedSince {
			page.Reminded.Already++
		} else if i >= 0 {
			page.Reminded.Skipped = append(page.Reminded.Skipped, dashboard.Skipped{Person: page.Silent[i].Person, Reason: v.inZone(skipped.Reason, page.Times.Zone)})
		}
	}
	return v.show(dashboard.OneRequest(page))
}
