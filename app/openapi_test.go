package app_test

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// openAPI is the served document, which is the same for every site.
var openAPI struct {
	sync.Mutex
	document *jsontree.Value
	compiler *jsonschema.Compiler
	routes   *http.ServeMux
}

// schemaAt returns the schema at a pointer into the document, or nil. The caller holds the lock.
func (s *site) schemaAt(tokens ...string) *jsonschema.Schema {
	s.t.Helper()
	var pointer string
	for _, token := range tokens {
		pointer = jsontree.Pointer(pointer, token)
	}
	if openAPI.document.Find(pointer) == nil {
		return nil
	}
	return must(openAPI.compiler.Compile("mem://openapi#" + (&url.URL{Fragment: pointer}).EscapedFragment()))(s.t)
}

func (s *site) lockOpenAPI() (unlock func()) {
	openAPI.Lock()
	if openAPI.document == nil {
		text := s.send("GET", must(url.Parse(s.config.BaseURL))(s.t).Path+"/openapi.json", "").body
		openAPI.document, _ = jsontree.Parse([]byte(text))
		openAPI.compiler, openAPI.routes = jsonschema.NewCompiler(), http.NewServeMux()
		openAPI.compiler.AssertFormat = true
		_ = openAPI.compiler.AddResource("mem://openapi", strings.NewReader(text)) // compiling reports it
		for _, path := range openAPI.document.Get("paths").Members() {
			for _, method := range path.Value.Members() {
				openAPI.routes.Handle(strings.ToUpper(method.Key)+" "+path.Key, http.NotFoundHandler())
			}
		}
	}
	return openAPI.Unlock
}

// holdToOpenAPI checks a real response against the document. The harness does so for every call of every test.
func (s *site) holdToOpenAPI(method, target string, r reply) {
	s.t.Helper()
	mediaType := r.header.Get("Content-Type")
	if _, benchmark := s.t.(*testing.B); benchmark || !strings.HasSuffix(mediaType, "json") || method == http.MethodHead {
		return
	}
	defer s.lockOpenAPI()()
	_, pattern := openAPI.routes.Handler(&http.Request{Method: method, URL: must(url.Parse(target))(s.t)})
	_, path, _ := strings.Cut(pattern, " ")
	status := strconv.Itoa(r.status)
	if r.status >= 400 {
		status = "default"
	}
	if schema := s.schemaAt("paths", path, strings.ToLower(method), "responses", status, "content", mediaType, "schema"); schema != nil {
		must(0, schema.Validate(decode[any](r)))(s.t)
	} else if r.status < 400 {
		s.t.Errorf("the document lacks %s %s with %d", method, target, r.status)
	}
}

func TestTheOpenAPIDocumentHasTheLinkAndTheWebhook(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.holdToOpenAPI("GET", "/r/token", s.send("GET", c.Links[0].URL, "", "Accept", "application/json").is(200))
	s.answer(c.Links[0].URL, hello).is(201)
	event := decode[struct {
		Events []any `json:"events"`
	}](s.api("GET", "/v1/events", "")).Events[0]

	defer s.lockOpenAPI()()
	equal(t, openAPI.document.Get("openapi").Str(), "3.1.0")
	must(0, s.schemaAt("webhooks", "event", "post", "requestBody", "content", "application/json", "schema").Validate(event))(t)
	contains(t, string(openAPI.document.Find("/paths/~1v1~1requests~1{id}~1status/get/parameters").JSON()), `{"name":"wait","in":"query"`)
}

// fitsOpenAPI reports whether JSON is valid under one of the document's named schemas.
func (s *site) fitsOpenAPI(name, text string) bool {
	s.t.Helper()
	defer s.lockOpenAPI()()
	return s.schemaAt("components", "schemas", name).Validate(decode[any](reply{t: s.t, body: text})) == nil
}

