package mcp

import (
	"context"
	"net/http"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/auth"
	"sayso/app/fault"
	"sayso/app/wire"
)

// maxBodyBytes lets arguments just past the limit get a tool error.
const maxBodyBytes = wire.MaxCreateBytes + wire.MaxBodyBytes

// Handler serves Streamable HTTP to callers with a key, or a token that stands for one.
func (s *Server) Handler(site auth.Site, signIn *auth.OAuth) http.Handler {
	transport := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.sdk() }, &sdk.StreamableHTTPOptions{
		Stateless:                    true, // protocol 2026-07-28 needs it, and older clients take it too
		DisableLocalhostProtection:   true, // it refuses a public Host behind a proxy, so site checks that
		PropagateRequestCancellation: true,
		MaxRequestBodyBytes:          maxBodyBytes,
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		principal, err := signIn.Admit(w, r, site, auth.MCPPath)
		if err != nil {
			wire.RespondProblem(w, fault.Explain(r.Context(), s.Log, err))
			return
		}
		if err := readAhead(w, r); err != nil {
			wire.RespondProblem(w, fault.From(err))
			return
		}
		transport.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), principalKey{}, principal)))
	})
}

// readAhead reads the body for the SDK, which would name its own limit, and not say why a body was refused.
func readAhead(w http.ResponseWriter, r *http.Request) error {
	if r.ContentLength > maxBodyBytes {
		return wire.AdviseUpload(wire.ErrBodyTooLarge)
	}
	return wire.AdviseUpload(wire.ReadAhead(w, r, maxBodyBytes))
}
