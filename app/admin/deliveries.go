package admin

import (
	"sayso/app/operator"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) deliveries() error {
	id := v.input("request")
	in := wire.DeliveriesInput{
		Target: wire.Target{RequestID: id}, Kind: wire.DeliveryKind(v.input("kind")), State: wire.DeliveryState(v.input("state")),
		Cursor: v.input("cursor"), Limit: new(perPage),
	}
	list, older, err := v.Operator.Deliveries(v.ctx, v.principal, in)
	if err != nil {
		return err
	}
	titles, err := v.Operator.Titles(v.ctx, v.principal, []string{id})
	if err != nil {
		return err
	}
	choices, err := v.Operator.DeliveryChoices(v.ctx, v.principal, in)
	if err != nil {
		return err
	}
	return v.show(dashboard.Deliveries(dashboard.DeliveriesPage{
		Frame: v.frame(), Pager: v.pager(older), Request: dashboard.Ref{ID: id, Title: titles[id]}, Kind: string(in.Kind), State: string(in.State), Deliveries: each(list, deliveryView),
		Kinds: choices.Kinds, Troubled: choices.Troubled, Retried: v.retried(),
	}))
}

func deliveryView(d operator.Delivery) dashboard.Delivery {
	return dashboard.Delivery{
		ID: d.ID, Request: dashboard.Ref{ID: d.RequestID, Title: d.Title}, Kind: string(d.Kind), Type: string(d.Type), To: d.To, State: string(d.State), Detail: d.Detail,
		CreatedAt: d.CreatedAt, NextAt: d.NextAttemptAt, Retryable: d.Retryable,
		Attempts: each(d.Attempts, func(a wire.Attempt) dashboard.Attempt {
			return dashboard.Attempt{At: a.At, Status: a.Status, Error: a.Error}
		}),
	}
}
