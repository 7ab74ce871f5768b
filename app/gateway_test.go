package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

// gatedShop is a gate in front of the shop.
type gatedShop struct {
	gated
	shop upstreamtest.Shop
}

func startShop(t testing.TB, rules string) gatedShop {
	t.Helper()
	shop := upstreamtest.New(t)
	return gatedShop{startGate(t, shop.Command()+", "+rules), shop}
}

func (g gatedShop) ran() string { return strings.Join(g.shop.Calls(), "\n") }

// eachPairing runs a test with each kind of upstream, and a client of each protocol.
func eachPairing(t *testing.T, rules string, test func(*testing.T, gatedShop, string)) {
	for _, kind := range []string{"command", "url with sessions", "stateless url"} {
		for _, protocol := range []string{oldProtocol, newProtocol} {
			t.Run(kind+" "+protocol, func(t *testing.T) {
				shop := upstreamtest.New(t)
				settings := shop.Command()
				if kind != "command" {
					settings = upstreamtest.Serve(t, shop.Handler(kind == "stateless url"))
				}
				test(t, gatedShop{startGate(t, settings+", "+rules), shop}, protocol)
			})
		}
	}
}

// postMCP sends one message to the gateway, as a client that shakes hands.
func (g gated) postMCP(body string, headers ...string) reply {
	g.t.Helper()
	return g.send("POST", "/gates/shop/mcp", body, append([]string{"Authorization", "Bearer " + g.key.Key}, headers...)...)
}

func toolCall(params string) string {
	return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":` + params + `}`
}

// hearing gathers what a client is told unasked.
type hearing struct {
	mu    sync.Mutex
	heard []string
}

func (h *hearing) note(format string, args ...any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.heard = append(h.heard, fmt.Sprintf(format, args...))
}

func (h *hearing) has(what string) func() bool {
	return func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		return slices.Contains(h.heard, what)
	}
}

func (h *hearing) options() *sdk.ClientOptions {
	return &sdk.ClientOptions{
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { h.note("tools") },
		ResourceUpdatedHandler: func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { h.note("%s", r.Params.URI) },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) {
			h.note("%v: %s", r.Params.ProgressToken, r.Params.Message)
		},
	}
}

func (c gateClient) useWithProgress(tool, token string) string {
	params := &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage("{}")}
	params.SetProgressToken(token)
	return textOfResult(c.CallTool(c.t.Context(), params))
}

func (c gateClient) toolNames() string {
	var names []string
	for _, tool := range must(c.ListTools(c.t.Context(), nil))(c.t).Tools {
		names = append(names, tool.Name)
	}
	return strings.Join(names, " ")
}

func TestAClientSeesTheUpstreamThroughAGateway(t *testing.T) {
	eachPairing(t, allowAll, func(t *testing.T, g gatedShop, protocol string) {
		var h hearing
		c := g.client(protocol, h.options())
		equal(t, c.InitializeResult().ServerInfo.Name+c.InitializeResult().Instructions, "shopMind the till.")
		equal(t, c.toolNames(), "die drop_table environment fail list_orders refund restock slow")
		equal(t, must(c.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "shop://stock"}))(t).Contents[0].Text, "3 hats")
		equal(t, must(c.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "greet"}))(t).Messages[0].Content.(*sdk.TextContent).Text, "Hello")
		equal(t, c.use("fail", ""), "error: the till is empty")
		equal(t, c.use("refund", `{"order":9007199254740993,"currency":"Złoty","amount":1.50}`), "refunded")
		equal(t, g.shop.Calls()[1], `refund {"order":9007199254740993,"currency":"Złoty","amount":1.50}`)

		slow := background(func() string { return c.useWithProgress("slow", "mine") })
		g.eventually("progress", h.has("mine: halfway"))
		must(0, g.shop.Finish())(t)
		equal(t, slow(), "finished")

		must(0, c.Subscribe(t.Context(), &sdk.SubscribeParams{URI: "shop://stock"}))(t)
		g.eventually("both changes", func() bool { // the streams that bring them open in the background
			c.use("restock", "")
			<-time.After(20 * time.Millisecond) // the SDK holds a change of tools back until they have been still for a moment
			return h.has("tools")() && h.has("shop://stock")()
		})
		equal(t, c.use("list_novelties", ""), "done")
	})
}

