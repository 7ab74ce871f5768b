package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"sayso/delivery/mail/mailtest"
)

const allowEveryTool = `rules: [{then: allow}]`

// gateServer is a server with the gate "shop", which its key may call and at which Kim approves.
type gateServer struct {
	*server
	smtp *mailtest.Server
}

// serveGate takes the gate's other settings, as the members of a YAML mapping in braces.
func serveGate(t *testing.T, settings string, env ...string) gateServer {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	err := os.WriteFile(file, []byte("gates: {shop: {keys: [agent], approvers: [kim@acme.example], "+settings+"}}"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	smtp := mailtest.Start(t, mailtest.Options{})
	env = append(env, "SAYSO_CONFIG="+file)
	return gateServer{install(t, append(env, smtp.Env()...)...).serve("agent"), smtp}
}

// serveGateBehind is serveGate for a server whose base_url is a path on a proxy.
func serveGateBehind(t *testing.T, settings, path string, meddle meddler) gateServer {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	s := serveGate(t, settings, "SAYSO_BASE_URL=http://"+front.Listener.Addr().String()+path)
	startProxy(t, front, s.Listen, meddle)
	return s
}

func (s gateServer) gatewayURL() string { return s.URL + "/gates/shop/mcp" }

// decide answers Kim's nth question, counting from 1.
func (s gateServer) decide(n int, decision string) {
	s.t.Helper()
	answerByJSON(s.t, awaitMail(s.t, s.smtp, n).Link(), decision)
}

// withKey is for a client that sends none.
func (s gateServer) withKey(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	r.Header.Set("Authorization", "Bearer "+s.Key)
	pass.ServeHTTP(w, r)
}
