package admin

import (
	"net/url"

	"sayso/app/fault"
	"sayso/app/operator"
	"sayso/app/wire"
	"sayso/render/dashboard"
	"sayso/render/jsontree"
)

func (v *visit) request() error {
	page, err := v.requestPage()
	if fault.Is(err, fault.NotFound) && v.hasReports(v.id()) { // the mail about a report leads here
		return v.goTo("/reports", url.Values{"request": {v.id()}})
	}
	if err != nil {
		return err
	}
	return v.show(dashboard.OneRequest(page))
}

func (v *visit) backToRequest() error { return v.goTo("/requests/"+v.id(), nil) }

func (v *visit) requestPage() (page dashboard.RequestPage, err error) {
	d, err := v.Operator.Inspect(v.ctx, v.principal, v.id(), v.input("pending"))
	if err != nil {
		return page, err
	}
	r, c := d.Request, d.Content
	page = dashboard.RequestPage{
		Frame: v.frame(), Request: requestView(d.Overview), KeyID: d.KeyID, Requester: c.Requester,
		Times: v.times("/requests/" + v.id()), Revision: r.Revision, Metadata: jsontree.Stored(c.Metadata), Reports: each(d.Reports, reportView),
		Wording: dashboard.Wording{Description: c.Description, Reason: c.Reason, Details: jsontree.Stored(c.Details)},
		Needs:   d.Needed, Stage: d.Stage, Upcoming: each(d.Upcoming, silentView), Verify: d.NeedsCode, SSO: d.NeedsSSO, Sealed: d.HidesLinks, Unverified: d.Unverified,
		URL: d.URL, EndedAt: r.EndedAt, DeleteAt: r.DeleteAt, CanDeliver: d.CanDeliver,
		Silent: each(d.Pending, silentView), Timeline: each(d.Timeline, func(s operator.Step) dashboard.Step { return dashboard.Step(s) }),
	}
	page.Revises, page.RevisedBy = r.Revises, r.RevisedBy
	page.SilentFrom, page.SilentCursor = v.input("pending"), d.PendingCursor
	page.Attachments = each(d.Attachments, attachmentView)
	if d.Webhook != nil {
		page.Webhook = string(d.Webhook.State)
	}
	page.Call, err = v.gateCall()
	if err != nil {
		return page, err
	}
	page.Wording.Questions, page.Wording.Cut, err = v.Results.ReadQuestions(v.ctx, v.principal, v.reading(page.Times))
	if err != nil {
		return page, err
	}
	page.Answers, err = v.answers(page.Times, r.Responses())
	if err != nil || page.Answers.Withheld != "" {
		return page, err
	}
	page.Charts, page.ChartsApart, err = v.quickCharts(page.Times, r.Responses())
	return page, err
}

func silentView(p wire.Pending) dashboard.Silent {
	return dashboard.Silent{
		Person: dashboard.Person{Name: p.Name, Email: p.Email}, ID: p.RecipientID, URL: p.URL, Reach: string(p.Best()), TooLate: p.TooLate, Channels: channelViews(p),
		OptedOut: p.OptedOut, Barred: p.Barred, CodeFailed: p.CodeStatus == wire.EmailFailed, RemindedAt: p.RemindedAt, LockedUntil: p.LockedUntil,
		Stage: p.Stage, StandInAfter: shownDuration(p.After), AskAt: p.AskAt, OnBehalfOf: p.OnBehalfOf,
	}
}

func channelViews(p wire.Pending) (views []dashboard.Channel) {
	if p.EmailStatus != wire.EmailOff && p.EmailStatus != wire.EmailNoAddress {
		views = append(views, dashboard.Channel{Name: string(wire.DeliveryMail), Status: string(p.EmailStatus)})
	}
	for _, other := range p.Channels.List() {
		views = append(views, dashboard.Channel{Name: string(other.Channel), Status: string(other.Status)})
	}
	return views
}

func attachmentView(a wire.Attachment) dashboard.Attachment {
	return dashboard.Attachment{File: dashboard.File{ID: a.FileID, Name: a.Name, Size: a.Size}, SHA256: a.SHA256}
}

func shownDuration(d wire.Duration) string {
	if d == 0 {
		return ""
	}
	return d.String()
}
