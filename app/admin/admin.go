// Package admin is the door for admins: the dashboard, with a file for each action.
package admin

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/jonboulle/clockwork"

	"sayso/app/ask"
	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/app/keys"
	"sayso/app/notify"
	"sayso/app/operator"
	"sayso/app/results"
	"sayso/app/usage"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/locale"
)

// Parts are what the door works with.
type Parts struct {
	Ask      *ask.Service
	Keys     *keys.Service
	Notify   *notify.Service
	Operator *operator.Service
	Results  *results.Service
	Usage    *usage.Service
	SignIns  *identity.SignIns
	Gates    *gate.Service
	// Served are the gates of this process.
	Served            gate.Set
	UpstreamConnected func(gateName string) bool
	Browsers          *auth.Browsers
	Assets            *render.Assets
	Locales           *locale.Set
	BaseURL           *url.URL
	Organization      string
	Limits            guard.Limits
	Clients           *guard.Clients
	Clock             clockwork.Clock
	Log               *slog.Logger
}

type door struct {
	Parts
	origins *http.CrossOriginProtection
}

type action func(*visit) error

var errNoPage = fault.New(fault.NotFound, "There is nothing at this address.")

// Register adds the routes under /admin.
func Register(mux *http.ServeMux, p Parts) error {
	origins, err := auth.OwnOriginOnly(p.BaseURL)
	if err != nil {
		return err
	}
	d := &door{p, origins}
	for pattern, do := range routes {
		mux.Handle(pattern, d.handle(do))
	}
	return nil
}

func (d *door) handle(do action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := &visit{door: d, w: w, r: r, ctx: fault.BeginCall(r.Context())}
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
	if err := v.Limits.Address.Take(v.Clients.Address(v.r)); err != nil {
		return err
	}
	if v.origins.Check(v.r) != nil {
		return fault.New(fault.Forbidden, "The dashboard takes no orders from pages of another site. Nothing was changed.")
	}
	if v.r.Method != http.MethodPost {
		return nil
	}
	// Revoking a key takes many writes, and a closed tab must not leave it half done.
	v.ctx = context.WithoutCancel(v.ctx)
	return wire.ParseForm(v.w, v.r, wire.MaxBodyBytes)
}
