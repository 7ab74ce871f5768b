package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sayso/delivery/mail/mailtest"
	"sayso/render/pagetest"
)

func TestGatesHoldRealCodingAgents(t *testing.T) {
	if *clientsDir == "" {
		t.Skip("it needs -clients: see docs/hooks.md")
	}
	inOwnNetwork(t, func(t *testing.T) {
		for _, client := range []codingAgent{claudeCode, codexCLI, geminiCLI} {
			t.Run(client.name, func(t *testing.T) {
				version := newWorkstation(t, client).launch("--version")
				t.Log(version.printed(`\d+\.\d+\.\d+`))
				runTrials(t, "hook", client, hookTrials)
				runTrials(t, "managed", client, managedTrials)
				runTrials(t, "bypass", client, bypassTrials)
				if client.name != geminiCLI.name {
					runTrials(t, "gateway", client, gatewayTrials)
				}
			})
		}
	})
}

// trial is one turn of a client at a gate.
type trial struct {
	name string
	// only names the clients that it is for, if not all.
	only string
	run  func(w *workstation)
}

func runTrials(t *testing.T, door string, client codingAgent, trials []trial) {
	t.Run(door, func(t *testing.T) {
		for _, trial := range trials {
			if trial.only != "" && !strings.Contains(trial.only, client.name) {
				continue
			}
			t.Run(trial.name, func(t *testing.T) {
				t.Parallel()
				trial.run(newWorkstation(t, client))
			})
		}
	})
}

// gateServer has the gate "work", at which Kim approves.
type gateServer struct {
	*server
	smtp *mailtest.Server
}

// serveGate takes further settings of the gate, as lines of YAML.
func serveGate(t *testing.T, settings ...string) gateServer {
	settings = append(settings, "keys: [agent]", "approvers: [kim@acme.example]")
	config := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(config, fmt.Appendf(nil, "gates: {work: {%s}}\n", strings.Join(settings, ", ")), 0o600))
	smtp := mailtest.Start(t, mailtest.Options{})
	in := install(t, append(smtp.Env(), "SAYSO_CONFIG="+config)...)
	return gateServer{in.serve("agent"), smtp}
}

func (g gateServer) question() question {
	g.t.Helper()
	return openQuestion(g.t, awaitMail(g.t, g.smtp, 1).Link())
}

func (g gateServer) wantMails(want int) {
	g.t.Helper()
	if err := wantCount(len(g.smtp.To("kim@acme.example")), want); err != nil {
		g.t.Error("mails:", err)
	}
}

// question is an approver's page.
type question struct {
	*pagetest.Page
	t    *testing.T
	link string
}

func openQuestion(t *testing.T, link string) question {
	t.Helper()
	reply, err := http.DefaultClient.Do(must(http.NewRequestWithContext(t.Context(), http.MethodGet, link, nil)))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	return question{pagetest.Parse(t, string(must(io.ReadAll(reply.Body)))), t, link}
}

// decide follows the redirect to the receipt, as a browser does.
func (q question) decide(decision, comment string) {
	q.t.Helper()
	form := q.Pick(decision).Fill("Comment", comment).Submit()
	r := must(http.NewRequestWithContext(q.t.Context(), http.MethodPost, q.link, strings.NewReader(form.Encode())))
	r.Header.Set("Content-Type", formType)
	reply, err := http.DefaultClient.Do(r)
	if err != nil {
		q.t.Fatal(err)
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		q.t.Fatalf("the decision got %s", reply.Status)
	}
}

// useScriptAsBrowser returns what waits for a local gate to open its page.
func (w *workstation) useScriptAsBrowser() (browser string, opened func() question) {
	record := filepath.Join(w.home, "opened")
	browser = w.write("browser", fmt.Sprintf("#!/bin/sh\nprintf %%s \"$1\" >%[1]s.part && mv %[1]s.part %[1]s\n", record))
	return browser, func() question {
		w.t.Helper()
		eventually(w.t, func() error {
			_, err := os.Stat(record)
			return err
		})
		return openQuestion(w.t, string(must(os.ReadFile(record))))
	}
}

// filesServer returns the command of an MCP server that writes in the project.
func (w *workstation) filesServer() []string {
	path, err := exec.LookPath("mcp-server-filesystem")
	if err != nil {
		w.t.Fatalf("%v; docs/hooks.md says what to install", err)
	}
	return []string{must(exec.LookPath("node")), path, w.project} // the gate has no PATH on which to find node
}
