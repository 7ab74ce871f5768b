package admin

import (
	"net/url"
	"strconv"

	"sayso/app/wire"
	"sayso/render/dashboard"
)

// finishClosing is finish for a change to a key. The redirect carries what that closed, or the first few of them.
func (v *visit) finishClosing(path string, done dashboard.Done, closed []wire.Closure) error {
	const few = 20
	query := url.Values{"done": {string(done)}}
	if len(closed) > 0 {
		query.Set("closed", strconv.Itoa(len(closed)))
	}
	for _, c := range closed[:min(few, len(closed))] {
		query.Add("request", c.RequestID)
	}
	return v.goTo(path, query)
}

// closed reads what finishClosing wrote.
func (v *visit) closed() (dashboard.Closed, error) {
	count, _ := strconv.Atoi(v.input("closed"))
	ids := v.r.URL.Query()["request"]
	titles, err := v.Operator.Titles(v.ctx, v.principal, ids)
	return dashboard.Closed{Count: count, Requests: each(ids, func(id string) dashboard.Ref { return dashboard.Ref{ID: id, Title: titles[id]} })}, err
}
