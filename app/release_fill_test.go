package app_test

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"sayso/app/wire"
	"sayso/delivery/bridge/bridgetest"
	"sayso/delivery/mail/mailtest"
)

// filledSite returns a stopped site with a row in every table but those of a restore, and the exchanges that read and continue it.
func filledSite(t *testing.T, dataDir string) (*site, release) {
	mail, bridge := mailtest.Start(t, mailtest.Options{}), bridgetest.Start(t, atAcme("lee"))
	s := releaseSite(t, dataDir, mail.Env()...)
	r := s.fillForRelease(mail)
	s.restartWithShopGate(slices.Concat(mail.Env(), bridge.Env(), []string{"SAYSO_GROUPS_TEAM=kim@acme.example,max@acme.example"})...)
	s.key = s.newKey("bot", wire.KeyInput{})
	s.fillLaterTables(mail, bridge)
	r.Exchanges = append(r.Exchanges, s.exchangesWithGate()...)
	s.stop()
	s.plantPassingRows()
	return s, r
}

func (s *site) restartWithShopGate(env ...string) {
	s.stop()
	file := filepath.Join(s.t.TempDir(), "config.yaml")
	writeGate(s.t, file, shopRules)
	s.configure(append(env, "SAYSO_CONFIG="+file, "SAYSO_BASE_URL="+releaseURL, allowLoopback)...)
	s.serve()
}

// exchangesWithGate are those that need a server with a gate and mail.
func (s *site) exchangesWithGate() []exchange {
	post := func(path, body string) exchange {
		return exchange{WithGate: true, Request: "POST " + path, Body: body, Headers: []string{"Authorization", "Bearer " + s.key.Key}}
	}
	const calls = "/v1/gates/shop/calls"
	toRevise := s.create(`{"title":"Buy?","approval":{"details":{"total":900}}}`)
	return []exchange{
		post(calls, `{"tool":"refund","arguments":{"amount":50}}`), post(calls, `{"tool":"drop_orders","arguments":{}}`),
		post(calls, `{"tool":"refund","arguments":{"amount":200},"reason":"It broke.","callId":"c1","wait":0}`),
		post("/v1/requests", `{"revises":"`+toRevise.RequestID+`","title":"Buy fewer?","attachments":[{"name":"plan.txt","text":"Two"}]}`),
		post("/v1/requests/preview", `{"title":"Buy?","sendEmail":true,"approval":{"stagePolicies":["any","2"]},"audience":{"recipients":[
			{"email":"kim@example.com"},{"email":"lee@example.com","after":"4h"},{"group":"finance","stage":2}]}}`),
		{WithGate: true, Request: "GET /readyz"},
	}
}

// fillForRelease makes requests of the common kinds, and returns the exchanges that read and continue it all.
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

// fillLaterTables does what fills the tables that fillForRelease leaves empty. The site needs the gate "shop", and a bridge that knows Lee.
func (s *site) fillLaterTables(mail *mailtest.Server, bridge *bridgetest.Server) {
	s.t.Helper()
	gated{site: s}.call(wire.GateAllow, "list_orders", "{}")
	gated{site: s}.tryCall("refund", `{"amount":100}`).is(200)
	s.Gates.SaveCounts(s.t.Context())

	shipped, _ := s.shipped()
	s.revise(shipped, onlyJordan)
	first := s.create(attaching(`"approval":{},`, s.uploaded("plan.txt", "Ground floor")))
	s.answer(first.Links[0].URL, `{"decision":"declined","comment":"Too dear"}`).is(201)
	s.revise(first, `"title":"Pay less?"`)

	link := s.create(`{` + trip + `}`).Links[0].URL
	s.saveWithScan(link, s.visit(link).page().Fill("City", "Leeds"), "ticket.pdf", []byte("%PDF"))
	s.create(sentForm("", "lee"))
	s.message(bridge.Service, "lee", 1)
	s.byMail(mail, "kim").goAway("max", 1, 9).is(200)
	must(s.Ask.Close(s.t.Context(), operator, wire.CloseInput{Target: wire.Target{RequestID: s.create(`{"title":"a"}`).RequestID}, Erase: true}))(s.t)
	s.visit("/readyz").is(200)
}

// plantPassingRows adds, to a stopped site on SQLite, the rows that last only for a moment or come of rare events.
func (s *site) plantPassingRows() {
	db := openRaw(s.t, s.config.DataDir, s.config.DatabaseURL.Text)
	defer db.Close()
	db.run(`INSERT INTO stagings (request_seq, published) VALUES (1, TRUE) ON CONFLICT DO NOTHING;
		INSERT INTO answerer_searches (request_seq, policy_hash, after_seq, unfinished) VALUES (1, x'01', 2, FALSE) ON CONFLICT DO NOTHING;
		INSERT INTO dropped_files (file_seq) VALUES (1000) ON CONFLICT DO NOTHING;
		INSERT INTO clock_jumps (seq, seen_at, ahead, held_for) VALUES (1000, 1, 2, 3) ON CONFLICT DO NOTHING;
		INSERT INTO report_marks (key_seq, read_until) VALUES (1, 1) ON CONFLICT DO NOTHING`)
}