func TestAGatewayKeepsWhatTheSDKWouldDrop(t *testing.T) {
	const tool = `{"name":"odd","execution":{"taskSupport":"forbidden"},"inputSchema":{"maximum":9007199254740993}}`
	const result = `"content":[{"type":"hologram","text":"\ud800"}]`
	upstream := upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.NewDecoder(r.Body).Decode(&call) // a GET has no body
		members := map[string]string{
			"initialize": `"protocolVersion":"2025-03-26","capabilities":{"tools":{},"logging":{}}`, "tools/list": `"tools":[` + tool + `]`, "tools/call": result,
		}[call.Method]
		if members != "" {
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":{%s}}`, call.ID, members)
		}
	}))
	g := startGate(t, upstream+", "+allowAll)
	contains(t, g.postMCP(`{"jsonrpc":"2.0","id":"a","method":"tools/list"}`).body, tool)
	contains(t, g.postMCP(toolCall(`{"name":"odd"}`)).body, result)
	contains(t, g.postMCP(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}`).body, `"capabilities":{"tools":{}}`)
}

func TestADeniedToolIsNotListedAndCannotBeReached(t *testing.T) {
	g := startShop(t, `approvers: [kim@example.com], rules: [{tools: [drop_*, die], then: deny}, {tools: [fail], when: 'key == "bot"', then: deny},
		{tools: [refund], when: "args.amount > 50", then: deny}, {tools: ["*"], then: allow}]`)
	c := g.client(oldProtocol, nil)
	equal(t, c.toolNames(), "environment list_orders refund restock slow")
	contains(t, c.use("drop_table", ""), "error: Nothing ran: the operator's rules forbid this call")
	contains(t, c.use("DROP_table", ""), "There is no tool named")
	contains(t, c.use("refund", `{"amount":1,"amount":99}`), "error: Nothing ran. /arguments/amount")
	contains(t, c.use("refund", `{"amount":1,"AMOUNT":99}`), "differs only in case")
	contains(t, g.postMCP(`[`+toolCall(`{"name":"drop_table"}`)+`]`).is(400).body, "one JSON-RPC 2.0 message")
	g.postMCP(`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"list_orders"}}`).is(202)
	contains(t, g.postMCP(`{"jsonrpc":"2.0","id":1,"method":"Tools/Call","params":{"name":"drop_table"}}`).body, "-32601")
	equal(t, g.ran(), "")

	g.postMCP(toolCall(`{"name":"drop_table","name":"list_orders","Name":"drop_table","arguments":{},"Arguments":{"all":true}}`)).is(200)
	equal(t, g.ran(), "list_orders {}")
	g.site = g.as(g.newKey("other", wire.KeyInput{}))
	contains(t, g.client(newProtocol, nil).toolNames(), "fail")
}

func TestRulesReadTheUpstreamsAnnotations(t *testing.T) {
	g := startShop(t, `approvers: [kim@example.com], rules: [{when: tool.annotations.readOnlyHint, then: allow}, {tools: [drop_*], then: deny}]`)
	c := g.client(newProtocol, nil)
	lacks(t, c.toolNames(), "drop_table")
	equal(t, c.use("list_orders", ""), "done")
	contains(t, c.use("drop_table", ""), "forbid")
	g.call(wire.GatePending, "list_orders", "{}") // over REST there are none to read
}

func TestAGatewayTakesOnlyItsKeysAndItsOwnTokens(t *testing.T) {
	g := startShop(t, allowAll)
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	refused := g.send("POST", "/gates/shop/mcp", ping)
	refused.fails(fault.Unauthorized)
	contains(t, refused.header.Get("WWW-Authenticate"), "/.well-known/oauth-protected-resource/gates/shop/mcp")
	contains(t, g.visit("/.well-known/oauth-protected-resource/gates/shop/mcp").is(200).body, g.url+"/gates/shop/mcp")
	g.postMCP(ping, "Authorization", "Bearer "+g.newKey("stranger", wire.KeyInput{}).Key).fails(fault.Forbidden)
	g.postMCP(ping, "Origin", "https://evil.example").fails(fault.Forbidden)
	g.send("POST", "/gates/till/mcp", ping).fails(fault.NotFound)

	c := g.oauthClient()
	misplaced := g.postMCP(ping, "Authorization", "Bearer "+c.signIn().AccessToken).fails(fault.Unauthorized)
	contains(t, misplaced.Detail, "for another endpoint, "+g.url+"/mcp.")
	resource := []string{"resource", g.url + "/gates/shop/mcp"}
	c.redeem(c.code(), resource...).refused(400, "invalid_target")
	first := decode[wire.Tokens](c.redeem(c.code(resource...), resource...).is(200))
	token := decode[wire.Tokens](c.refresh(first.RefreshToken).is(200)).AccessToken
	g.postMCP(ping, "Authorization", "Bearer "+token).is(200)
	contains(t, g.ping(token).is(401).body, "for another endpoint, "+g.url+"/gates/shop/mcp.")
}

func TestTheConsentPageNamesTheGateThatItGrants(t *testing.T) {
	g := startShop(t, allowAll)
	c := g.oauthClient()
	lacks(t, g.visit(c.consentLink()).says("read all its answers").body, "shop")
	link := c.consentLink("resource", g.url+"/gates/shop/mcp/")
	lacks(t, g.visit(link).says("at the gate “shop”: it can call the tools").body, "read all its answers")
	g.send("GET", link, "", "Accept-Language", "de").says("am Gate „shop“")
}

func TestAHeldCallRunsWhenItIsApproved(t *testing.T) {
	eachPairing(t, shopRules, func(t *testing.T, g gatedShop, protocol string) {
		c := g.client(protocol, nil)
		held := background(func() string { return c.use("refund", hundred) })
		link := g.link(kim, 1)
		page := g.visit(link).says("Pays an order back.", "100").page()
		equal(t, g.ran(), "")
		g.post(link, page.Pick("Approve").Submit()).is(303)
		equal(t, held(), "refunded")
		equal(t, g.ran()+g.outcomes(), "refund "+hundred+"succeeded")
	})
}

// hold makes a call that nobody approves in time, and returns its result.
func (g gatedShop) hold(c gateClient, tool, arguments string) string {
	g.t.Helper()
	var over atomic.Bool
	held := background(func() string {
		defer over.Store(true)
		return c.use(tool, arguments)
	})
	g.eventually("the question", func() bool { return strings.HasPrefix(g.outcomes(), "waiting") && len(g.mail.To(kim)) > 0 })
	g.eventually("the hold's end", func() bool {
		g.clock.Advance(5 * time.Second)
		return over.Load()
	})
	return held()
}

func TestAHeldCallSaysThatNothingRanAndARetryRunsIt(t *testing.T) {
	g := startShop(t, "expires_in: 7d, "+shopRules)
	c := g.client(oldProtocol, nil)
	result := g.hold(c, "refund", hundred)
	contains(t, result, "error: Nothing ran: this call needs a person's approval")
	contains(t, result, "Call again with exactly the same arguments")
	lacks(t, result, "/r/")
	g.decide(1, approve)
	equal(t, g.ran(), "")
	equal(t, c.use("refund", `{"order":7,"amount":100.0}`), "refunded")
	equal(t, g.ran(), "refund "+hundred)

	g.hold(c, "refund", hundred)
	g.visit(g.link(kim, 2)).says("The same call was approved before, and ran on")
	g.decide(2, `{"decision":"declined","comment":"Once is enough."}`)
	contains(t, c.use("refund", hundred), `error: Nothing ran: an approver declined this call. The approver's comment: "Once is enough."`)
	equal(t, len(g.shop.Calls()), 1)
}

