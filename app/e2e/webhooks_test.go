package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"sayso/app/wire"
)

const allowLoopback = "SAYSO_WEBHOOKS_ALLOW_CIDRS=127.0.0.1"

func wantCount(got, want int) error {
	if got != want {
		return fmt.Errorf("got %d, want %d", got, want)
	}
	return nil
}

// post is a webhook as it arrived.
type post struct {
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// receive starts a receiver that hands over each post, and answers only once hold lets it.
func receive(t *testing.T, hold func(*http.Request)) (string, <-chan post) {
	posts := make(chan post, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		p := post{map[string]string{}, string(must(io.ReadAll(r.Body)))}
		for name := range r.Header {
			p.Headers[strings.ToLower(name)] = r.Header.Get(name)
		}
		posts <- p
		hold(r)
	}))
	t.Cleanup(server.Close)
	return server.URL, posts
}

// runNode runs a module that imports an npm package, with input as JSON on stdin, and returns what it prints.
func runNode(t *testing.T, npmPackage, script string, input any) string {
	t.Helper()
	_, noNode := exec.LookPath("node")
	if _, err := os.Stat(projectRoot + "/.ci/node_modules/" + npmPackage); err != nil || noNode != nil {
		skipWithout(t, "checks against JavaScript libraries need Node.js and npm ci --prefix .ci")
	}
	cmd := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e",
		`import { readFileSync } from "node:fs"; const input = JSON.parse(readFileSync(0, "utf8"));`+script)
	cmd.Dir, cmd.Stdin = projectRoot+"/.ci", bytes.NewReader(must(json.Marshal(input)))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return strings.TrimSpace(string(out))
}

func TestTheJavaScriptLibraryAcceptsSignaturesDuringRotation(t *testing.T) {
	t.Parallel()
	url, posts := receive(t, func(*http.Request) {})
	in := install(t, allowLoopback)
	old := decode[wire.Key](t, in.run("keys", "create", "hooked", "--webhook-url", url, "--json"))
	s := in.serve("other")
	accepted := func(key wire.Key, secrets ...string) string {
		s.Key = key.Key
		answerByJSON(t, s.create(`{"title":"Größe 🌻","audience":{"kind":"open"}}`).Link, hello)
		return runNode(t, "standardwebhooks", `import { Webhook } from "standardwebhooks";
			console.log(input.secrets.map((secret) => {
				try { return new Webhook(secret).verify(input.post.body, input.post.headers).data.title } catch { return "refused" }
			}).join())`, map[string]any{"post": <-posts, "secrets": secrets})
	}
	before := accepted(old, old.WebhookSecret)
	rotated := decode[wire.Key](t, in.run("keys", "rotate", "hooked", "--json"))
	during := accepted(rotated, old.WebhookSecret, rotated.WebhookSecret, "whsec_d3Jvbmc=")
	if before != "Größe 🌻" || during != "Größe 🌻,Größe 🌻,refused" {
		t.Errorf("got %s, then %s", before, during)
	}
}

func TestAnEventOutlivesAKill(t *testing.T) {
	t.Parallel()
	alive, killed := context.WithCancel(t.Context())
	defer killed()
	url, posts := receive(t, func(*http.Request) { <-alive.Done() })
	in := install(t, allowLoopback, "SAYSO_LIMITS_ENABLED=false")
	s := in.serve("bot")
	// A receiver gets 16 posts at a time, so the 17th is committed and not yet sent.
	const answers, atOnce = 17, 16
	r := s.create(`{"title":"a","webhookUrl":"` + url + `","audience":{"kind":"open"}}`)
	for range answers {
		answerByJSON(t, r.Link, hello)
	}
	ids := func(n int) map[string]bool {
		seen := map[string]bool{}
		for range n {
			seen[(<-posts).Headers["webhook-id"]] = true
		}
		return seen
	}
	interrupted := ids(atOnce)
	s.stop(syscall.SIGKILL)
	killed()

	in.start("serve", "--listen", s.Listen)
	after := ids(answers)
	for _, event := range decode[wire.Events](t, s.call("GET", "/v1/events", "")).Events {
		if delete(interrupted, event.ID); !after[event.ID] {
			t.Errorf("%s did not arrive after the restart", event.ID)
		}
	}
	if len(after) != answers || len(interrupted) > 0 {
		t.Errorf("got %d ids, and %d from before that are no event's", len(after), len(interrupted))
	}
	wantIn(t, string(in.run("deliveries", "list", "--request", r.ID)), "response.submitted")
	id := decode[wire.Deliveries](t, in.run("deliveries", "list", "--json")).Deliveries[answers-1].ID
	eventually(t, func() error {
		return wantCount(len(decode[wire.Deliveries](t, in.run("deliveries", "list", "--state", "delivered", "--json")).Deliveries), answers)
	})
	if in.run("deliveries", "retry", id); !ids(1)[id] {
		t.Errorf("the retry did not send %s", id)
	}
}
