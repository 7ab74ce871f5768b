package inbox

import (
	"cmp"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"

	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/locale"
)

// visit is one HTTP request to the inbox.
type visit struct {
	*door
	w      http.ResponseWriter
	r      *http.Request
	cookie string
	words  *locale.Locale
	person *identity.Person // nil until the cookie has been checked
}

func (d *door) basePath() string { return d.Browsers.BaseURL.Path }

func (d *door) root() string { return d.basePath() + "/inbox" }

func (v *visit) input(name string) string { return wire.FormText(v.r, name) }

func (v *visit) frame() render.Frame {
	f := render.Frame{Locale: v.words, Assets: v.Assets, Organization: v.Organization.Name, Contact: v.Organization.Contact}
	f.PrivacyURL = cmp.Or(v.Organization.PrivacyURL, v.basePath()+"/privacy?lang="+v.words.Lang)
	if v.person != nil {
		f.InboxURL, f.SignedInAs = v.root(), v.person.Address()
	}
	return f
}

// moment gives a time in a zone if that is known, and otherwise leaves it to the script.
func (v *visit) moment(t time.Time, zoneName string) render.Moment {
	zone, known := v.Locales.Zone(zoneName)
	return render.Moment{Time: t.In(cmp.Or(zone, time.UTC)), ZoneKnown: known}
}

func (v *visit) show(page templ.Component) error { return v.respond(http.StatusOK, page) }

func (v *visit) respond(status int, page templ.Component) error {
	templ.Handler(page, templ.WithStatus(status)).ServeHTTP(v.w, v.r)
	return nil
}

// goTo redirects to a path below the inbox's.
func (v *visit) goTo(path string, query url.Values) error {
	to := url.URL{Path: v.root() + path, RawQuery: query.Encode()}
	http.Redirect(v.w, v.r, to.String(), http.StatusSeeOther)
	return nil
}

// done is an action whose outcome a page begins with. It travels in a redirect's query.
type done string

const (
	doneParam = "done"

	doneAbsenceEnded done = "absence-ended"
	doneOthersEnded  done = "others-ended"
	doneSignOut      done = "sign-out"
)

func (v *visit) finish(path string, what done) error {
	return v.goTo(path, url.Values{doneParam: {string(what)}})
}

func (v *visit) hasJustDone(what done) bool { return done(v.input(doneParam)) == what }

func (v *visit) fail(err error) {
	e := fault.Explain(v.r.Context(), v.Browsers.Log, err)
	wire.SetRetryAfter(v.w, e)
	if e.Code == fault.Unavailable {
		_ = v.respond(e.Code.Status(), render.Away(render.AwayPage{Frame: v.frame(), Uncertain: e.Uncertain, Post: v.postToKeep()}))
		return
	}
	headline, text := v.words.T("end.trouble"), v.words.T("inbox.trouble")
	if e.Code == fault.RateLimited {
		headline, text = v.words.T("end.busy"), v.words.T("end.busy.text")
	}
	_ = v.respond(e.Code.Status(), render.InboxTrouble(v.frame(), headline, text, v.root()))
}

// postToKeep returns nil for a visit that only reads.
func (v *visit) postToKeep() url.Values {
	if v.r.Method != http.MethodPost {
		return nil
	}
	return v.r.PostForm
}
