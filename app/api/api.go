// Package api is the REST door.
package api

import (
	"bytes"
	"context"
	"log/slog"
	"net/http"
	"reflect"
	"strings"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/gate"
	"sayso/app/identity"
	"sayso/app/notify"
	"sayso/app/present"
	"sayso/app/results"
	"sayso/app/wire"
)

// Parts are what the door works with.
type Parts struct {
	Presenter        present.Presenter
	Results          *results.Service
	Notify           *notify.Service
	Gates            *gate.Service
	Served           gate.Set
	Log              *slog.Logger
	Keys             auth.Keys
	BaseURL, Version string
}

type door struct{ Parts }

// handler serves one route for a caller. It has written nothing if it returns an error.
type handler func(http.ResponseWriter, *http.Request, identity.Principal) error

// endpoint is a handler, with what it takes and gives. The types are for the OpenAPI document.
type endpoint struct {
	serve  handler
	status int
	input  reflect.Type
	// It gives JSON of the output type, or a file of one of the media types.
	output     reflect.Type
	mediaTypes []string
}

func shaped[In, Out any](status int) endpoint {
	return endpoint{status: status, input: reflect.TypeFor[In](), output: reflect.TypeFor[Out]()}
}

func download[In any](serve handler, mediaTypes ...string) endpoint {
	return endpoint{serve: serve, status: http.StatusOK, input: reflect.TypeFor[In](), mediaTypes: mediaTypes}
}

// Register adds the REST routes to mux.
func Register(mux *http.ServeMux, p Parts) {
	d := door{p}
	for _, route := range d.routes() {
		mux.Handle(route.pattern, d.authenticated(route.serve))
	}
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) { wire.Respond(w, http.StatusOK, openAPI(d.routes(), p)) })
	mux.Handle("/v1/", d.authenticated(func(w http.ResponseWriter, r *http.Request, _ identity.Principal) error { return noRoute(mux, w, r) }))
	mux.HandleFunc("GET /files/{id}/{until}/{token}", d.signedFile)
	mux.HandleFunc("GET /.well-known/jwks.json", func(w http.ResponseWriter, _ *http.Request) { wire.Respond(w, http.StatusOK, p.Results.ReceiptKeys()) })
}

func (d door) authenticated(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		principal, err := d.Keys.Authenticate(r)
		if err == nil {
			err = h(w, r, principal)
		}
		if err != nil {
			wire.RespondProblem(w, fault.Explain(r.Context(), d.Log, err))
		}
	}
}

// operation is the endpoint of an operation: decode, do, respond.
func operation[In, Out any](
	status int, decode func(http.ResponseWriter, *http.Request, *In) error, do func(context.Context, identity.Principal, In) (Out, error),
) endpoint {
	e := shaped[In, Out](status)
	e.serve = func(w http.ResponseWriter, r *http.Request, p identity.Principal) error {
		var in In
		if err := decode(w, r, &in); err != nil {
			return err
		}
		if target, ok := any(&in).(interface{ SetID(string) }); ok {
			target.SetID(r.PathValue("id"))
		}
		out, err := do(fault.BeginCall(r.Context()), p, in)
		if err == nil {
			wire.Respond(w, status, out)
		}
		return err
	}
	return e
}

// fromEither reads an input that may be left out, or come as a query or as a body.
func fromEither[In any](w http.ResponseWriter, r *http.Request, in *In) error {
	body, err := wire.ReadBody(w, r)
	if err == nil && len(bytes.TrimSpace(body)) > 0 {
		err = wire.Decode(body, in)
	}
	if err != nil || r.URL.RawQuery == "" {
		return err
	}
	return wire.DecodeQuery(r.URL.Query(), in)
}

func fromBody[In any](w http.ResponseWriter, r *http.Request, in *In) error {
	body, err := wire.ReadBodyUpTo(w, r, wire.BodyLimit(in))
	if err != nil {
		return err
	}
	return wire.Decode(body, in)
}

func withIdempotencyHeader(w http.ResponseWriter, r *http.Request, in *wire.CreateInput) error {
	if err := fromBody(w, r, in); err != nil {
		return wire.AdviseUpload(err)
	}
	header := wire.IdempotencyKey(r)
	if header != "" && in.IdempotencyKey != "" && header != in.IdempotencyKey {
		return fault.At(fault.InvalidRequest, "/idempotencyKey", "This differs from the Idempotency-Key header. Give only one of them.")
	}
	if header != "" {
		in.IdempotencyKey = header
	}
	return nil
}

// noRoute answers in JSON where the mux would in plain text.
func noRoute(mux *http.ServeMux, w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPatch, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != r.Pattern {
			allowed = append(allowed, method)
		}
	}
	if allowed == nil {
		return fault.New(fault.NotFound, "There is no such route. Requests are at /v1/requests.")
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return fault.New(fault.MethodNotAllowed, "This path takes %s. A request is read at GET /v1/requests/{id}/status.", strings.Join(allowed, " and "))
}
