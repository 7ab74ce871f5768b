package admin

import (
	"cmp"

	"sayso/app/operator"
	"sayso/app/wire"
	"sayso/render/dashboard"
)

func (v *visit) requests() error {
	search := operator.Search{Text: v.input("q"), Status: v.input("status"), Mode: v.input("mode"), KeyID: v.input("key"), Cursor: v.input("cursor"), Limit: perPage}
	found, err := v.Operator.Search(v.ctx, v.principal, search)
	if err != nil {
		return err
	}
	keys, err := v.Keys.List(v.ctx, v.principal)
	if err != nil {
		return err
	}
	return v.show(dashboard.Requests(dashboard.RequestsPage{
		Frame: v.frame(), Pager: v.pager(found.Cursor), Text: search.Text, Status: search.Status, Mode: search.Mode, Key: search.KeyID,
		Keys: each(keys, keyOption), Requests: each(found.Requests, requestView), StoppedAt: found.StoppedAt,
	}))
}

func keyOption(k wire.Key) dashboard.Option {
	if !k.RevokedAt.IsZero() { // its name may have been taken again
		k.Name += " (revoked)"
	}
	return dashboard.Option{Value: k.ID, Label: k.Name}
}

func requestView(o wire.Overview) dashboard.Request {
	r := dashboard.Request{
		Ref: dashboard.Ref{ID: o.RequestID, Title: o.Title}, Key: o.Key, State: string(o.Status), Approval: o.Mode == wire.ModeApproval, Ended: o.Ended(),
		OpenLink: o.Places != nil, Asked: o.Counts.Asked, Answered: o.Counts.Answered, Declined: o.Counts.Declined, CreatedAt: o.CreatedAt, ExpiresAt: o.ExpiresAt,
	}
	if o.Ended() {
		r.State = cmp.Or(string(o.Verdict), r.State)
	}
	return r
}

// subject returns the request that the path names, for a page that needs no more of it.
func (v *visit) subject() (dashboard.Request, error) {
	status, err := v.Ask.Status(v.ctx, v.principal, wire.StatusInput{Target: v.target(), Limit: new(1)}, nil)
	return requestView(status.Overview), err
}
