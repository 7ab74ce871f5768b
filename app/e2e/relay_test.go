package e2e

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"sayso/app/wire"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheRelayAsksThroughARemoteServerAndKeepsNoData(t *testing.T) {
	t.Parallel()
	s := serveUnder(t, "/ask")
	in := install(t, "SAYSO_API_KEY="+s.Key)
	agent := mcpAgent(t, &mcp.CommandTransport{Command: in.command("mcp", "--url", s.URL)})
	created := decode[wire.Created](t, must(agent.create(`{"title":"Where to?"}`)))
	answerByJSON(t, created.Links[0].URL, `{"data":{"answer":"Lisbon"}}`)
	wantJSON(t, onlyResponse(t, decode[wire.Status](t, must(agent.await(created.RequestID)))).Data, `{"answer":"Lisbon"}`)
	if _, err := os.Stat(in.DataDir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("looking for a data directory gave %v", err)
	}
}

func TestTheRelayAnswersAnOlderClientOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	s := serve(t)
	relay := func(key, url string, wants ...string) {
		t.Helper()
		cmd := install(t, "SAYSO_API_KEY="+key).command("mcp", "--url", url)
		cmd.Stdin = strings.NewReader(
			`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"e2e","version":"1"}}}
			{"jsonrpc":"2.0","method":"notifications/initialized"}
			{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"createRequest","arguments":{"title":"Where to?"}}}`)
		out, _ := cmd.CombinedOutput() // what it says is checked
		for _, want := range wants {
			if !bytes.Contains(out, []byte(want)) {
				t.Errorf("no %s in:\n%s", want, out)
			}
		}
	}
	relay(s.Key, s.URL+"/", `"protocolVersion":"2025-06-18"`, `"id":2,"result"`, `"requestId":"req_`)
	relay("sayso_wrong", s.URL, `"id":1,"error"`, `"id":2,"error"`, "sayso: "+s.URL+" refused the key in SAYSO_API_KEY")
	relay(s.Key, s.URL+"/mcp", `"id":2,"error"`, "base_url, without /mcp")
	relay("", s.URL, "--url needs an API key in SAYSO_API_KEY")
	relay(s.Key, "", "--url is empty")
	relay(s.Key, "ask.example.org", "--url: use an http or https URL")
	s.stop(os.Kill)
	relay(s.Key, s.URL, `"id":2,"error"`, "Cannot reach "+s.URL)
}
