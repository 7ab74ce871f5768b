package client_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/client"
)

const (
	current = `"_meta":{"progressToken":"p","io.modelcontextprotocol/protocolVersion":"2026-07-28",` +
		`"io.modelcontextprotocol/clientInfo":{"name":"new client","version":"1"},"io.modelcontextprotocol/clientCapabilities":{}}`
	older      = `"_meta":{"progressToken":"p"}`
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize",` +
		`"params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"old\nclient","version":"1"}}}`
)

func call(id, method, params string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"method":"` + method + `","params":{` + params + `}}`
}

// stdio is a client's end of a relay.
type stdio struct {
	t   *testing.T
	in  io.WriteCloser
	out *bufio.Scanner
}

func relayTo(t *testing.T, server http.HandlerFunc) stdio {
	remote := httptest.NewServer(server)
	t.Cleanup(remote.Close)
	in, feed := io.Pipe()
	lines, out := io.Pipe()
	t.Cleanup(func() { _, _ = feed.Close(), lines.Close() })
	go func() {
		defer out.Close()
		client.New(remote.URL, "key").Relay(t.Context(), in, out, io.Discard)
	}()
	return stdio{t, feed, bufio.NewScanner(lines)}
}

func (s stdio) say(line string) stdio {
	s.t.Helper()
	if _, err := io.WriteString(s.in, line+"\n"); err != nil {
		s.t.Fatal(err)
	}
	return s
}

// hear checks the next line.
func (s stdio) hear(parts ...string) {
	s.t.Helper()
	s.out.Scan()
	for _, part := range parts {
		if !strings.Contains(s.out.Text(), part) {
			s.t.Fatalf("no %s in %q", part, s.out.Text())
		}
	}
}

func (s stdio) leave() {
	s.t.Helper()
	_ = s.in.Close()
	if s.out.Scan() {
		s.t.Fatalf("one line too many: %s", s.out.Text())
	}
}

func TestProgressArrivesAndOneOfSeveralCallsCanBeCancelled(t *testing.T) {
	for protocol, meta := range map[string]string{"2026-07-28": current, "2025-06-18": older} {
		t.Run(protocol, func(t *testing.T) {
			release, hungUp := make(chan struct{}), make(chan struct{}, 2)
			server := sdk.NewServer(&sdk.Implementation{Name: "slow"}, nil)
			sdk.AddTool(server, &sdk.Tool{Name: "wait"}, func(ctx context.Context, req *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
				err := req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: req.Params.GetProgressToken(), Progress: 1})
				select {
				case <-release:
				case <-t.Context().Done():
				}
				return nil, nil, err
			})
			transport := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
			s := relayTo(t, func(w http.ResponseWriter, r *http.Request) {
				defer context.AfterFunc(r.Context(), func() { hungUp <- struct{}{} })()
				transport.ServeHTTP(w, r)
			})
			if meta == older {
				s.say(initialize).hear(`"protocolVersion":"2025-06-18"`)
				s.say(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
			}
			s.say(call(`1`, "tools/call", `"name":"wait",`+meta)).hear(`"notifications/progress"`)
			s.say(call(`"1"`, "tools/call", `"name":"wait",`+meta)).hear(`"notifications/progress"`)
			s.say(call(`2`, "tools/list", meta)).hear(`"id":2,"result"`)
			s.say(call(`3`, "no/such", meta)).hear(`"id":3,"error":{"code":-32601`)

			s.say(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`)
			<-hungUp
			close(release)
			s.hear(`"id":"1","result"`)
			s.leave()
		})
	}
}

func TestHeadersRepeatTheMessageAndTheMessageIsUnchanged(t *testing.T) {
	heard := make(chan string, 1)
	s := relayTo(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h := r.Header
		heard <- strings.Join([]string{h.Get("Mcp-Protocol-Version"), h.Get("Mcp-Method"), h.Get("Mcp-Name"), r.UserAgent(), string(body)}, "|")
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, ": alive\r\n\r\nevent: message\r\ndata: {\"jsonrpc\": \"2.0\", \"id\": 1,\r\n"+
			`data: "result": {"protocolVersion": "2025-03-26", "b": 1.10, "a": "<"}}`+"\r\n\r\n")
	})
	for _, c := range [][2]string{
		{call("1", "ping", ""), "|ping||sayso"},
		{call("1", "tools/call", `"name":"getStatus","arguments":{"b":1.10,"a":1e400},`+current), "2026-07-28|tools/call|getStatus|new client"},
		{call("1", "prompts/get", `"name":"café",`+current), "2026-07-28|prompts/get|=?base64?Y2Fmw6k=?=|new client"},
		{call("1", "resources/read", `"uri":"sayso://guide",`+current), "2026-07-28|resources/read|sayso://guide|new client"},
		{call("1", "tasks/get", `"taskId":"a",`+current), "2026-07-28|tasks/get|a|new client"},
		{call("1", "tasks/update", `"taskId":"b",`+current), "2026-07-28|tasks/update|b|new client"},
		{call("1", "tasks/cancel", `"taskId":"c",`+current), "2026-07-28|tasks/cancel|c|new client"},
		{initialize, "|initialize||old client"},
		{call("1", "tools/call", `"name":7`), "2025-03-26|tools/call||old client"},
	} {
		s.say(c[0]).hear(`{"jsonrpc":"2.0","id":1,"result":{"protocolVersion":"2025-03-26","b":1.10,"a":"<"}}`)
		if got, want := <-heard, c[1]+"|"+c[0]; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestAnIDCanBeUsedAgainOnceItIsAnswered(t *testing.T) {
	const result = `{"jsonrpc":"2.0","id":1,"result":{}}`
	s := relayTo(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: "+result+"\n\n")
	})
	for range 1000 { // now and then, a call begins before the last is tidied away
		s.say(call("1", "ping", "")).hear(result)
	}
	s.leave()
}

func TestACallThatGetsNoAnswerGetsAnError(t *testing.T) {
	for want, reply := range map[string]struct {
		status          int
		mediaType, body string
	}{
		"It may have taken effect":             {200, "text/event-stream", `data: {"jsonrpc":"2.0","id":7,"resu`},
		"answered 502 Bad Gateway":             {502, "text/html", "<h1>Bad gateway</h1>"},
		"answered 200 OK, and not as Sayso":    {200, "text/html", "<h1>Sign in to the network</h1>"},
		"too large":                            {413, "text/plain", "request body exceeds"},
		`"code":-32600,"message":"No thanks."`: {400, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"No thanks."}}`},
		`"data":{"supported":[]}`:              {400, "application/json", `{"jsonrpc":"2.0","id":7,"error":{"code":-32022,"message":"","data":{"supported":[]}}}`},
	} {
		s := relayTo(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", reply.mediaType)
			w.WriteHeader(reply.status)
			fmt.Fprint(w, reply.body)
		})
		s.say("\r\nhello").hear(`"id":null,"error":{"code":-32700`)
		s.say("[]").hear(`"id":null,"error":{"code":-32600`)
		s.say(call("7", "ping", "")).hear(`"id":7,"error"`, want)
		s.leave()
	}
}
