package app

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"sayso/app/api"
	"sayso/app/auth"
	"sayso/app/gateway"
	"sayso/app/guard"
	"sayso/app/mcp"
	"sayso/app/oauth"
	"sayso/app/web"
	"sayso/render"
)

const contentPolicy = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// MCP returns the door for agents.
func (a *App) MCP() *mcp.Server {
	return mcp.New(mcp.Parts{
		Presenter: a.Presenter(), Results: a.Results, Chat: a.Chat, Tasks: a.Tasks, Usage: a.Usage, Drain: a.core.Drain, Log: a.log, Version: Version(),
	})
}

// routes returns all the doors, under the path of baseURL.
func (a *App) routes(baseURL string, clients *guard.Clients, readiness http.Handler, gates servedGates) (http.Handler, error) {
	base, err := url.Parse(baseURL)
	if err != nil {
		return nil, err
	}
	logo, err := readLogo(a.config.Organization.Logo)
	if err != nil {
		return nil, err
	}
	keys := auth.Keys{DB: a.db, Limits: a.limits, Clients: clients}
	signIn, err := a.oauth(base, keys)
	if err != nil {
		return nil, err
	}
	browsers, err := a.browsers(base, clients)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	browsers.RegisterProvider(mux)
	mux.HandleFunc("GET /healthz", a.health)
	mux.Handle("GET /readyz", readiness)
	site := auth.Site{BaseURL: base, Listen: a.config.Listen}
	mux.Handle(auth.MCPPath, a.MCP().Handler(site, signIn))
	mux.HandleFunc(gateway.Path("{name}"), gateway.NotFound)
	gateNames := map[string]string{}
	for _, door := range gates.gateways {
		gateNames[signIn.Resource(gateway.Path(door.Gate.Name))] = door.Gate.Name
		signIn.Endpoints = append(signIn.Endpoints, gateway.Path(door.Gate.Name))
		mux.Handle(gateway.Path(door.Gate.Name), door.Handler(site, signIn))
	}
	mux.Handle("GET /llms.txt", mcp.Introduction(baseURL))
	api.Register(mux, api.Parts{
		Presenter: a.Presenter(), Results: a.Results, Notify: a.Notify, Gates: a.Gates, Served: gates.all, Log: a.log, Keys: keys, BaseURL: baseURL, Version: Version(),
	})
	pages := web.Parts{
		Ask: a.Ask, Notify: a.Notify, Operator: a.Operator, Person: a.Person, Browsers: browsers, Log: a.log,
		Locales: a.locales, Assets: render.NewAssets(base.Path, logo), BaseURL: base, Organization: a.config.Organization,
		Retention: a.config.Retention, Audit: a.config.Audit, AllowedOrigins: a.config.AllowedOrigins, Limits: a.limits, Clients: clients,
		CanMail: a.config.CanMail(), OtherChannels: a.config.Channels.Names(),
	}
	if a.config.Limits.Enabled {
		pages.BotCheck = &guard.BotCheck{Keyring: a.keyring}
	}
	consent := oauth.Parts{OAuth: signIn, Gates: gateNames, Locales: a.locales, Assets: pages.Assets, Organization: a.config.Organization}
	err = errors.Join(web.Register(mux, pages), oauth.Register(mux, consent), a.dashboard(mux, pages, gates), a.inbox(mux, pages))
	return secured(oauth.AtRoot(under(base.Path, a.withGatesAway(a.metrics.Measure(mux))), signIn), base.Scheme == "https"), err
}

// under serves a mux below a path. The mux's own redirect from the bare path would lead out of it.
func under(path string, mux http.Handler) http.Handler {
	stripped := http.StripPrefix(path, mux)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == path {
			http.Redirect(w, r, path+"/", http.StatusTemporaryRedirect)
			return
		}
		stripped.ServeHTTP(w, r)
	})
}

func secured(next http.Handler, https bool) http.Handler {
	headers := http.Header{
		"Cache-Control":           {"no-store"},
		"Content-Security-Policy": {contentPolicy},
		"X-Content-Type-Options":  {"nosniff"},
		"X-Frame-Options":         {"DENY"},
		"X-Robots-Tag":            {"noindex, nofollow"},
		"Permissions-Policy":      {"geolocation=(self), microphone=(), payment=()"},
		// Not no-referrer: on plain http that blanks Origin, and our own posts would look foreign.
		"Referrer-Policy": {"same-origin"},
	}
	if https {
		headers.Set("Strict-Transport-Security", "max-age=31536000")
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		maps.Copy(w.Header(), headers) // all replies share the values, which Set and Add replace and never change
		next.ServeHTTP(w, r)
	})
}

func readLogo(path string) (render.Logo, error) {
	if path == "" {
		return render.Logo{}, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return render.Logo{}, fmt.Errorf("organization.logo must be the path of a picture, since pages load nothing from other hosts: %w", err)
	}
	mediaType := http.DetectContentType(content)
	if strings.EqualFold(filepath.Ext(path), ".svg") {
		mediaType = "image/svg+xml"
	}
	if !strings.HasPrefix(mediaType, "image/") {
		return render.Logo{}, fmt.Errorf("organization.logo: %s is no PNG, JPEG, WebP, GIF or SVG picture", path)
	}
	return render.Logo{MediaType: mediaType, Content: content}, nil
}
