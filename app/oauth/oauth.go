// Package oauth is the door through which an MCP client signs in. Its rules are in auth.
package oauth

import (
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json"

	"sayso/app/auth"
	"sayso/app/config"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/locale"
	"sayso/store"
)

// maxBodyBytes is ample for a registration, and strangers may send one.
const maxBodyBytes = 16_000

// Parts are what the door works with.
type Parts struct {
	*auth.OAuth
	// Gates has the name of each that takes tokens, by its resource.
	Gates        map[string]string
	Locales      *locale.Set
	Assets       *render.Assets
	Organization config.Organization
}

type door struct {
	Parts
	origins *http.CrossOriginProtection
}

// Register adds the routes under base_url.
func Register(mux *http.ServeMux, p Parts) error {
	origins, err := auth.OwnOriginOnly(p.BaseURL)
	if err != nil {
		return err
	}
	d := &door{p, origins}
	registerMetadata(mux, p.OAuth)
	mux.HandleFunc("GET /authorize", d.authorize)
	mux.HandleFunc("POST /authorize", d.authorize)
	mux.Handle("/register", d.endpoint(http.StatusCreated, d.register))
	mux.Handle("/token", d.endpoint(http.StatusOK, d.token))
	mux.Handle("/revoke", d.endpoint(http.StatusOK, d.revoke))
	return nil
}

func (d *door) register(r *http.Request) (any, error) {
	// It writes for a stranger, so it has the low limit.
	if err := d.Limits.Failures.Take(d.Clients.Address(r)); err != nil {
		return nil, err
	}
	var in wire.ClientMetadata
	if err := json.UnmarshalRead(r.Body, &in); err != nil {
		return nil, busyOr(err, fault.New(auth.InvalidClientMetadata, "Send a JSON object of at most %d bytes, with client_name as a string and redirect_uris as a list.", maxBodyBytes))
	}
	return d.Register(r.Context(), in)
}

func (d *door) token(r *http.Request) (any, error) {
	client, err := d.caller(r)
	if err != nil {
		return nil, err
	}
	return d.Exchange(r.Context(), client, r.PostForm)
}

func (d *door) revoke(r *http.Request) (any, error) {
	client, err := d.caller(r)
	if err != nil {
		return nil, err
	}
	return struct{}{}, d.Revoke(r.Context(), client, r.PostForm.Get("token"))
}

// caller reads a request's form, and returns the client that sent it.
func (d *door) caller(r *http.Request) (store.Client, error) {
	if err := r.ParseForm(); err != nil || len(r.PostForm) == 0 {
		return store.Client{}, busyOr(err, fault.New(fault.InvalidRequest, "Send a body of at most %d bytes, as application/x-www-form-urlencoded.", maxBodyBytes))
	}
	id, secret, basic := r.BasicAuth()
	if basic {
		id, _ = url.QueryUnescape(id) // RFC 6749 has it escaped, which changes only a URL. One that is not is unknown
	} else {
		id, secret = r.PostForm.Get("client_id"), r.PostForm.Get("client_secret")
	}
	return d.Client(r.Context(), id, secret)
}

// busyOr keeps a client from taking a busy server for a fault of its own, on which it would drop its token.
func busyOr(err, unreadable error) error {
	if fault.Is(err, fault.RateLimited) {
		return err
	}
	return unreadable
}

// endpoint is a route for programs: a POST that is answered in JSON.
func (d *door) endpoint(status int, do func(*http.Request) (any, error)) http.Handler {
	return shared(http.MethodPost, func(w http.ResponseWriter, r *http.Request) {
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		var out any
		err := d.Limits.Address.Take(d.Clients.Address(r))
		if err == nil {
			out, err = do(r)
		}
		if err != nil {
			refuse(w, fault.Explain(r.Context(), d.Log, err))
			return
		}
		wire.Respond(w, status, out)
	})
}

func refuse(w http.ResponseWriter, e *fault.Error) {
	status, code := http.StatusBadRequest, string(e.Code)
	switch e.Code {
	case auth.InvalidClient:
		status = http.StatusUnauthorized
		w.Header().Set("WWW-Authenticate", `Basic realm="sayso"`)
	case fault.MethodNotAllowed:
		status, code = e.Code.Status(), string(fault.InvalidRequest)
	case fault.RateLimited, fault.Unavailable:
		status, code = e.Code.Status(), "temporarily_unavailable"
	case fault.Internal:
		status, code = e.Code.Status(), "server_error"
	}
	wire.SetRetryAfter(w, e)
	wire.Respond(w, status, wire.OAuthError{Code: code, Description: e.Detail})
}

// shared serves one method to pages of any site too, since some clients sign in from a browser. No cookie is at stake.
func shared(method string, next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		switch r.Method {
		case method:
			next(w, r)
		case http.MethodOptions:
			w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type, MCP-Protocol-Version")
			w.WriteHeader(http.StatusNoContent)
		default:
			w.Header().Set("Allow", method)
			refuse(w, fault.New(fault.MethodNotAllowed, "This path takes %s.", method))
		}
	}
}
