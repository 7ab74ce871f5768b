package api

import (
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"sayso/app/fault"
	"sayso/app/wire"
)

// The parts of an OpenAPI 3.1 document that Sayso's has.
type (
	document struct {
		OpenAPI    string                `json:"openapi"`
		Info       info                  `json:"info"`
		Servers    []server              `json:"servers"`
		Security   []map[string][]string `json:"security"`
		Paths      map[string]pathItem   `json:"paths"`
		Webhooks   map[string]pathItem   `json:"webhooks"`
		Components components            `json:"components"`
	}
	info struct {
		Title       string `json:"title"`
		Version     string `json:"version"`
		Description string `json:"description"`
	}
	server struct {
		URL string `json:"url"`
	}
	components struct {
		Schemas         wire.Components `json:"schemas"`
		SecuritySchemes wire.JSON       `json:"securitySchemes"`
	}
	pathItem map[string]*method
	method   struct {
		OperationID string          `json:"operationId"`
		Summary     string          `json:"summary"`
		Security    wire.JSON       `json:"security,omitzero"`
		Parameters  []parameter     `json:"parameters,omitempty"`
		RequestBody *body           `json:"requestBody,omitzero"`
		Responses   map[string]body `json:"responses"`
	}
	parameter struct {
		Name     string    `json:"name"`
		In       string    `json:"in"`
		Required bool      `json:"required,omitzero"`
		Schema   wire.JSON `json:"schema"`
	}
	body struct {
		Description string           `json:"description,omitzero"`
		Required    bool             `json:"required,omitzero"`
		Content     map[string]media `json:"content,omitempty"`
	}
	media struct {
		Schema wire.JSON `json:"schema,omitzero"`
	}
)

// openAPI describes the routes, from the types that they take and give.
func openAPI(routes []route, p Parts) *document {
	doc := &document{
		OpenAPI: "3.1.0", Info: info{"Sayso", p.Version, "Ask a person for something by link, and get validated JSON back. " +
			"The inputs are those of the MCP tools. A later release may add values to an enum."},
		Servers: []server{{p.BaseURL}}, Security: []map[string][]string{{"key": {}}}, Paths: map[string]pathItem{},
		Components: components{wire.Components{}, wire.JSON(`{"key":{"type":"http","scheme":"bearer"}}`)},
	}
	for _, r := range routes {
		doc.add(r)
	}
	idempotencyKey := parameter{Name: "Idempotency-Key", In: "header", Schema: anyText()}
	doc.Paths["/v1/requests"]["post"].Parameters = []parameter{idempotencyKey}

	// The web door serves the link, but a program that speaks JSON to it looks here.
	noKey := wire.JSON("[]")
	doc.add(route{"GET /r/{token}", "getLink", "Read what a link shows; send Accept: application/json", shaped[struct{}, wire.Page](http.StatusOK)}).Security = noKey
	answer := doc.add(route{"POST /r/{token}", "answerLink", "Answer a link", shaped[wire.AnswerInput, wire.Sent](http.StatusCreated)})
	answer.Security, answer.Responses["202"] = noKey, body{Description: "The decision waits for a code; emailStatus says whether that has been mailed", Content: doc.content("application/json", reflect.TypeFor[wire.Confirmation]())}
	answer.Parameters = append(answer.Parameters, idempotencyKey)
	answer.Responses["200"] = body{Description: "The link is a preview, and nothing was recorded", Content: answer.Responses["201"].Content}
	upload := doc.add(route{"POST /r/{token}/files", "uploadFile", "Upload a file, whose fileId then goes in an answer", shaped[struct{}, wire.File](http.StatusCreated)})
	oneFile := &body{Required: true, Content: map[string]media{"multipart/form-data": {
		wire.JSON(`{"type":"object","required":["file"],"properties":{"file":{"contentMediaType":"application/octet-stream"}}}`),
	}}}
	upload.Security, upload.RequestBody = noKey, oneFile
	doc.Paths["/v1/files"]["post"].RequestBody = oneFile
	attachment := doc.add(route{
		"GET /r/{token}/attachments/{number}", "getLinkAttachment", "Download an attachment that a link shows, counting from 1", download[struct{}](nil, "*/*"),
	})
	attachment.Security = noKey
	attachment.Parameters = append(attachment.Parameters, parameter{Name: "number", In: "path", Required: true, Schema: wire.JSON(`{"type":"integer","minimum":1}`)})

	doc.Webhooks = map[string]pathItem{"event": {"post": {
		OperationID: "event", Summary: "A response, an approval's next turn or a request's end, signed as Standard Webhooks has it", Security: noKey,
		RequestBody: &body{Required: true, Content: doc.content("application/json", reflect.TypeFor[wire.Event]())},
		Responses:   map[string]body{"2XX": {Description: "Received. Any other status is retried, but for 410"}},
	}}}
	doc.Components.Schemas.Refer(reflect.TypeFor[wire.Receipt]()) // no route names it, but a client finds it inside a signed receipt
	return doc
}

func anyText() wire.JSON { return wire.JSON(`{"type":"string"}`) }

func (doc *document) add(r route) *method {
	verb, path, _ := strings.Cut(r.pattern, " ")
	result := body{Description: http.StatusText(r.status), Content: map[string]media{}}
	for _, mediaType := range r.mediaTypes {
		result.Content[mediaType] = media{}
	}
	if r.output != nil {
		result.Content = doc.content("application/json", r.output)
	}
	m := &method{OperationID: r.id, Summary: r.summary, Responses: map[string]body{
		strconv.Itoa(r.status): result,
		"default":              {Description: "A problem, with every fault and its mend", Content: doc.content("application/problem+json", reflect.TypeFor[fault.Problem]())},
	}}
	if _, rest, found := strings.Cut(path, "{"); found {
		name, _, _ := strings.Cut(rest, "}")
		m.Parameters = []parameter{{Name: name, In: "path", Required: true, Schema: anyText()}}
	}
	doc.take(m, verb, r.input)
	if doc.Paths[path] == nil {
		doc.Paths[path] = pathItem{}
	}
	doc.Paths[path][strings.ToLower(verb)] = m
	return m
}

// take makes an operation's input a query or a body.
func (doc *document) take(m *method, verb string, input reflect.Type) {
	schemas := doc.Components.Schemas
	schema := schemas.Input(input)
	if verb == http.MethodGet || verb == http.MethodDelete {
		for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
			m.Parameters = append(m.Parameters, parameter{Name: name, In: "query", Schema: wire.Encode(schema.Properties[name])})
		}
	} else if len(schema.Properties) > 0 {
		m.RequestBody = &body{Required: len(schema.Required) > 0, Content: map[string]media{"application/json": {wire.Encode(schemas.Name(input, schema))}}}
	}
}

// content refers to a type's schema, which the document then holds once.
func (doc *document) content(mediaType string, t reflect.Type) map[string]media {
	return map[string]media{mediaType: {wire.Encode(doc.Components.Schemas.Refer(t))}}
}
