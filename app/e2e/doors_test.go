package e2e

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sayso/app/wire"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func testdata(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

// agent is the two calls that an agent needs, through one of the doors.
type agent struct {
	create func(body string) ([]byte, error)
	await  func(id string) ([]byte, error)
}

func restAgent(s *server) agent {
	return agent{
		create: func(body string) ([]byte, error) { return s.try(http.MethodPost, "/v1/requests", body) },
		await: func(id string) ([]byte, error) {
			return s.try(http.MethodGet, "/v1/requests/"+id+"/status?wait=50&until=end", "")
		},
	}
}

func mcpAgent(t *testing.T, transport mcp.Transport) agent {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "e2e", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() }) // the server has been killed by then
	call := func(tool, arguments string) ([]byte, error) {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
		if err != nil {
			return nil, err
		}
		body := must(json.Marshal(result.StructuredContent))
		if result.IsError {
			return nil, errors.New(string(body))
		}
		return body, nil
	}
	return agent{
		create: func(body string) ([]byte, error) { return call("createRequest", body) },
		await: func(id string) ([]byte, error) {
			return call("getStatus", fmt.Sprintf(`{"requestId":%q,"wait":50,"until":"end"}`, id))
		},
	}
}

func httpAgent(t *testing.T, s *server) agent {
	return mcpAgent(t, &mcp.StreamableClientTransport{Endpoint: s.URL + "/mcp", HTTPClient: &http.Client{Transport: bearer(s.Key)}})
}

func TestAnAgentAsksAndAPersonAnswers(t *testing.T) {
	t.Parallel()
	doors := map[string]func(*testing.T) agent{
		"MCP over stdio": func(t *testing.T) agent {
			return mcpAgent(t, &mcp.CommandTransport{Command: install(t).command("mcp")})
		},
		"MCP over HTTP": func(t *testing.T) agent { return httpAgent(t, serve(t)) },
		"REST":          func(t *testing.T) agent { return restAgent(serve(t)) },
		"under a path": func(t *testing.T) agent {
			return httpAgent(t, serveBehind(t, "/ask", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
				if !strings.HasPrefix(r.URL.Path, "/ask/") {
					t.Errorf("%s is outside base_url", r.URL)
				}
				pass.ServeHTTP(w, r)
			}))
		},
	}
	for name, connect := range doors {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			agent := connect(t)
			body, err := agent.create(testdata("shipping.json"))
			if err != nil {
				t.Fatal(err)
			}
			created := decode[wire.Created](t, body)
			p := open(t, created.Links[0].URL)
			returned := make(chan error, 1)
			go func() {
				body, err = agent.await(created.RequestID)
				returned <- err
			}()

			p.see("Maya in IT", "Where should we ship your laptop?", "It leaves our warehouse on Monday.", "Jordan Lee")
			p.fill("Delivery address", "12 Rue Oberkampf, Paris")
			p.tap("German")
			p.tap("No")
			p.fill("Monitors", "2")
			p.key("Not before", "03012027")
			if len(returned) > 0 {
				t.Fatal("the agent's call returned before the answer")
			}
			p.send()
			p.see("12 Rue Oberkampf, Paris", "1 March 2027")

			if err := <-returned; err != nil {
				t.Fatal(err)
			}
			// The SDK's client keeps no order of keys, so they are sorted for every door.
			data := decode[map[string]any](t, onlyResponse(t, decode[wire.Status](t, body)).Data)
			wantJSON(t, must(json.Marshal(data)),
				`{"address":"12 Rue Oberkampf, Paris","dock":false,"keyboard":"German","monitors":2,"notBefore":"2027-03-01"}`)
		})
	}
}