func TestEightRetriesAfterOneApprovalRunTheToolOnce(t *testing.T) {
	g := startShop(t, "expires_in: 7d, "+shopRules)
	c := g.client(newProtocol, nil)
	g.hold(c, "slow", "")
	g.decide(1, approve)
	var retries []func() string
	for range 8 {
		retries = append(retries, background(func() string { return c.use("slow", "") }))
	}
	g.waiters(8) // one keeps its run alive, and seven wait for it
	must(0, g.shop.Finish())(t)
	var results []string
	for _, retry := range retries {
		results = append(results, retry())
	}
	slices.Sort(results)
	equal(t, results[0], "finished")
	for _, result := range results[1:] {
		contains(t, result, "finished\nSayso: This call did not run a second time")
	}
	equal(t, g.ran()+g.outcomes(), "slow {}succeeded")
}

func TestTheModelIsToldOfAnEditAlsoInAStructuredResult(t *testing.T) {
	g := startShop(t, shopRules)
	c := g.client(newProtocol, nil)
	listed := must(c.ListTools(t.Context(), nil))(t).Tools
	refund := listed[slices.IndexFunc(listed, func(tool *sdk.Tool) bool { return tool.Name == "refund" })]
	contains(t, string(must(json.Marshal(refund.OutputSchema))(t)), `"sayso":{`)
	held := background(func() *sdk.CallToolResult {
		return must(c.CallTool(t.Context(), &sdk.CallToolParams{Name: "refund", Arguments: json.RawMessage(hundred)}))(t)
	})
	link := g.link(kim, 1)
	g.post(link, g.visit(link).page().Fill("Amount", "80").Fill("Comment", "Less the postage.").Pick("Approve").Submit()).is(303)
	const note = `The approver changed the arguments, and these were used in place of yours: {"amount":80,"order":7}. The approver's comment: "Less the postage.".`
	result := held()
	equal(t, textOfResult(result, nil), "refunded\nSayso: "+note)
	equal(t, fmt.Sprint(result.StructuredContent), "map[refunded:true sayso:"+note+"]")
	equal(t, g.ran(), `refund {"amount":80,"order":7}`)
}

