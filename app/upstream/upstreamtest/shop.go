// Package upstreamtest is an MCP server for tests to put behind a gate, on loopback or as a command.
package upstreamtest

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// dirVariable has a test's own binary be the server.
const dirVariable = "UPSTREAMTEST_DIR"

// Token is what the server on loopback demands.
const Token = "Bearer the-upstream-s-secret"

// Shop keeps what it does in a directory, so that a test sees it whichever process did it.
type Shop struct{ dir string }

// New returns a Shop that has had no call.
func New(t testing.TB) Shop { return Shop{t.TempDir()} }

// Calls returns those of its tools so far, each as the name, a space and the arguments as they came.
func (s Shop) Calls() []string {
	ledger, _ := os.ReadFile(filepath.Join(s.dir, "calls")) // there is none before the first
	return strings.FieldsFunc(string(ledger), func(r rune) bool { return r == '\n' })
}

// Finish lets every call of the tool "slow" end.
func (s Shop) Finish() error { return os.WriteFile(filepath.Join(s.dir, "finish"), nil, 0o600) }

// Command returns a gate's settings for the server as a command, on one line of YAML. The test's TestMain must call ServeIfCommand.
func (s Shop) Command() string {
	self, _ := os.Executable() // without it, the gate says that there is no such program
	return fmt.Sprintf("command: [%q], env: {%s: %q}", self, dirVariable, s.dir)
}

// Flags are those of sayso gate for the server as a command.
func (s Shop) Flags() []string {
	self, _ := os.Executable() // as in Command
	return []string{"--env", dirVariable + "=" + s.dir, "--", self}
}

// ServeIfCommand does not return in a process that a gate has started.
func ServeIfCommand() {
	dir := os.Getenv(dirVariable)
	if dir == "" {
		return
	}
	fmt.Println("The shop is open, and this line is no message.")
	if err := (Shop{dir}).Server().Run(context.Background(), &sdk.StdioTransport{}); err != nil {
		log.Fatal(err)
	}
	os.Exit(0)
}

// Handler serves it with sessions, or as from 2026-07-28 on.
func (s Shop) Handler(stateless bool) http.Handler {
	server := s.Server()
	serve := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: stateless, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != Token {
			http.Error(w, "Who are you?", http.StatusUnauthorized)
			return
		}
		serve.ServeHTTP(w, r)
	})
}

// Serve starts a handler on loopback, and returns a gate's settings for it, on one line of YAML.
func Serve(t testing.TB, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return fmt.Sprintf("url: %q, headers: {Authorization: %q}", server.URL, Token)
}

const (
	anything     = `{"type":"object"}`
	refundSchema = `{"type":"object","required":["amount"],"properties":{"amount":{"type":"number"},"note":{"type":"string"},` +
		`"currency":{"type":"string","default":"EUR","x-mcp-header":"Currency"},"notify":{"type":"boolean","default":true},` +
		`"order":{"type":"integer","maximum":9007199254740993}}}`
	refundResult = `{"type":"object","required":["refunded"],"properties":{"refunded":{"type":"boolean"}},"additionalProperties":false}`
)

// Server returns it without a transport.
func (s Shop) Server() *sdk.Server {
	agree := func(context.Context, *sdk.SubscribeRequest) error { return nil }
	server := sdk.NewServer(&sdk.Implementation{Name: "shop", Version: "7"}, &sdk.ServerOptions{
		Instructions: "Mind the till.", SubscribeHandler: agree, UnsubscribeHandler: func(context.Context, *sdk.UnsubscribeRequest) error { return nil },
	})
	done := func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult { return text("done") }
	s.add(server, &sdk.Tool{Name: "list_orders", Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}, done)
	s.add(server, &sdk.Tool{Name: "drop_table"}, done)
	s.add(server, &sdk.Tool{Name: "refund", Description: "Pays an order\nback.", InputSchema: json.RawMessage(refundSchema), OutputSchema: json.RawMessage(refundResult)},
		func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
			result := text("refunded")
			result.StructuredContent = json.RawMessage(`{"refunded":true}`)
			return result
		})
	s.add(server, &sdk.Tool{Name: "fail"}, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		result := text("the till is empty")
		result.IsError = true
		return result
	})
	s.add(server, &sdk.Tool{Name: "slow"}, s.slow)
	s.add(server, &sdk.Tool{Name: "environment"}, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		return text(strings.Join(os.Environ(), "\n"))
	})
	s.add(server, &sdk.Tool{Name: "die"}, func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult {
		log.Fatal("the shop has burnt down")
		return nil
	})
	s.add(server, &sdk.Tool{Name: "restock"}, func(ctx context.Context, _ *sdk.CallToolRequest) *sdk.CallToolResult {
		s.add(server, &sdk.Tool{Name: "list_novelties"}, done)
		_ = server.ResourceUpdated(ctx, &sdk.ResourceUpdatedNotificationParams{URI: "shop://stock"}) // a test then misses it
		return text("done")
	})
	server.AddResource(&sdk.Resource{URI: "shop://stock", Name: "stock"}, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: "shop://stock", Text: "3 hats"}}}, nil
	})
	server.AddPrompt(&sdk.Prompt{Name: "greet"}, func(context.Context, *sdk.GetPromptRequest) (*sdk.GetPromptResult, error) {
		return &sdk.GetPromptResult{Messages: []*sdk.PromptMessage{{Role: "user", Content: &sdk.TextContent{Text: "Hello"}}}}, nil
	})
	return server
}

func (s Shop) add(server *sdk.Server, tool *sdk.Tool, do func(context.Context, *sdk.CallToolRequest) *sdk.CallToolResult) {
	if tool.InputSchema == nil {
		tool.InputSchema = json.RawMessage(anything)
	}
	server.AddTool(tool, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		if err := s.note(tool.Name + " " + string(call.Params.Arguments)); err != nil {
			return nil, err
		}
		return do(ctx, call), nil
	})
}

func (s Shop) note(line string) error {
	ledger, err := os.OpenFile(filepath.Join(s.dir, "calls"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer ledger.Close()
	_, err = ledger.WriteString(line + "\n")
	return err
}

// slow reports progress, and then waits for Finish. It notes a cancellation as a call.
func (s Shop) slow(ctx context.Context, call *sdk.CallToolRequest) *sdk.CallToolResult {
	if token := call.Params.GetProgressToken(); token != nil {
		_ = call.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: 1, Total: 2, Message: "halfway"}) // a test then misses it
	}
	for {
		if _, err := os.Stat(filepath.Join(s.dir, "finish")); err == nil {
			return text("finished")
		}
		select {
		case <-ctx.Done():
			_ = s.note("cancelled") // a test then misses it
			return text("cancelled")
		case <-time.After(2 * time.Millisecond):
		}
	}
}

func text(words string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: words}}}
}
