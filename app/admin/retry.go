package admin

import (
	"net/url"
	"strconv"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

// retry goes on to the request's deliveries: in a list of failed ones, this one would no longer be seen.
func (v *visit) retry() error {
	delivery, queued, err := v.Notify.RetryOnce(v.ctx, v.principal, wire.RetryInput{ID: v.id()}, v.instant("drawn"))
	if err != nil {
		return err
	}
	done := dashboard.DoneRetry
	if !queued {
		done = dashboard.DoneRetryAlready
	}
	return v.goTo("/deliveries", url.Values{"request": {delivery.RequestID}, "done": {string(done)}})
}

func (v *visit) retryAll() error {
	in := wire.RetryAllInput{RequestID: v.input("request"), Kind: wire.DeliveryKind(v.input("kind"))}
	retried, err := v.Notify.RetryAllOnce(v.ctx, v.principal, in, v.instant("drawn"))
	if err != nil {
		return err
	}
	return v.goTo("/deliveries", url.Values{
		"request": {in.RequestID}, "kind": {string(in.Kind)}, "done": {string(dashboard.DoneRetryAll)},
		"queued": {strconv.Itoa(retried.Queued)}, "passed": {strconv.Itoa(retried.PassedOver)},
	})
}

// retried reads what retryAll has put in the query, or returns nil.
func (v *visit) retried() *dashboard.Retried {
	queued, queuedErr := strconv.Atoi(v.input("queued"))
	passed, passedErr := strconv.Atoi(v.input("passed"))
	if v.frame().Done != dashboard.DoneRetryAll || queuedErr != nil || passedErr != nil {
		return nil
	}
	return &dashboard.Retried{Queued: queued, PassedOver: passed}
}