func TestAHeldCallHasProgressThatOnlyGrows(t *testing.T) {
	g := startShop(t, "expires_in: 7d, "+shopRules)
	must(0, g.shop.Finish())(t)
	g.hold(g.client(newProtocol, nil), "slow", "")
	held := background(func() reply { return g.postMCP(toolCall(`{"name":"slow","_meta":{"progressToken":7}}`)) })
	g.waiters(1)
	g.decide(1, approve)
	events := held().body
	if !regexp.MustCompile(`(?s)"Waiting for approval.","progress":9.5\d+e-7,"progressToken":7.*"halfway","progress":1,"progressToken":7,"total":2.*finished`).MatchString(events) {
		t.Fatal(events)
	}
}

func TestACallWhoseHeaderBeliesAnArgumentDoesNotRun(t *testing.T) {
	g := startShop(t, allowAll)
	refund := func(arguments string) reply {
		const meta = `{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`
		return g.postMCP(toolCall(`{"name":"refund","arguments":`+arguments+`,"_meta":`+meta+`}`),
			"Mcp-Protocol-Version", newProtocol, "Mcp-Method", "tools/call", "Mcp-Name", "refund", "Mcp-Param-Currency", "EUR")
	}
	contains(t, refund(`{"amount":1,"currency":"USD"}`).is(400).body, "-32020")
	contains(t, refund(`{"amount":1}`).is(400).body, "Mcp-Param-Currency")
	equal(t, g.ran(), "")
	contains(t, refund(`{"amount":1,"currency":"EUR"}`).is(200).body, "refunded")
}
