package app

import (
	"net/url"

	"sayso/app/auth"
)

// oauth returns the rules by which MCP clients sign in.
func (a *App) oauth(base *url.URL, keys auth.Keys) (*auth.OAuth, error) {
	return &auth.OAuth{Keys: keys, Endpoints: []string{auth.MCPPath}, BaseURL: base, RedirectHosts: a.config.OAuth.RedirectHosts, Clock: a.clock, Log: a.log}, nil
}
