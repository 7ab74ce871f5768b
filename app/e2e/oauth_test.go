package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"sayso/app/wire"
)

// serveUnder starts a server behind a proxy that passes on nothing outside the path.
func serveUnder(t *testing.T, path string) *server {
	t.Helper()
	return serveBehind(t, path, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !strings.HasPrefix(r.URL.Path, path+"/") {
			pass = http.NotFoundHandler()
		}
		pass.ServeHTTP(w, r)
	})
}

// connect enters a key on the consent page, and follows the browser to the client.
func (p *tab) connect(key, arrival string) {
	p.t.Helper()
	p.fill("API key", key)
	p.settle()
	p.mu.Lock()
	p.origins = append(p.origins, "") // from here on, other hosts are the point
	p.mu.Unlock()
	p.tap("Connect")
	p.see(arrival)
}

func TestTheTypeScriptSDKSignsIn(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*testing.T) *server{
		"at the root":                        func(t *testing.T) *server { return serve(t) },
		"under a path that alone is proxied": func(t *testing.T) *server { return serveUnder(t, "/tools/ask") },
		"under a path, with Host rewritten": func(t *testing.T) *server {
			return serveBehind(t, "/ask", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				r.Host = "" // the proxy then sends the listen address
				pass.ServeHTTP(w, r)
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t)
			client := startCommand(t, nodeCommand(t, "@modelcontextprotocol/client", "--input-type=module", "-e", testdata("sign-in.js"), s.URL+"/mcp"))
			p := open(t, client.logged(`Open (\S+)\n`)[1])
			p.see("Connect Trip planner to Sayso?", "a program on this device")
			p.connect(s.Key, "Signed in")
			if code := client.wait(); code != 0 {
				t.Fatalf("exit code %d", code)
			}
			seen := decode[struct {
				RequestID string `json:"requestId"`
				Refreshed bool   `json:"refreshed"`
			}](t, []byte(client.Stdout.String()))
			if title := (request{server: s, ID: seen.RequestID}).status().Title; title != "Where to?" || !seen.Refreshed {
				t.Errorf("got %q and %+v", title, seen)
			}
		})
	}
}

// nodeCommand runs Node.js where it finds an npm package. It skips the test if either is missing.
func nodeCommand(t *testing.T, npmPackage string, args ...string) *exec.Cmd {
	t.Helper()
	if runNode(t, npmPackage, `console.log(parseInt(process.versions.node) >= 22)`, nil) != "true" {
		skipWithout(t, "checks with MCP's own tools need Node.js 22 or later")
	}
	cmd := exec.CommandContext(t.Context(), "node", args...)
	cmd.Dir = projectRoot + "/.ci"
	return cmd
}

// consentLink registers a client, and returns where it would send its user.
func (s *server) consentLink(name, redirect string) string {
	s.t.Helper()
	metadata := wire.ClientMetadata{Name: name, RedirectURIs: []string{redirect}}
	client := decode[wire.Registration](s.t, s.call(http.MethodPost, "/register", string(wire.Encode(metadata))))
	return s.URL + "/authorize?response_type=code&code_challenge_method=S256&code_challenge=" + strings.Repeat("A", 43) + "&client_id=" + client.ID
}

func TestTheConsentPageWorksWithoutScriptForAClientThatRedirectsOnward(t *testing.T) {
	t.Parallel()
	home := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "Welcome back") }))
	t.Cleanup(home.Close)
	callback := httptest.NewServer(http.RedirectHandler(home.URL, http.StatusFound))
	t.Cleanup(callback.Close)
	s := serve(t)
	p := device{NoScript: true}.open(t, s.consentLink("Trip planner", callback.URL))
	p.connect("sayso_wrong", "This key is unknown")
	p.connect(s.Key, "Welcome back")
}

func TestTheConsentPageIsAccessible(t *testing.T) {
	t.Parallel()
	s := serveAsAcme(t)
	p := device{Width: 320}.open(t, s.consentLink(strings.Repeat("Donaudampfschiff", 6), "http://localhost:4000/callback"))
	p.tap("Connect")
	p.wantError("API key", "Enter your API key")
	p.settle()
	p.wantToFit()
	p.wantLargeTargets()
	p.wantNoViolations()
}
