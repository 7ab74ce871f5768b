package oauth

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
)

// authorize serves the consent page. The client's request stays in the query, so nothing is kept until the user agrees.
func (d *door) authorize(w http.ResponseWriter, r *http.Request) {
	consent, err := d.admit(r)
	if err == nil && r.Method == http.MethodPost {
		err = wire.ParseForm(w, r, maxBodyBytes)
	}
	if err != nil {
		d.stop(w, r, err)
		return
	}
	switch flaw := d.Check(consent); {
	case flaw != nil:
		sendBack(w, d.Refuse(consent, flaw))
	case r.Method != http.MethodPost:
		d.ask(w, r, consent, http.StatusOK, "")
	case r.PostFormValue(render.InputCancel) != "":
		sendBack(w, d.Refuse(consent, fault.New(auth.AccessDenied, "The user cancelled.")))
	default:
		d.allow(w, r, consent)
	}
}

func (d *door) admit(r *http.Request) (auth.Consent, error) {
	if err := d.Limits.Address.Take(d.Clients.Address(r)); err != nil {
		return auth.Consent{}, err
	}
	if d.origins.Check(r) != nil {
		return auth.Consent{}, fault.New(fault.Forbidden, "This page takes no posts from pages of another site.")
	}
	return d.Consent(r.Context(), r.URL.Query())
}

func (d *door) allow(w http.ResponseWriter, r *http.Request, consent auth.Consent) {
	entered := strings.TrimSpace(r.PostFormValue(render.InputKey))
	if entered == "" {
		d.ask(w, r, consent, http.StatusUnprocessableEntity, "consent.key.missing")
		return
	}
	switch target, err := d.Allow(r, consent, entered); {
	case fault.Is(err, fault.Unauthorized):
		d.ask(w, r, consent, http.StatusUnprocessableEntity, "consent.key.wrong")
	case err != nil:
		d.stop(w, r, err)
	default:
		sendBack(w, target)
	}
}

// sendBack uses 303, since after a 307 the browser would post the key to the client.
func sendBack(w http.ResponseWriter, target string) {
	w.Header().Set("Location", target)
	w.WriteHeader(http.StatusSeeOther)
}

// ask draws the form, with the id of a message about the key if there is one.
func (d *door) ask(w http.ResponseWriter, r *http.Request, c auth.Consent, status int, complaint string) {
	page := render.ConsentPage{
		Frame: d.frame(r), Path: d.BaseURL.Path + "/authorize?" + r.URL.Query().Encode(), Server: d.BaseURL.Host + d.BaseURL.Path,
		Client: c.Name(), VouchedBy: c.VouchedBy, ReturnsTo: c.ReturnsTo(), OnDevice: c.OnDevice(), Gate: d.Gates[d.ResourceAsked(c)],
	}
	if complaint != "" {
		page.Error = page.T(complaint)
	}
	// Chromium holds every redirect after a post to form-action: ours to the client, and the client's own onward ones.
	const policy = "Content-Security-Policy"
	targets := "form-action 'self' https: http:"
	if !strings.HasPrefix(c.Redirect.Scheme, "http") {
		targets += " " + c.Redirect.Scheme + ":"
	}
	w.Header().Set(policy, strings.Replace(w.Header().Get(policy), "form-action 'self'", targets, 1))
	templ.Handler(render.Consent(page), templ.WithStatus(status)).ServeHTTP(w, r)
}

// stop draws why the sign-in cannot go on.
func (d *door) stop(w http.ResponseWriter, r *http.Request, err error) {
	e := fault.Explain(r.Context(), d.Log, err)
	status, message := e.Code.Status(), "end.trouble"
	switch e.Code {
	case auth.InvalidClient:
		status, message = http.StatusBadRequest, "consent.unknown"
	case auth.InvalidRedirectURI:
		status, message = http.StatusBadRequest, "consent.elsewhere"
	case auth.InvalidDocument:
		status, message = http.StatusBadRequest, "consent.document"
	case fault.RateLimited:
		message = "end.busy"
	case fault.Unavailable: // the browser keeps the post, whose key must be in no page
		message = "end.away"
	}
	wire.SetRetryAfter(w, e)
	frame := d.frame(r)
	page := render.EndPage{Frame: frame, Tone: render.Trouble, Headline: frame.T(message), Text: frame.T(message + ".text")}
	if e.Code == auth.InvalidDocument { // for the app's makers, so it stays in English
		page.Text += " " + render.Isolate(e.Detail)
	}
	templ.Handler(render.End(page), templ.WithStatus(status)).ServeHTTP(w, r.WithContext(context.WithoutCancel(r.Context()))) // a body that is cut ends the context
}

func (d *door) frame(r *http.Request) render.Frame {
	words := d.Locales.Pick(r.Header.Get("Accept-Language"))
	return render.Frame{
		Locale: words, Assets: d.Assets, Organization: d.Organization.Name, Contact: d.Organization.Contact,
		PrivacyURL: cmp.Or(d.Organization.PrivacyURL, d.BaseURL.Path+"/privacy?lang="+words.Lang),
	}
}
