package config

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

const metadataHostsPath = "oauth.metadata_hosts"

// OAuth is how MCP clients sign in.
type OAuth struct {
	// RedirectHosts are where a client may have its user sent back to. "loopback" stands for the user's machine on any port.
	// A URI in a program's own scheme is listed whole.
	RedirectHosts []string
	// MetadataHosts are those from which a client's metadata document is fetched.
	MetadataHosts []string
}

func defaultOAuth() OAuth {
	return OAuth{
		RedirectHosts: []string{
			"loopback", "claude.ai", "chatgpt.com", "vscode.dev", "insiders.vscode.dev", "www.cursor.com", "cursor://anysphere.cursor-mcp/oauth/callback",
		},
		MetadataHosts: []string{"claude.ai", "chatgpt.com", "vscode.dev", "insiders.vscode.dev", "cursor.com"},
	}
}

func (o *OAuth) settings() []setting {
	return []setting{
		{"oauth.redirect_hosts", into(&o.RedirectHosts, listOf(parseRedirectHost))},
		{metadataHostsPath, into(&o.MetadataHosts, parseMetadataHosts)},
	}
}

// finishOAuth takes an empty list in the file for none. The default in its place would call hosts that the operator meant to rule out.
func (l *loader) finishOAuth(o *OAuth) {
	hosts := l.values[metadataHostsPath]
	if hosts.present && strings.TrimSpace(hosts.text) == "" {
		o.MetadataHosts = nil
	}
}

// parseMetadataHosts takes "off" for none, since a variable that is empty keeps the default.
func parseMetadataHosts(text string) ([]string, error) {
	if strings.EqualFold(text, "off") {
		return nil, nil
	}
	return listOf(parseHost)(text)
}

// browserSchemes are those that a browser acts on itself, and hands to no program.
var browserSchemes = []string{"http", "https", "about", "blob", "data", "file", "filesystem", "ftp", "javascript", "vbscript", "view-source", "ws", "wss"}

func parseRedirectHost(text string) (string, error) {
	if !strings.Contains(text, "://") {
		return parseHost(text)
	}
	u, err := url.Parse(text)
	if err != nil || u.Scheme == "" || u.Host == "" || u.User != nil || strings.ContainsAny(text, `#\ *`) || slices.Contains(browserSchemes, u.Scheme) {
		return "", errors.New("use only the host's name, such as agents.example.org, or a whole URI in a program's own scheme, such as myapp://oauth/callback")
	}
	return text, nil
}
