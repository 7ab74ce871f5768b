package auth

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/config"
	"sayso/app/fault"
)

// Nothing here dials: the real hosts meet only the checks.
func TestTheDefaultsLetInTheWellKnownClients(t *testing.T) {
	defaults := config.Default().OAuth
	o := &OAuth{RedirectHosts: defaults.RedirectHosts}
	for uri, want := range map[string]bool{
		"https://vscode.dev/redirect": true, "https://insiders.vscode.dev/redirect": true, "http://127.0.0.1:33418/": true,
		"https://www.cursor.com/agents/mcp/oauth/callback": true, "cursor://anysphere.cursor-mcp/oauth/callback": true, "http://localhost:8787/callback": true,
		"cursor://anysphere.cursor-mcp/oauth/callback/x": false, "cursor://other/oauth/callback": false, "cursor://vscode.dev/redirect": false,
		"vscode://localhost/cb": false, "https://forum.cursor.com/cb": false,
	} {
		if got := o.allowedRedirect(uri) != nil; got != want {
			t.Errorf("a redirect to %s: got %v, want %v", uri, got, want)
		}
	}
	documents := NewDocuments(defaults.MetadataHosts, nil, nil, nil)
	for id, want := range map[string]bool{
		"https://claude.ai/oauth/claude-code-client-metadata": true, "https://chatgpt.com/oauth/codex/client.json": true,
		"https://vscode.dev/oauth/client-metadata.json": true, "https://cursor.com/oauth/mcp-client.json": true, "https://Claude.AI/a": true,
		"https://claude.ai.other.example/a": false, "https://a.claude.ai/a": false, "https://claude.ai@other.example/a": false, "https://localhost/a": false,
		`https://claude.ai\@other.example/a`: false, "https://claude.aİ/a": false, "https://claude.ai": false, "https://claude.ai/": false, "https://claude.ai/?a": false,
		"https://claude.ai/a#": false, "https://claude.ai/a/%2e%2e/b": false, "http://claude.ai/a": false, "https://claude.ai/" + strings.Repeat("a", 500): false,
	} {
		u, err := parseDocumentID(id)
		if got := err == nil && documents.turnsOf(u.Hostname()) != nil; got != want {
			t.Errorf("fetching %s: got %v, want %v", id, got, want)
		}
	}
}

const (
	exampleID    = "https://agent.example/client.json"
	exampleStart = `{"client_id":"` + exampleID + `","redirect_uris":["http://localhost/callback"]`
)

// documentFlaws has further members of a document, and what they make wrong with it.
var documentFlaws = map[string]string{
	`"logo_uri":"https://agent.example/a.png","grant_types":["authorization_code","urn:other"]`:                         "",
	`"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["none","private_key_jwt"]`: "",
	`"token_endpoint_auth_method":"private_key_jwt"`:                                                                    `"none"`,
	`"token_endpoint_auth_methods_supported":["none","client_secret_post"]`:                                             "client_secret",

	`"client_secret":""`: "client_secret", `"grant_types":["client_credentials"]`: "code flow", `"response_types":[]`: "code flow",
	`"client_name":"` + strings.Repeat("a", 101) + `"`: "client_name", `"client_id":"https://other.example/a"`: "no JSON",
}

func TestWhatADocumentMayHave(t *testing.T) {
	for members, want := range documentFlaws {
		_, err := parseDocument(exampleID, []byte(exampleStart+","+members+"}"))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(fault.From(err).Detail, want) {
			t.Errorf("%s: got %v, want %q", members, err, want)
		}
	}
}

func TestHowLongADocumentIsFresh(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"": time.Hour, "public, max-age=600": 10 * time.Minute, "Max-Age=0": 5 * time.Minute, "max-age=600, no-store": 5 * time.Minute,
		"max-age=99999999999999999999": 24 * time.Hour, "max-age=soon": time.Hour,
	} {
		if got := freshFor(header); got != want {
			t.Errorf("%q: got %s, want %s", header, got, want)
		}
	}
}

// FuzzDocument holds that an id which passes has its host where a reader sees it, and that a document which passes can be stored as it is.
func FuzzDocument(f *testing.F) {
	for members := range documentFlaws {
		f.Add(exampleID, exampleStart+","+members+"}")
	}
	f.Add("https://[::1]:8/a?b", `{"client_id":"https://[::1]:8/a?b","redirect_uris":["a b","c"]}`)
	f.Fuzz(func(t *testing.T, id, body string) {
		u, err := parseDocumentID(id)
		if err != nil {
			return
		}
		if !strings.HasPrefix(id, "https://"+u.Host+"/") || u.User != (*url.Userinfo)(nil) {
			t.Fatalf("%q is fetched from %q", id, u.Host)
		}
		metadata, err := parseDocument(id, []byte(body))
		if err != nil {
			return
		}
		if !slices.Equal(strings.Split(strings.Join(metadata.RedirectURIs, " "), " "), metadata.RedirectURIs) || strings.Contains(metadata.Name, "\n") {
			t.Fatalf("took %q", metadata)
		}
	})
}
