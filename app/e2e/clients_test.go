package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var clientsDir = flag.String("clients", "", "the `directory` of the claude and codex commands")

const exampleURL = "https://ask.example.org"

func TestRealClientsTakeTheDocumentedCommands(t *testing.T) {
	if *clientsDir == "" {
		t.Skip("it needs -clients: see docs/oauth.md")
	}
	docs := string(must(os.ReadFile(projectRoot+"/README.md"))) + string(must(os.ReadFile(projectRoot+"/docs/oauth.md")))
	commands := regexp.MustCompile(`(?m)^    ((claude|codex) mcp add .*)$`).FindAllStringSubmatch(docs, -1)
	if len(commands) < 8 {
		t.Fatalf("found only %q", commands)
	}
	// The clients name their metadata documents, and the server is to fetch none from the real hosts.
	front := httptest.NewUnstartedServer(nil)
	s := serve(t, "SAYSO_BASE_URL=http://"+front.Listener.Addr().String()+"/ask", "SAYSO_OAUTH_METADATA_HOSTS=127.0.0.1")
	startProxy(t, front, s.Listen, func(w http.ResponseWriter, r *http.Request, pass http.Handler) { pass.ServeHTTP(w, r) })
	for _, match := range commands {
		command, client := match[1], match[2]
		t.Run(client, func(t *testing.T) {
			t.Log(command)
			shell := emptyHome(t, s.Key)
			line := strings.NewReplacer(exampleURL, s.URL, "Bearer KEY", "Bearer "+s.Key, "=KEY", "="+s.Key).Replace(command)
			adding := shell("exec script -qec '" + line + "' /dev/null") // in a terminal, as a user has and "claude mcp login" needs
			must(adding.StdinPipe())                                     // at the end of its input, a sign-in gives up
			added := startCommand(t, adding)
			if strings.Contains(command, exampleURL) && !strings.Contains(command, "KEY") {
				link := added.printed(regexp.QuoteMeta(s.URL) + `/authorize\?[^\s\x1b\a]+`)
				p := open(t, link)
				t.Log(read[string](p, "document.title"), regexp.MustCompile(`client_id=[^&]*`).FindString(link))
				p.connect(s.Key, "Authentication")
			}
			if code := added.wait(); code != 0 {
				t.Fatalf("exit code %d", code)
			}
			if client == "claude" {
				t.Log(startCommand(t, shell("exec claude mcp list")).printed(`sayso: .* Connected`))
				return
			}
			// "codex mcp list" does not connect. Its app server does, and plugins would have it fetch a catalogue.
			listing := shell("exec codex --disable plugins app-server")
			stdin := must(listing.StdinPipe())
			codex := startCommand(t, listing)
			must(io.WriteString(stdin, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"e2e","version":"1"}}}`+"\n"+
				`{"method":"initialized"}`+"\n"+`{"id":2,"method":"mcpServerStatus/list","params":{}}`+"\n"))
			codex.printed(`"createRequest":\{.*\n`)
			t.Log(regexp.MustCompile(`"authStatus":"\w+"`).FindString(codex.Stdout.String()), "and it lists the tools")
			if err := stdin.Close(); err != nil || codex.wait() != 0 {
				t.Error("the app server did not end cleanly", err)
			}
		})
	}
}

// emptyHome returns a shell with sayso and the clients on its PATH, no account, and a proxy that lets nothing out.
func emptyHome(t *testing.T, key string) func(line string) *exec.Cmd {
	home, bin := t.TempDir(), t.TempDir()
	// Codex passes little of its environment on to a server, so only a file keeps that off the usual port.
	settings := filepath.Join(home, ".config", "sayso")
	err := errors.Join(os.Symlink(must(binary()), filepath.Join(bin, "sayso")),
		os.MkdirAll(settings, 0o700), os.WriteFile(filepath.Join(settings, "config.yaml"), []byte("listen: 127.0.0.1:0\n"), 0o600))
	if err != nil {
		t.Fatal(err)
	}
	wall := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(wall.Close)
	return func(line string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir, cmd.Env = home, []string{
			"HOME=" + home, "PATH=" + bin + ":" + must(filepath.Abs(*clientsDir)) + ":" + os.Getenv("PATH"), "SAYSO_API_KEY=" + key, "BROWSER=true",
			"HTTPS_PROXY=" + wall.URL, "HTTP_PROXY=" + wall.URL, "NO_PROXY=127.0.0.1,localhost", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		}
		return cmd
	}
}

// printed waits for a pattern on either output, and returns what matches.
func (p *process) printed(pattern string) (match string) {
	p.t.Helper()
	wanted := regexp.MustCompile(pattern)
	eventually(p.t, func() error {
		match = wanted.FindString(p.Stdout.String() + p.Stderr.String())
		if match == "" {
			return fmt.Errorf("nothing that it printed matches %s", pattern)
		}
		return nil
	})
	return match
}
