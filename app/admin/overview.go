package admin

import (
	"sayso/app/identity"
	"sayso/app/operator"
	"sayso/render/dashboard"
)

func (v *visit) overview() error {
	if !v.principal.May(identity.RequestsInspect) && v.principal.May(identity.AuditRead) {
		return v.goTo("/audit", nil)
	}
	const few = 5
	latest, err := v.Operator.Search(v.ctx, v.principal, operator.Search{Limit: few})
	if err != nil {
		return err
	}
	due, err := v.Operator.Attention(v.ctx, v.principal, few)
	if err != nil {
		return err
	}
	reports, err := v.reportViews(due.Reports)
	if err != nil {
		return err
	}
	quotas, err := v.quotaViews(due.Quotas)
	if err != nil {
		return err
	}
	return v.show(dashboard.Overview(dashboard.OverviewPage{
		Frame: v.frame(), Open: dashboard.Count(due.Open), Expiring: dashboard.Count(due.Expiring),
		Failing: dashboard.Count(due.Failing), Reported: dashboard.Count(due.Reported),
		Soon: each(due.Requests, requestView), Latest: each(latest.Requests, requestView), Deliveries: each(due.Deliveries, deliveryView), Reports: reports,
		Quotas: quotas, Outages: each(due.Outages, func(o operator.Outage) dashboard.Outage { return dashboard.Outage(o) }),
	}))
}

func (v *visit) quotaViews(quotas []operator.Quota) ([]dashboard.Quota, error) {
	titles, err := v.Operator.Titles(v.ctx, v.principal, each(quotas, func(q operator.Quota) string { return q.RequestID }))
	return each(quotas, func(q operator.Quota) dashboard.Quota {
		return dashboard.Quota{KeyID: q.KeyID, Key: q.KeyName, Request: dashboard.Ref{ID: q.RequestID, Title: titles[q.RequestID]}, Used: q.Bytes, Limit: q.Limit, Files: q.Files}
	}), err
}
