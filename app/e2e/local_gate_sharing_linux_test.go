package e2e

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/upstream/upstreamtest"
)

func TestLocalGatesWithOtherUpstreamsShareNoQuestion(t *testing.T) {
	t.Parallel()
	browser, shop := newOwnBrowser(t), upstreamtest.New(t)
	in, elsewhere := install(t, browser.variable()), t.TempDir()
	must(0, os.Symlink(must(filepath.Abs("testdata")), filepath.Join(elsewhere, "testdata"))) // the shop is this test's binary, which reads that
	links := map[string]bool{}
	for i, c := range []struct{ database, folder string }{{"staging", "."}, {"prod", "."}, {"prod", elsewhere}} {
		gate := in.command(append([]string{"gate", "--to", "Ava", "--env", "DB=" + c.database}, shop.Flags()...)...)
		gate.Dir = c.folder
		session := must(sdk.NewClient(&sdk.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: gate}, nil))
		t.Cleanup(func() { _ = session.Close() })
		go func() { _, _ = session.CallTool(t.Context(), &sdk.CallToolParams{Name: "restock"}) }()
		links[browser.link(i+1)] = true
		if len(links) != i+1 {
			t.Fatalf("%v joined the question of another upstream", c)
		}
	}
}

func TestALocalHookNeedsNoPortForAnAllowedCall(t *testing.T) {
	t.Parallel()
	taken := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))
	defer taken.Close()
	allowed := install(t, "SAYSO_LISTEN="+taken.Addr().String()).startHook("--to", "Ava", "--allow", "Bash")
	if allowed.wait() != 0 || strings.Contains(allowed.Stdout.String(), "deny") {
		t.Errorf("it blocked the call: %s", allowed.Stderr.String())
	}
}

func TestAProcessThatStandsInTellsAGatesCallersToComeBack(t *testing.T) {
	t.Parallel()
	browser := newOwnBrowser(t)
	install(t, browser.variable()).startHook("--to", "Ava")
	base, _, _ := strings.Cut(browser.link(1), "/r/")
	for _, path := range []string{"/v1/gates/shop/calls", "/gates/shop/mcp"} {
		response, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodPost, base+path, nil)))
		must(0, err)
		must(0, response.Body.Close())
		if response.StatusCode != http.StatusServiceUnavailable {
			t.Errorf("%s: %s", path, response.Status)
		}
	}
}
