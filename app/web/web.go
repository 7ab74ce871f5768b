// Package web is the door for people: a link, as pages and as JSON.
package web

import (
	"encoding/hex"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"sayso/app/ask"
	"sayso/app/auth"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/notify"
	"sayso/app/operator"
	"sayso/app/person"
	"sayso/render"
	"sayso/render/locale"
	"sayso/render/typed"
)

// Parts are what the door works with.
type Parts struct {
	Ask            *ask.Service
	Notify         *notify.Service
	Operator       *operator.Service
	Person         *person.Service
	Browsers       *auth.Browsers
	Log            *slog.Logger
	Locales        *locale.Set
	Assets         *render.Assets
	BaseURL        *url.URL
	Organization   config.Organization
	Retention      config.Retention
	Audit          config.Audit
	CanMail        bool
	OtherChannels  []string // those beside mail
	AllowedOrigins []string
	Limits         guard.Limits
	Clients        *guard.Clients
	BotCheck       *guard.BotCheck
}

type door struct {
	Parts
	origins  *http.CrossOriginProtection
	shared   *sharedPages
	channels render.Channels
}

const sendRoute = "POST /r/{token}"

// Register adds the routes of links, and the page for all that has no route.
func Register(mux *http.ServeMux, p Parts) error {
	origins, err := auth.OwnOriginOnly(p.BaseURL)
	if err != nil {
		return err
	}
	d := &door{p, origins, newSharedPages(), channelsOf(p)}
	mux.Handle("GET /assets/{version}/{name}", p.Assets)
	mux.Handle("GET /r/{token}", d.withLink((*visit).show))
	mux.Handle("GET /r/{token}/{$}", d.withLink((*visit).show))
	mux.Handle(sendRoute, d.withLink((*visit).receive))
	mux.Handle("POST /r/{token}/files", d.withLink((*visit).upload))
	mux.Handle("GET /r/{token}/attachments/{number}", d.withLink((*visit).sendAttachment))
	mux.HandleFunc("GET /r/{fingerprint}/ended", d.probe)
	mux.HandleFunc("OPTIONS /r/", d.preflight)
	mux.Handle("GET /r/{token}/report", d.withLink((*visit).showReport))
	mux.Handle("POST /r/{token}/report", d.withLink((*visit).receiveReport))
	mux.Handle("GET /r/{token}/report/sent", d.withLink((*visit).showReported))
	mux.HandleFunc("GET /privacy", d.privacy)
	mux.HandleFunc("GET /opt-out/{token}", d.optOut)
	mux.HandleFunc("POST /opt-out/{token}", d.optOut)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		d.newVisit(w, r).fail(fault.New(fault.NotFound, "There is nothing at this address."))
	})
	return nil
}

// withLink finds the link of a request, and hands over to action.
func (d *door) withLink(action func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := d.newVisit(w, r)
		carriesFile := strings.HasSuffix(r.Pattern, "/files") || strings.Contains(r.Pattern, "/attachments/")
		shared := (v.speaksJSON() || carriesFile) && d.share(w, r)
		if !shared && !v.speaksJSON() { // a sign-in counts only for our own pages, which show what is decided on
			v.cookie = auth.Cookie(r, identity.Inbox)
		}
		err := v.admit()
		if err == nil && !shared && d.origins.Check(r) != nil {
			err = fault.New(fault.Forbidden, "This link takes no answers from pages of another site.")
		}
		if err == nil {
			err = action(v)
		}
		if err == nil {
			return
		}
		if gone := v.unshareLink(); fault.Is(gone, fault.NotFound) { // the failure's page would show what has been deleted
			err = gone
		}
		v.fail(err)
	}
}

// readToken drops the punctuation and capitals that chat programs and people add to a link.
func (v *visit) readToken() {
	v.token = typed.Token(v.r.PathValue("token"))
}

func (v *visit) open() error {
	lookUp := v.Ask.LinkWithSignIn
	if v.r.Pattern == sendRoute && v.bodyType() == formType {
		lookUp = v.Ask.SharedLink
	}
	link, err := lookUp(v.r.Context(), v.token, v.cookie)
	if err == nil {
		v.useLink(link)
	}
	return err
}

func (v *visit) useLink(link *ask.Link) {
	v.link = link
	v.announceSuccessor()
	var own string
	if p := v.link.Recipient; p != nil {
		own = p.Locale
		v.useZone(p.TimeZone)
	}
	v.useZone(v.r.URL.Query().Get(render.InputZone))
	v.locale = v.Locales.Pick(own, v.link.Content.Locale, v.r.Header.Get("Accept-Language"))
}

// draftName is not the token itself, which would outlive the tab in the device's storage.
func (v *visit) draftName() string { return hex.EncodeToString(keyring.Hash("draft " + v.token)[:12]) }
