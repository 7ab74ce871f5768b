// Package inbox is the door for a person who signs in: their list, their deputy and their sign-ins.
package inbox

import (
	"net/http"

	"github.com/jonboulle/clockwork"

	"sayso/app/auth"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/person"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/locale"
)

// mostFormBytes is far more than any of its forms holds.
const mostFormBytes = 16 << 10

// Parts are what the door works with.
type Parts struct {
	Person       *person.Service
	Browsers     *auth.Browsers
	Locales      *locale.Set
	Assets       *render.Assets
	Organization config.Organization
	Clock        clockwork.Clock
}

type door struct {
	Parts
	origins *http.CrossOriginProtection
}

type action func(*visit) error

// Register adds the routes under /inbox. No GET among them changes anything.
func Register(mux *http.ServeMux, p Parts) error {
	origins, err := auth.OwnOriginOnly(p.Browsers.BaseURL)
	if err != nil {
		return err
	}
	d := &door{p, origins}
	for pattern, do := range map[string]action{
		"GET /inbox/sign-in":          (*visit).offerSignIn,
		"POST /inbox/sign-in":         (*visit).mailLink,
		"GET /inbox/sign-in/{token}":  (*visit).showLink,
		"POST /inbox/sign-in/{token}": (*visit).spendLink,
		"POST /inbox/sign-out":        (*visit).signOut,

		"GET /inbox":               signedIn((*visit).list),
		"GET /inbox/{$}":           signedIn((*visit).list),
		"GET /inbox/deputy":        signedIn((*visit).showDeputy),
		"POST /inbox/deputy":       signedIn((*visit).nameDeputy),
		"POST /inbox/deputy/end":   signedIn((*visit).endAbsence),
		"GET /inbox/sign-ins":      signedIn((*visit).signIns),
		"POST /inbox/sign-ins/end": signedIn((*visit).endOtherSignIns),
	} {
		mux.Handle(pattern, d.handle(do))
	}
	return nil
}

func (d *door) handle(do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{door: d, w: w, r: r, cookie: auth.Cookie(r, identity.Inbox), words: d.Locales.Pick(r.Header.Get("Accept-Language"))}
		err := v.admit()
		if err == nil {
			err = do(v)
		}
		if err != nil {
			v.fail(err)
		}
	}
}

func (v *visit) admit() error {
	if err := v.Browsers.Limits.Address.Take(v.Browsers.Clients.Address(v.r)); err != nil {
		return err
	}
	if v.origins.Check(v.r) != nil {
		return fault.New(fault.Forbidden, "The inbox takes no orders from pages of another site.")
	}
	if v.r.Method != http.MethodPost {
		return nil
	}
	return wire.ParseForm(v.w, v.r, mostFormBytes)
}

// signedIn sends a browser to sign in first, also if its sign-in ends while the action runs.
func signedIn(do action) action {
	return func(v *visit) error {
		err := v.authenticate()
		if err == nil {
			err = v.checkDrawnFor()
		}
		if err == nil {
			err = do(v)
		}
		if fault.Is(err, fault.Unauthorized) {
			return v.toSignIn()
		}
		return err
	}
}

func (v *visit) authenticate() (err error) {
	v.person, err = v.Browsers.SignIns.Person(v.r.Context(), v.cookie)
	return err
}

func (v *visit) checkDrawnFor() error {
	if v.r.PostForm.Has(render.InputDrawnFor) && v.input(render.InputDrawnFor) != v.person.Address() {
		return fault.New(fault.Conflict, "This browser has signed in as someone else since the page was drawn.")
	}
	return nil
}
