package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestTheTypeScriptSDKSignsInAtAGate(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{"at the root": "", "under a path that alone is proxied": "/tools/ask"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			upstream := serve(t) // another Sayso, since sign-in.js calls one of its tools
			settings := fmt.Sprintf("url: %q, headers: {Authorization: Bearer %s}, %s", upstream.URL+"/mcp", upstream.Key, allowEveryTool)
			s := serveShopGateBehind(t, settings, path, func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if !strings.HasPrefix(r.URL.Path, path+"/") {
					pass = http.NotFoundHandler()
				}
				pass.ServeHTTP(w, r)
			})
			client := startCommand(t, nodeCommand(t, "@modelcontextprotocol/client", "--input-type=module", "-e", testdata("sign-in.js"), s.gatewayURL()))
			open(t, client.logged(`Open (\S+)\n`)[1]).connect(s.Key, "Signed in")
			if code := client.wait(); code != 0 {
				t.Fatalf("exit code %d", code)
			}
			seen := decode[struct {
				RequestID string `json:"requestId"`
				Refreshed bool   `json:"refreshed"`
			}](t, []byte(client.Stdout.String()))
			if title := (request{server: upstream, ID: seen.RequestID}).status().Title; title != "Where to?" || !seen.Refreshed {
				t.Errorf("got %q and %+v", title, seen)
			}
		})
	}
}
