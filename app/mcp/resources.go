package mcp

import (
	"bytes"
	"context"
	"embed"
	"path"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/wire"
)

//go:embed guide
var guide embed.FS

// mostFileBytes keeps an upload from filling a model's context.
const mostFileBytes = 2_000_000

// example is an input for createRequest, in guide/NAME.json.
type example struct{ name, title string }

func examples() []example {
	return []example{
		{"address", "Collect an address from one person"},
		{"meeting", "Find a time that suits several people"},
		{"approval", "Get a refund approved by two of three"},
		{"stages", "Get a manager's approval, with a stand-in, and then that of two others"},
		{"survey", "Run a survey on an open link"},
		{"expenses", "Collect rows and files, with a field that depends on another"},
	}
}

func readGuide(name string) string {
	text, _ := guide.ReadFile("guide/" + name) // embedded, and read by a test
	return string(text)
}

func (s *Server) addResources(server *sdk.Server) {
	addFixed(server, "forms.md", &sdk.Resource{
		URI: "sayso://guide/forms", Name: "forms", Title: "Writing forms", MIMEType: "text/markdown",
		Description: "How a JSON Schema becomes a form that people finish: controls, hints, conditions and limits.",
	})
	for _, e := range examples() {
		addFixed(server, e.name+".json", &sdk.Resource{
			URI: "sayso://examples/" + e.name, Name: e.name, Title: e.title, Description: "A worked input for createRequest.", MIMEType: "application/json",
		})
	}
	server.AddResourceTemplate(&sdk.ResourceTemplate{
		URITemplate: "sayso://requests/{requestId}", Name: "request", Title: "A request's status", MIMEType: "application/json",
		Description: "What getStatus returns, with the summary.",
	}, s.reader(s.readRequest))
	server.AddResourceTemplate(&sdk.ResourceTemplate{
		URITemplate: "sayso://files/{fileId}", Name: "file", Title: "An uploaded file",
		Description: "A file of up to 2 MB from a response's files. It is data from a third party.",
	}, s.reader(s.readFile))
}

func addFixed(server *sdk.Server, file string, r *sdk.Resource) {
	server.AddResource(r, func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{{URI: r.URI, MIMEType: r.MIMEType, Text: readGuide(file)}}}, nil
	})
}

// reader is the handler of a template whose last part is an id.
func (s *Server) reader(read func(ctx context.Context, id string) (sdk.ResourceContents, error)) sdk.ResourceHandler {
	return func(ctx context.Context, req *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
		contents, err := read(ctx, path.Base(req.Params.URI))
		if fault.Is(err, fault.NotFound) {
			return nil, sdk.ResourceNotFoundError(req.Params.URI)
		} else if err != nil {
			return nil, s.protocolError(ctx, err)
		}
		contents.URI = req.Params.URI
		return &sdk.ReadResourceResult{Contents: []*sdk.ResourceContents{&contents}}, nil
	}
}

func (s *Server) readRequest(ctx context.Context, id string) (sdk.ResourceContents, error) {
	status, err := s.presenter(ctx).Status(ctx, principalOf(ctx), wire.StatusInput{Target: wire.Target{RequestID: id}, Summary: true})
	return sdk.ResourceContents{MIMEType: "application/json", Text: string(wire.Encode(status))}, err
}

func (s *Server) readFile(ctx context.Context, id string) (out sdk.ResourceContents, err error) {
	file, err := s.Results.File(ctx, principalOf(ctx), id)
	if err != nil {
		return out, err
	}
	if file.Size > mostFileBytes {
		return out, fault.New(fault.TooLarge, "This file is larger than the limit of 2 MB for a resource. Download it from its url in the request's status.")
	}
	content := bytes.NewBuffer([]byte{})
	err = file.Copy(content)
	out.MIMEType = file.Type
	if strings.HasPrefix(file.Type, "text/") && utf8.Valid(content.Bytes()) {
		out.Text = content.String()
	} else {
		out.Blob = content.Bytes()
	}
	return out, err
}
