package admin

import (
	"bytes"
	"context"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/dashboard"
)

// perPage is how many rows a list has.
const perPage = 50

// visit is one HTTP request to the dashboard.
type visit struct {
	*door
	w   http.ResponseWriter
	r   *http.Request
	ctx context.Context
	// These are zero until the cookie has been checked.
	signIn    identity.SignIn
	principal identity.Principal
}

func (d *door) root() string { return d.BaseURL.Path + "/admin" }

func (v *visit) id() string { return v.r.PathValue("id") }

func (v *visit) target() wire.Target { return wire.Target{RequestID: v.id()} }

func (v *visit) input(name string) string { return wire.FormText(v.r, name) }

func (v *visit) pageInput() wire.PageInput {
	return wire.PageInput{Cursor: v.input("cursor"), Limit: new(perPage)}
}

func (v *visit) frame() dashboard.Frame {
	f := dashboard.Frame{
		Assets: v.Assets, English: v.Locales.Pick(), Root: v.root(), Organization: v.Organization, Who: v.signIn.Who, Sections: v.sections(),
		Now: v.Clock.Now(), Done: dashboard.Done(v.r.URL.Query().Get("done")),
	}
	if !v.principal.IsAdmin() {
		f.Roles = v.principal.Roles()
	}
	return f
}

// pager links to this list's other pages, with its filters kept.
func (v *visit) pager(older string) (p dashboard.Pager) {
	link := func(cursor string) string {
		query := v.r.URL.Query()
		query.Del("done")
		query.Set("cursor", cursor)
		return "?" + query.Encode()
	}
	if v.input("cursor") != "" {
		p.Newest = link("")
	}
	if older != "" {
		p.Older = link(older)
	}
	return p
}

func (v *visit) show(page templ.Component) error { return v.respond(http.StatusOK, page) }

// respond draws the page first, so that a failure can still have a page of its own.
func (v *visit) respond(status int, page templ.Component) error {
	var body bytes.Buffer
	if err := page.Render(dashboard.WithSearch(v.ctx, v.search()), &body); err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = body.WriteTo(v.w) // the browser has gone
	return nil
}

// goTo redirects to a path of the dashboard, and keeps the search that led here.
func (v *visit) goTo(path string, query url.Values) error {
	to := url.URL{Path: v.root() + path, RawQuery: query.Encode()}
	http.Redirect(v.w, v.r, v.search().KeptIn(to.String()), http.StatusSeeOther)
	return nil
}

// finish ends an action on a page that says what was done.
func (v *visit) finish(path string, done dashboard.Done) error {
	return v.goTo(path, url.Values{"done": {string(done)}})
}

func (v *visit) fail(err error) {
	e := fault.Explain(v.ctx, v.Log, err)
	wire.SetRetryAfter(v.w, e)
	if e.Code == fault.Unavailable && v.r.Method == http.MethodPost {
		_ = v.respond(e.Code.Status(), dashboard.Away(v.frame(), fault.HasWritten(v.ctx) || e.Uncertain, render.HiddenInputs(v.r.PostForm))) // as below
		return
	}
	headline, detail := "That did not work", e.Detail
	switch { // the rules word these for agents
	case e.Code == fault.NotFound:
		headline, detail = "Not found", "There is nothing at this address. It may have been deleted."
	case e.Code == fault.Forbidden && len(e.Fields) == 0:
		headline = "Not allowed"
	case e.Code == fault.RateLimited:
		headline, detail = "Too many tries", "Wait a minute, and try again."
	case len(e.Fields) > 0:
		detail = e.Fields[0].Detail
	}
	_ = v.respond(e.Code.Status(), dashboard.Trouble(v.frame(), headline, detail)) // it fails only once the browser has gone
}

// each converts every item of a list.
func each[From, To any](list []From, convert func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}