func TestTheOpenAPIDocumentRefusesAMisspeltValue(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{"policy":"any"},"schema":{"properties":{"n":{"type":"integer"}}},"prefill":{"n":1}}`)
	page := s.send("GET", c.Links[0].URL, "", "Accept", "application/json").body
	s.answer(c.Links[0].URL, `{"decision":"approved","data":{"n":2}}`).is(201)
	_, payload, _ := strings.Cut(decode[wire.Signed](s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "")).Receipt, ".")
	payload, _, _ = strings.Cut(payload, ".")

	for name, sample := range map[string]struct {
		body   string
		closed []string
	}{
		"Status":  {s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").body, []string{"mode", "status", "verdict", "decision", "verified"}},
		"List":    {s.api("GET", "/v1/requests", "").body, []string{"mode", "status", "verdict"}},
		"Events":  {s.api("GET", "/v1/events", "").body, []string{"type", "status", "verdict", "decision"}},
		"Page":    {page, []string{"status", "mode", "policy", "verify", "verdict"}},
		"Receipt": {string(must(base64.RawURLEncoding.DecodeString(payload))(t)), []string{"policy", "verdict", "decision"}},
		"Problem": {s.api("GET", "/v1/requests/req_0/status", "").body, []string{"code"}},
	} {
		if !s.fitsOpenAPI(name, sample.body) {
			t.Errorf("%s refuses %s", name, sample.body)
		}
		for _, field := range sample.closed {
			if s.fitsOpenAPI(name, strings.Replace(sample.body, `"`+field+`":"`, `"`+field+`":"x`, 1)) {
				t.Errorf("%s takes any %s", name, field)
			}
		}
	}
	equal(t, s.fitsOpenAPI("Status", `{"requestId":"req_1"}`), false)
}

func TestTheOpenAPIDocumentTakesTheInputsThatRESTDoes(t *testing.T) {
	s, _ := startWithMail(t)
	for members, valid := range map[string]bool{
		`"expiresIn":"2d","retention":3600,"reminders":["1d",172800]`:   true,
		`"expiresIn":"2027-03-05T17:00:00+01:00"`:                       true,
		`"approval":{"policy":{"n":1},"details":"DROP TABLE t"}`:        true,
		`"approval":{"policy":"1"}`:                                     true,
		`"approval":{"policy":1,"verify":"none"}`:                       true,
		`"schema":{"type":"string"},"prefill":"a","metadata":{"a":[1]}`: true,
		`"audience":{"kind":"open"},"theme":{"accent":"#0b6bcb"}`:       true,
		`"approval":{"policy":"most"}`:                                  false,
		`"approval":{"verify":"link"}`:                                  false,
		`"audience":{"kind":"public"}`:                                  false,
		`"notifyEmail":"always"`:                                        false,
		`"metadata":[1]`:                                                false,
	} {
		body := `{"title":"a",` + members + `}`
		inDocument, status := s.fitsOpenAPI("CreateInput", body), s.api("POST", "/v1/requests", body).status
		if inDocument != valid || (status == http.StatusCreated) != valid {
			t.Errorf("%s: valid by the document is %t, and REST gives %d", body, inDocument, status)
		}
	}
}

func TestTheOpenAPIDocumentNamesItsObjectsAndHasTheToolsWords(t *testing.T) {
	defer start(t).lockOpenAPI()()
	schemas := openAPI.document.Find("/components/schemas")
	for _, named := range schemas.Members() {
		for _, field := range named.Value.Get("properties").Members() {
			if strings.Contains(string(field.Value.JSON()), `"properties":`) {
				t.Errorf("%s.%s has an object without a name", named.Key, field.Key)
			}
		}
	}
	tool := tree(t, wire.InputSchema[wire.CreateInput]())
	for inDocument, inTool := range map[string]string{
		"/CreateInput/properties/expiresIn": "/properties/expiresIn",
		"/Recipient/properties/timeZone":    "/properties/audience/properties/recipients/items/properties/timeZone",
	} {
		equal(t, schemas.Find(inDocument+"/description").Str(), tool.Find(inTool+"/description").Text)
	}
}
