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

// shopGate is a server with the gate "shop", which its key may call and at which Kim approves.
type shopGate struct {
	*server
	smtp *mailtest.Server
}

// serveShopGate takes the gate's other settings, as the members of a YAML mapping in braces.
func serveShopGate(t *testing.T, settings string, env ...string) shopGate {
	t.Helper()
	file := filepath.Join(t.TempDir(), "config.yaml")
	err := os.WriteFile(file, []byte("gates: {shop: {keys: [agent], approvers: [kim@acme.example], "+settings+"}}"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	smtp := mailtest.Start(t, mailtest.Options{})
	env = append(env, "SAYSO_CONFIG="+file)
	return shopGate{install(t, append(env, smtp.Env()...)...).serve("agent"), smtp}
}

// serveShopGateBehind is serveShopGate for a server whose base_url is a path on a proxy.
func serveShopGateBehind(t *testing.T, settings, path string, meddle meddler) shopGate {
	t.Helper()
	front := httptest.NewUnstartedServer(nil)
	s := serveShopGate(t, settings, "SAYSO_BASE_URL=http://"+front.Listener.Addr().String()+path)
	startProxy(t, front, s.Listen, meddle)
	return s
}

func (s shopGate) gatewayURL() string { return s.URL + "/gates/shop/mcp" }

// decide answers Kim's nth question, counting from 1.
func (s shopGate) decide(n int, decision string) {
	s.t.Helper()
	answerByJSON(s.t, awaitMail(s.t, s.smtp, n).Link(), decision)
}

// withKey is for a client that sends none.
func (s shopGate) withKey(w http.ResponseWriter, r *http.Request, pass http.Handler) {
	r.Header.Set("Authorization", "Bearer "+s.Key)
	pass.ServeHTTP(w, r)
}
