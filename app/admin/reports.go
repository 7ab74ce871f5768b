package admin

import (
	"time"

	"sayso/app/fault"
	"sayso/app/operator"
	"sayso/app/wire"
	"sayso/render/dashboard"
	"sayso/render/jsontree"
)

func (v *visit) reports() error {
	if id := v.input("request"); id != "" {
		return v.reportsOf(id)
	}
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
		view := reportView(r)
		view.Request.Title, view.Unread = titles[r.RequestID], r.At.After(read)
		return view
	}), err
}

func reportView(r wire.Report) dashboard.Report {
	return dashboard.Report{
		Request: dashboard.Ref{ID: r.RequestID}, Title: r.Title, Key: r.Key, Reason: r.Reason, Comment: r.Comment, At: r.At, KeptUntil: r.KeptUntil, SawEarlier: r.SawEarlier,
	}
}

// reportsOf shows one request's reports, with what it said when they were sent.
func (v *visit) reportsOf(id string) error {
	reported, err := v.Operator.ReportsOf(v.ctx, v.principal, id, v.pageInput())
	if err != nil {
		return err
	}
	titles, err := v.Operator.Titles(v.ctx, v.principal, []string{id})
	if err != nil {
		return err
	}
	return v.show(dashboard.ReportsOfRequest(dashboard.ReportedPage{
		Frame: v.frame(), Times: v.times("/reports"), Pager: v.pager(reported.Cursor),
		Request: dashboard.Ref{ID: id, Title: titles[id]}, Versions: each(reported.Versions, reportedView),
	}))
}

func reportedView(version operator.ReportedVersion) dashboard.ReportedVersion {
	view := dashboard.ReportedVersion{Reports: each(version.Reports, reportView)}
	if c := version.Copy; c != nil {
		view.Copy = &dashboard.ReportedCopy{
			Title: c.Title, Requester: c.Requester, Attachments: c.Attachments,
			Wording: dashboard.Wording{Description: c.Description, Reason: c.Reason, Details: jsontree.Stored(string(c.Details)), Questions: c.Questions, Cut: c.Cut},
		}
	}
	return view
}

func (v *visit) hasReports(requestID string) bool {
	_, err := v.Operator.ReportsOf(v.ctx, v.principal, requestID, wire.PageInput{Limit: new(1)})
	return err == nil
}
