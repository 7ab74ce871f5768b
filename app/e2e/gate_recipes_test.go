package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// recipeProject returns a folder with each JavaScript block of docs/gates.md, in the file that its first line names.
func recipeProject(t *testing.T) string {
	t.Helper()
	files := map[string]string{"package.json": `{"type":"module"}`, "agent.js": testdata("recipe-agent.js"), "shop.js": testdata("recipe-shop.js")}
	doc := string(must(os.ReadFile(projectRoot + "/docs/gates.md")))
	for _, block := range regexp.MustCompile("(?s)```js\n// (\\S+)\n(.*?)```").FindAllStringSubmatch(doc, -1) {
		files[block[1]] = block[2]
	}
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(must(filepath.Abs(projectRoot+"/.ci/node_modules")), filepath.Join(dir, "node_modules")); err != nil {
		t.Fatal(err)
	}
	return dir
}

// recipeAgent is a framework that runs a recipe, with a stand-in model.
type recipeAgent struct {
	*process
	stdin io.Writer
}

func startRecipe(t *testing.T, npmPackage, file string) recipeAgent {
	t.Helper()
	cmd := nodeCommand(t, npmPackage, filepath.Join(recipeProject(t), "agent.js"), file)
	cmd.Env = []string{"OPENAI_AGENTS_DISABLE_TRACING=1", "LANGSMITH_TRACING=false"} // and none of the developer's keys
	stdin := must(cmd.StdinPipe())
	return recipeAgent{startCommand(t, cmd), stdin}
}

// begin has the model ask for a refund.
func (a recipeAgent) begin(callID, url, key string, amount int) {
	must(fmt.Fprintf(a.stdin, `{"callId":%q,"url":%q,"key":%q,"amount":%d}`+"\n", callID, url, key, amount))
}

// wantEnd waits for the end of a run, and checks which amounts were refunded and what the model was told.
func (a recipeAgent) wantEnd(callID string, refunds []int, told ...string) {
	a.t.Helper()
	run := decode[struct {
		Told    string `json:"told"`
		Refunds []int  `json:"refunds"`
	}](a.t, []byte(a.printed(`\{"callId":"`+callID+`".*\n`)))
	if !slices.Equal(run.Refunds, refunds) {
		a.t.Errorf("%s: refunded %v, want %v", callID, run.Refunds, refunds)
	}
	wantIn(a.t, run.Told, told...)
}

// shortenWaits lets a call come back as pending within a test's time. It writes each body to seen.
func shortenWaits(seen io.Writer) meddler {
	return func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			panic(http.ErrAbortHandler)
		}
		must(seen.Write(body))
		body = bytes.Replace(body, []byte(`"wait":50`), []byte(`"wait":0.1`), 1)
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
		pass.ServeHTTP(w, r)
	}
}

func TestTheDocumentedRecipesRunOnlyWhatTheGateAllows(t *testing.T) {
	t.Parallel()
	const (
		rules    = `rules: [{when: "args.amount <= 50", then: allow}, {when: "args.amount > 5000", then: deny}]`
		notAsked = "Nothing ran: the gate could not be asked."
	)
	for npmPackage, file := range map[string]string{"@openai/agents": "openai-agents.js", "@langchain/langgraph": "langgraph.js"} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			agent := startRecipe(t, npmPackage, file)
			var bodies output
			s := serveShopGateBehind(t, rules, "", shortenWaits(&bodies))
			url := s.URL + "/v1/gates/shop/calls"

			agent.begin("allowed", url, s.Key, 20)
			agent.wantEnd("allowed", []int{20}, "Refunded 20 of order 7.")

			agent.begin("denied", url, s.Key, 9000)
			agent.wantEnd("denied", nil, "Nothing ran: the operator's rules forbid this call.")

			agent.begin("edited", url, s.Key, 120)
			eventually(t, func() error { return wantCount(min(strings.Count(bodies.String(), `"callId":"edited"`), 2), 2) })
			s.decide(1, `{"decision":"approved","data":{"order":7,"amount":80}}`)
			agent.wantEnd("edited", []int{80}, "The approver changed the arguments", `"amount":80`, "do not call again", "Refunded 80 of order 7.")

			agent.begin("declined", url, s.Key, 130)
			s.decide(2, `{"decision":"declined","comment":"It was refunded in May."}`)
			agent.wantEnd("declined", nil, "Nothing ran", "It was refunded in May.")

			agent.begin("cancelled", url, s.Key, 140)
			awaitMail(t, s.smtp, 3)
			must(fmt.Fprintln(agent.stdin, "cancel"))
			agent.logged(`Asking the gate failed:.*Abort`)
			agent.wantEnd("cancelled", nil)

			agent.begin("wrong-key", url, "sayso_wrong", 20)
			agent.wantEnd("wrong-key", nil, notAsked)

			for i, reply := range []string{`{"decision":"maybe","arguments":{"amount":20}}`, `{"decision":"allow"}`, `null`, `<h1>Sign in</h1>`} {
				impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
				t.Cleanup(impostor.Close)
				callID := fmt.Sprint("unknown-reply-", i)
				agent.begin(callID, impostor.URL, s.Key, 20)
				agent.wantEnd(callID, nil, notAsked)
			}

			agent.begin("killed", "http://"+s.Listen+"/v1/gates/shop/calls", s.Key, 150)
			awaitMail(t, s.smtp, 4)
			s.stop(os.Kill)
			agent.wantEnd("killed", nil, notAsked)

			agent.begin("down", url, s.Key, 20)
			agent.wantEnd("down", nil, notAsked)
		})
	}
}
