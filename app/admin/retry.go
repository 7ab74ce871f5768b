package admin

import (
	"net/url"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

// retry goes on to the request's deliveries: in a list of failed ones, this one would no longer be seen.
func (v *visit) retry() error {
	delivery, err := v.Notify.Retry(v.ctx, v.principal, wire.RetryInput{ID: v.id()})
	if err != nil {
		return err
	}
	return v.goTo("/deliveries", url.Values{"request": {delivery.RequestID}, "done": {string(dashboard.DoneRetry)}})
}
