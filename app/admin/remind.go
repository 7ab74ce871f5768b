package admin

import (
	"slices"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

// remind replies with the page itself, since a redirect could not carry who was skipped and why. Reloading it reminds nobody twice.
func (v *visit) remind() error {
	result, err := v.Notify.Remind(v.ctx, v.principal, wire.RemindInput{Target: v.target(), RecipientIDs: v.r.PostForm["recipient"]})
	if err != nil {
		return err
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
		if i := slices.IndexFunc(page.Silent, func(s dashboard.Silent) bool { return s.ID == skipped.RecipientID }); i >= 0 {
			page.Reminded.Skipped = append(page.Reminded.Skipped, dashboard.Skipped{Person: page.Silent[i].Person, Reason: skipped.Reason})
		}
	}
	return v.show(dashboard.OneRequest(page))
}
