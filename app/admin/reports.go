package admin

import (
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) reports() error {
	page, err := v.Operator.Reports(v.ctx, v.principal, v.pageInput())
	if err != nil {
		return err
	}
	reports, err := v.reportViews(page.Reports)
	if err != nil {
		return err
	}
	return v.show(dashboard.Reports(dashboard.ReportsPage{Frame: v.frame(), Pager: v.pager(page.Cursor), Reports: reports}))
}

func (v *visit) markRead() error {
	until, err := time.Parse(time.RFC3339Nano, v.input("until"))
	if err != nil {
		return fault.New(fault.InvalidRequest, "The form does not say which reports were read. Load the reports again.")
	}
	if err := v.Operator.MarkReportsRead(v.ctx, v.principal, until); err != nil {
		return err
	}
	return v.finish("/reports", dashboard.DoneRead)
}

func (v *visit) reportViews(reports []wire.Report) ([]dashboard.Report, error) {
	read, err := v.Operator.ReportsRead(v.ctx, v.principal)
	if err != nil {
		return nil, err
	}
	titles, err := v.Operator.Titles(v.ctx, v.principal, each(reports, func(r wire.Report) string { return r.RequestID }))
	return each(reports, func(r wire.Report) dashboard.Report {
		return dashboard.Report{
			Request: dashboard.Ref{ID: r.RequestID, Title: titles[r.RequestID]}, Key: r.Key, Reason: r.Reason, Comment: r.Comment, At: r.At, Unread: r.At.After(read),
		}
	}), err
}
