package app_test

import (
	"flag"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/render/jsontree"
	"sayso/store"
)

var releaseToRecord = flag.String("record-release", "", "write the fixtures of the release with this `name`")

func TestRecordRelease(t *testing.T) {
	if *releaseToRecord == "" {
		t.Skip("it runs with -record-release")
	}
	dir := filepath.Join("testdata/releases", *releaseToRecord)
	must(0, os.Mkdir(dir, 0o750))(t) // what has been recorded is never replaced
	mail := mailtest.Start(t, mailtest.Options{})
	s := releaseSite(t, t.TempDir(), mail.Env()...)
	r := s.fillForRelease(mail)
	s.stop()
	writeFile(t, dir+"/backup", s.shell().prints("backup", "-"))
	for _, name := range []string{store.FileName, keyring.FileName} {
		writeFile(t, filepath.Join(dir, name), readFile(t, filepath.Join(s.config.DataDir, name)))
	}
	writeFile(t, dir+"/config.yaml", withoutComments(readFile(t, "../config.example.yaml")))

	r.Migrations, r.Commands, r.Rows = migrationSums(t), commandFlags(t), rowsIn(t, copyOfData(t, dir))
	for table, rows := range r.Rows {
		if rows == 0 {
			t.Errorf("fillForRelease leaves %s empty", table)
		}
	}
	r = r.replay(t, copyOfData(t, dir))
	again := r.replay(t, copyOfData(t, dir))
	for i, e := range r.Exchanges {
		r.Exchanges[i].Reply = lasting("", tree(t, e.Reply), tree(t, again.Exchanges[i].Reply)).JSON()
	}
	for i, body := range r.Webhooks {
		r.Webhooks[i] = lasting("", tree(t, body), tree(t, again.Webhooks[i])).JSON()
	}
	writeFile(t, dir+"/release.json", string(must(json.Marshal(r, json.Deterministic(true), jsontext.WithIndent(" ")))(t))+"\n")
}

func withoutComments(yaml string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(yaml)), func(line string) bool {
		line = strings.TrimSpace(line)
		return line == "" || line[0] == '#'
	}), "")
}

var wording = regexp.MustCompile(`/(next|note|detail|warnings/\d+|outline|content/0/text|skipped/\d+/reason)$`)

// lasting puts anyText for the strings of a reply that are wording, or that a second run gave otherwise.
func lasting(at string, v, again *jsontree.Value) *jsontree.Value {
	if v.Is(jsontree.String) && (wording.MatchString(at) || !v.Equal(again)) {
		return jsontree.NewString(anyText)
	}
	v.Delete("_meta") // the server's version and icon
	for _, m := range v.Members() {
		v.Set(m.Key, lasting(jsontree.Pointer(at, m.Key), m.Value, again.Get(m.Key)))
	}
	for i, item := range v.List() {
		v.List()[i] = lasting(jsontree.Pointer(at, strconv.Itoa(i)), item, again.At(i))
	}
	return v
}

