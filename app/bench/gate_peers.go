package main

import (
	"context"
	"io"
	"log/slog"
	"mime/quotedprintable"
	"net"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/emersion/go-smtp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// upstreamVariable has this program be an MCP server, on "stdio" or "http".
const upstreamVariable = "BENCH_UPSTREAM"

// serveUpstream has two tools that do nothing but say when they began, in nanoseconds.
func serveUpstream(ctx context.Context, transport string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "bench", Version: "1"}, nil)
	for _, name := range []string{"look", "change"} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]string{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "began " + strconv.FormatInt(time.Now().UnixNano(), 10)}}}, nil
		})
	}
	if transport == "stdio" {
		return server.Run(ctx, &sdk.StdioTransport{})
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	slog.New(slog.NewTextHandler(os.Stderr, nil)).Info("serving", "listen", listener.Addr().String(), "as", "upstream")
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true})
	return (&http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}).Serve(listener)
}

// inbox is a mail server that keeps the path of the link in each mail.
type inbox struct {
	server *smtp.Server
	port   int
	links  chan string
}

func startInbox(ctx context.Context) (*inbox, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	in := &inbox{port: listener.Addr().(*net.TCPAddr).Port, links: make(chan string, 1)}
	in.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return in, nil }))
	go func() { _ = in.server.Serve(listener) }() // it ends with Close
	return in, nil
}

var linkPath = regexp.MustCompile(`/r/\w+`)

func (in *inbox) Data(r io.Reader) error {
	mail, err := io.ReadAll(quotedprintable.NewReader(r))
	if path := linkPath.Find(mail); path != nil {
		in.links <- string(path)
		return nil
	}
	return err
}

func (*inbox) Mail(string, *smtp.MailOptions) error { return nil }
func (*inbox) Rcpt(string, *smtp.RcptOptions) error { return nil }
func (*inbox) Reset()                               {}
func (*inbox) Logout() error                        { return nil }
