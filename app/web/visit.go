package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/render/locale"

	"github.com/a-h/templ"
)

// visit is one HTTP request for a link.
type visit struct {
	*door
	w        http.ResponseWriter
	r        *http.Request
	token    string
	cookie   string    // of a sign-in to an inbox, or ""
	link     *ask.Link // nil until it is found
	incoming *ask.Post // nil unless an answer may be on its way
	locale   *locale.Locale
	zone     *time.Location // nil where the person's is not known
	// lostFiles says that a file of its post was not stored.
	lostFiles bool
}

func (d *door) newVisit(w http.ResponseWriter, r *http.Request) *visit {
	return &visit{door: d, w: w, r: r}
}

func (v *visit) useZone(name string) {
	if zone, ok := v.Locales.Zone(name); ok {
		v.zone = zone
	}
}

func (v *visit) zoneName() string {
	if v.zone == nil {
		return ""
	}
	return v.zone.String()
}

func (d *door) origin() string { return d.BaseURL.Scheme + "://" + d.BaseURL.Host }

func (d *door) linkPath(token string) string { return d.BaseURL.Path + "/r/" + token }

func (v *visit) path() string { return v.linkPath(v.token) }

func (v *visit) env() form.Env { return v.link.Env(v.locale, cmp.Or(v.zone, time.UTC)) }

func (v *visit) moment(t time.Time) render.Moment {
	return render.Moment{Time: t.In(cmp.Or(v.zone, time.UTC)), ZoneKnown: v.zone != nil}
}

func (v *visit) frame() render.Frame {
	if v.locale == nil {
		v.locale = v.Locales.Pick(v.r.Header.Get("Accept-Language"))
	}
	f := render.Frame{Locale: v.locale, Assets: v.Assets, Organization: v.Organization.Name, Contact: v.Organization.Contact, Channels: v.channels}
	f.PrivacyURL = cmp.Or(v.Organization.PrivacyURL, v.BaseURL.Path+"/privacy?lang="+v.locale.Lang)
	if v.token != "" {
		f.DraftKey = v.draftName()
	}
	if v.link != nil {
		f.Accent, f.ReportURL = v.link.Content.Accent, v.path()+"/report?revision="+strconv.Itoa(v.link.Request.Revision)
		v.addAccount(&f)
	}
	return f
}

func (v *visit) bodyType() string {
	mediaType, _, _ := strings.Cut(v.r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

func (v *visit) speaksJSON() bool {
	accept := v.r.Header.Get("Accept")
	return v.bodyType() == "application/json" || strings.Contains(accept, "application/json") && !strings.Contains(accept, "text/html")
}

// fail tells the person, or their interface, what went wrong.
func (v *visit) fail(err error) {
	e := fault.Explain(v.r.Context(), v.Log, err)
	if v.speaksJSON() {
		wire.RespondProblem(v.w, e)
		return
	}
	wire.SetRetryAfter(v.w, e)
	if err := v.showFailure(err, e.Code); err != nil {
		http.Error(v.w, fault.Explain(v.r.Context(), v.Log, err).Detail, fault.Internal.Status())
	}
}

func (v *visit) showFailure(err error, code fault.Code) error {
	if retired, ok := errors.AsType[*ask.RetiredError](err); ok && retired.Delegation != nil {
		return v.showDelegated(retired)
	}
	if code == fault.Unavailable {
		return v.showAway(fault.From(err))
	}
	page := v.refusalPage(err)
	if code == fault.NotFound {
		page.Unrecorded = v.typedForNoLink()
	}
	if len(page.Unrecorded) > 0 {
		page.Notice = page.T("end.notRecorded")
	}
	return v.page(code.Status(), render.End(page))
}

var (
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
	compressors = sync.Pool{New: func() any {
		w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed) // the level is valid
		return w
	}}
)

// page sends a page, or nothing if drawing it fails.
func (v *visit) page(status int, page templ.Component) error {
	ctx := context.WithoutCancel(v.r.Context()) // a body that is cut ends the context, and the person must still learn of it
	return v.html(status, func(body *bytes.Buffer) error { return page.Render(ctx, body) })
}

func (v *visit) html(status int, draw func(*bytes.Buffer) error) error {
	v.incoming.End()                // a slow reader must not hold up the expiry
	const worthCompressing = 10_000 // less fits the first round trip anyway
	body, _ := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(body)
	body.Reset()
	if err := draw(body); err != nil {
		return err
	}
	h := v.w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	if body.Len() < worthCompressing || !render.AcceptsGzip(v.r) {
		h.Set("Content-Length", strconv.Itoa(body.Len()))
		v.w.WriteHeader(status)
		_, _ = body.WriteTo(v.w) // the browser has gone
		return nil
	}
	h.Set("Content-Encoding", "gzip")
	v.w.WriteHeader(status)
	compressor, _ := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(v.w)
	_, _ = body.WriteTo(compressor)
	_ = compressor.Close()
	return nil
}