// fillForRelease puts a row in every table, and returns the exchanges that read and continue it all.
func (s *site) fillForRelease(mail *mailtest.Server) release {
	hooks := newReceiver(s.t)
	s.key = s.newKey("shop", wire.KeyInput{WebhookURL: &hooks.url, Owner: new("ava@example.com")})
	s.newKey("strict", wire.KeyInput{RequireVerify: new(true), MinApprovals: new(2), NoOpenLinks: new(true)})

	const shipping = `{"title":"Where to?","requester":"Ava","description":"For order **A7**.","metadata":{"order":7},"idempotencyKey":"a7","locale":"en",
		"theme":{"accent":"#0b6bcb"},"sendEmail":true,"reminders":["2d"],"expiresIn":"5d","retention":"P9D","notifyEmail":"off",
		"schema":{"required":["zip"],"properties":{"zip":{"type":"string"},"boxes":{"type":"number"},"scan":{"type":"string","format":"binary"}}},
		"sections":[{"title":"Address","fields":["zip"]}],"prefill":{"boxes":1},"audience":{"recipients":[
		{"name":"Zoë","email":"zoe@example.com","timeZone":"Europe/Paris"},{"name":"Kim","email":"kim@example.com","prefill":{"boxes":2}},{"name":"Max"}]}}`
	form := s.create(shipping)
	file := decode[wire.File](s.upload(form.Links[0].URL, "plan.txt", []byte("Ground floor")).is(201))
	s.answer(form.Links[0].URL, `{"data":{"zip":"01234","boxes":1.50,"scan":"`+file.FileID+`"}}`).is(201)
	s.answer(form.Links[2].URL, `{"decision":"declined","comment":"Not mine"}`).is(201)
	s.post(strings.Trim(mail.To(kim)[0].Header.Get("List-Unsubscribe"), "<>"), url.Values{"List-Unsubscribe": {"One-Click"}}).is(200)

	survey := s.create(`{"title":"Which day?","audience":{"kind":"open","maxSubmissions":5},"schema":{"properties":{"day":{"enum":["Mon","Tue"]}}}}`)
	s.answer(survey.URL, `{"data":{"day":"Mon"}}`).is(201)
	s.post(survey.URL+"/report", s.visit(survey.URL+"/report").page().Pick("It is spam").Submit()).is(303)

	decided := s.create(`{"title":"Refund?","approval":{"reason":"It broke.","details":{"order":7}},` + refund + `}`)
	s.answer(decided.Links[0].URL, `{"decision":"approved","comment":"Less","data":{"amount":100}}`).is(201)
	held := s.create(`{"title":"Deploy?","approval":{"verify":"email","policy":"any"},` + approvers(2) + `}`)
	confirmationID, code := s.hold(mail, approver, held.Links[0].URL, approve)

	reworded := s.create(`{"title":"Pay?","approval":{}}`)
	s.update(reworded, `{"title":"Pay now?","reissue":[{"recipientId":"`+reworded.Links[0].RecipientID+`"}]}`).is(200)

	agent := s.agent()
	spare := agent.create(`{"title":"Anything else?"}`)
	agent.call("sendFeedback", `{"message":"It worked.","tool":"createRequest"}`).is(200)
	task := s.beginTask(spare, "")
	const resource = releaseURL + "/mcp"
	client, console := s.oauthClient(), s.console()
	tokens := decode[wire.Tokens](client.redeem(client.code("resource", resource), "resource", resource).is(200))
	s.stats(3)
	for _, c := range []wire.Created{form, survey, decided, held} {
		s.pass(0, c)
	}

	rest := func(method, path, body string) exchange {
		return exchange{Request: method + " " + path, Body: body, Headers: []string{"Authorization", "Bearer " + s.key.Key}}
	}
	link := func(method, target, body string) exchange {
		return exchange{Request: method + " " + target, Body: body, Headers: []string{"Accept", "application/json", "Content-Type", "application/json"}}
	}
	rpc := func(secret, body string, headers ...string) exchange {
		return exchange{Request: "POST /mcp", Body: body, Headers: append(headers,
			"Authorization", "Bearer "+secret, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")}
	}
	newRPC := func(method, name, members, capabilities string) exchange {
		return rpc(s.key.Key, rpcMessage(method, members, capabilities), "Mcp-Protocol-Version", newProtocol, "Mcp-Method", method, "Mcp-Name", name)
	}
	tool := func(name, arguments string, args ...any) exchange {
		return newRPC("tools/call", name, fmt.Sprintf(`"name":%q,"arguments":`, name)+fmt.Sprintf(arguments, args...), "{}")
	}
	command := func(line string) exchange { return exchange{Command: strings.Fields(line + " --json")} }
	of := func(c wire.Created) string { return "/v1/requests/" + c.RequestID }
	return release{Key: s.key, Webhooks: make([]jsontext.Value, 8), Exchanges: []exchange{
		// What was stored.
		command("keys list"), command("requests list"), command("requests show " + decided.RequestID), command("reports"), command("stats"),
		{Command: []string{"people", "export", "zoe@example.com"}},
		rest("GET", "/v1/requests", ""), rest("GET", "/v1/events", ""), rest("GET", "/v1/files/"+file.FileID, ""),
		rest("GET", of(form)+"/status", ""), rest("GET", of(form)+"/deliveries", ""), rest("GET", of(form)+"/export?format=csv", ""),
		rest("GET", of(survey)+"/export?format=jsonl", ""), rest("GET", of(survey)+"/status?summary=true", ""),
		rest("GET", of(decided)+"/receipt", ""), {Request: "GET /.well-known/jwks.json"},
		rest("POST", "/v1/requests", shipping),
		{Request: "GET " + form.Links[1].URL}, link("GET", form.Links[1].URL, ""), link("GET", held.Links[0].URL, ""),
		{Request: "GET /admin/audit", Headers: []string{"Cookie", console.cookie}},
		rpc(tokens.AccessToken, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"listRequests","arguments":{"query":"day"}}}`,
			"Mcp-Protocol-Version", oldProtocol),
		{Request: "POST /token", Body: url.Values{"grant_type": {"refresh_token"}, "client_id": {client.ID}, "refresh_token": {tokens.RefreshToken}}.Encode(),
			Headers: []string{"Content-Type", "application/x-www-form-urlencoded"}},

		// What had begun.
		rest("POST", of(form)+"/remind", "{}"),
		link("POST", form.Links[1].URL, `{"data":{"boxes":"two"}}`), link("POST", form.Links[1].URL, `{"data":{"zip":"75001"}}`),
		link("POST", form.Links[1].URL, `{"data":{"zip":"75002"}}`),
		link("POST", held.Links[0].URL, fmt.Sprintf(`{"confirmationId":%q,"code":%q}`, confirmationID, code)), link("POST", held.Links[1].URL, approve),
		rest("PATCH", of(survey), `{"expiresIn":"3d"}`), link("POST", survey.URL, `{"data":{"day":"Tue"}}`),
		tool("getStatus", `{"requestId":%q,"summary":true,"cursor":%q}`, survey.RequestID, s.status(survey).Cursor),
		tool("closeRequest", `{"requestId":%q}`, survey.RequestID),
		tool("updateRequest", `{"requestId":%q,"title":"And more?"}`, spare.RequestID), tool("remind", `{"requestId":%q}`, spare.RequestID),
		link("POST", spare.Links[0].URL, hello), newRPC("tasks/get", task, `"taskId":"`+task+`"`, declaresTasks),

		// What is new.
		tool("previewRequest", `{"title":"Lunch?"}`), tool("createRequest", `{"title":"Lunch?","approval":{"policy":{"n":1}}}`),
		tool("createRequest", `{"titel":"Lunch?"}`), tool("sendFeedback", `{"message":"Thanks."}`),
		rest("POST", "/v1/requests/preview", `{"title":"Lunch?"}`), rest("POST", "/v1/requests", `{"title":"Lunch?","audience":{"kind":"open"}}`),
		rest("POST", "/v1/requests", `{"title":"What is your password?"}`), rest("GET", "/v1/requests/req_none/status", ""),
		rest("DELETE", of(decided)+"?erase=true", ""), {Request: "GET /v1/requests"}, {Request: "GET /healthz"},
		{Request: "GET /.well-known/oauth-protected-resource"}, {Request: "GET /.well-known/oauth-authorization-server"},
	}}
}
