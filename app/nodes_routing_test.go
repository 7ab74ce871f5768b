package app_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sayso/app/fault"
	"sayso/app/identity/providertest"
	"sayso/app/wire"
)

const cityAndScan = `"schema":{"properties":{"city":{"type":"string","title":"City"},"scan":{"type":"string","format":"binary","title":"Scan"}}}`

func TestNodesShareSignIns(t *testing.T) {
	t.Parallel()
	provider := providertest.Start(t)
	c := startCluster(t, append(provider.Env(), kimIsAdmin)...)
	provider.Now = c.clock.Now
	c.askForLink(kim).is(200)
	admin := c.spend(c.mailedLink(c.mail, 1))
	c.askToApprove("Refund?", "email", "", "ann")
	byMail, atProvider := c.byMail(c.mail, "ann"), c.atProvider(provider, "ann")
	for range 2 {
		admin.get("/requests").is(200).says("Refund?")
	}
	for _, b := range []browser{byMail, byMail, atProvider, atProvider} {
		b.get("/inbox").is(200).says("Refund?")
	}
	admin.post("/sign-out", nil).is(303)
	admin.get("/requests").wantsSignIn()
}

func TestNodesShareOAuthAndTasks(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	client := c.oauthClient()
	tokens := client.refreshed(client.signIn().RefreshToken)
	for _, protocol := range []string{oldProtocol, newProtocol} {
		transport := &sdk.StreamableClientTransport{Endpoint: c.url + "/mcp", HTTPClient: clientBearing(tokens.AccessToken), MaxRetries: -1}
		agent := connectTo(t, transport, protocol, nil)
		contains(t, agent.use("createRequest", `{"title":"Lunch?"}`), "requestId")
		contains(t, agent.use("listRequests", ""), "Lunch?")
	}
	client.revoke(tokens.RefreshToken).is(200)
	c.ping(tokens.AccessToken).is(401)

	request := c.create(`{"title":"a"}`)
	kept, dropped := c.beginTask(request, ""), c.beginTask(request, "")
	c.task("cancel", dropped)
	equal(t, c.task("get", dropped).Result.Status, "cancelled")
	c.answer(request.Links[0].URL, hello).is(201)
	equal(t, c.task("get", kept).Result.Status, "completed")
}

func TestNodesShareDraftsUploadsAndOpenPages(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	request := c.create(`{"title":"First","audience":{"kind":"open"},` + cityAndScan + `}`)
	draft := c.saveWithScan(request.URL, c.visit(request.URL).page().Fill("City", "York"), "scan.txt", []byte("scan"))
	c.post(draft, c.visit(draft).says("scan.txt").page().Submit()).is(200).says("York", "scan.txt")
	c.sendFile(request.URL, decode[wire.File](c.upload(request.URL, "b.txt", []byte("b")).is(201))).is(201)

	open := c.create(`{"title":"First","audience":{"kind":"open"}}`)
	c.b.visit(open.URL).says("First")
	c.a.update(open, `{"title":"Second"}`).is(200)
	c.b.visit(open.URL).says("Second")
}

func TestNodesShareTheLimitsOnCodesAndSignInMails(t *testing.T) {
	t.Parallel()
	c := startCluster(t, limitsOn)
	link := c.create(`{"title":"Refund?","approval":{"verify":"email"},` + approvers(1) + `}`).Links[0].URL
	id, code := c.site.hold(c.mail, approver, link, approve)
	equal(t, together(12, func(i int) reply { return c.enter(link, id, fmt.Sprintf("%08d", i)) })[422], 5)
	c.enter(link, id, code).fails(fault.Locked)

	ask := func(int) reply { return c.post("/inbox/sign-in", url.Values{"email": {"nobody@example.com"}}) }
	equal(t, fmt.Sprint(together(10, ask)), "map[200:5 429:5]")
	c.clock.Advance(3 * time.Minute)
	equal(t, fmt.Sprint(together(4, ask)), "map[200:1 429:3]")
}

func TestNodesShareTheBotCheck(t *testing.T) {
	t.Parallel()
	c := startCluster(t, limitsOn, "SAYSO_LIMITS_UNSOLVED=1/1h")
	link := c.create(`{"title":"a","audience":{"kind":"open"}}`).URL
	c.a.answer(link, hello).is(201)
	c.b.answer(link, hello).is(201)
	solved := c.a.solved(link)
	c.b.answer(link, solved).is(201)
	c.a.answer(link, solved).fails(fault.RateLimited)
}

func TestNodesShareAGatewaysTasks(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	a, b := c.at(c.a), c.at(c.b)
	cancelled := a.refundAsTask()
	b.gateTask("cancel", cancelled).is(200)
	contains(t, a.gateTask("get", cancelled).body, `"status":"cancelled"`)

	id := b.refundAsTask()
	contains(t, a.gateTask("get", id).body, `"status":"working"`) // so both work on it
	c.decide(1, approve)
	contains(t, a.outcomeOfTask(id), `"refunded":true`)
	contains(t, b.outcomeOfTask(id), `"refunded":true`)
	equal(t, c.ran(), "refund "+hundred)
}

func TestACallThatIsCancelledAtAnotherNodeDoesNotRun(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	a, b := c.at(c.a), c.at(c.b)
	held := background(func() reply { return a.postMCP(toolCall(`{"name":"refund","arguments":`+hundred+`}`), session, "s") })
	link := c.link(kim, 1)
	b.postMCP(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, session, "s").is(202)
	contains(t, held().body, "Nothing ran")
	c.answer(link, approve).is(201)
	equal(t, c.outcomes()+c.ran(), "approved")

	b.send("DELETE", "/gates/shop/mcp", "", "Authorization", "Bearer "+c.key.Key, session, "s").is(204)
	c.eventually("the session's end", func() bool { return a.postMCP(`{"jsonrpc":"2.0","id":1,"method":"ping"}`, session, "s").status == 404 })
}

func TestAStreamBringsWhatWasSubscribedToAtAnotherNode(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	a, b := c.at(c.a), c.at(c.b)
	subscribe := func(id string) {
		lacks(t, a.postMCP(`{"jsonrpc":"2.0","id":1,"method":"resources/subscribe","params":{"uri":"shop://stock"}}`, session, id).body, "error")
	}
	subscribe("before")
	before, after := b.listenAs("before"), b.listenAs("after")
	subscribe("after")
	for nth := 1; !strings.Contains(before.String(), "shop://stock") || !strings.Contains(after.String(), "shop://stock"); nth++ {
		if nth > 200 {
			t.Fatalf("the streams have brought %q and %q", before, after)
		}
		restock := background(func() reply { return b.postMCP(toolCall(`{"name":"restock"}`)) })
		c.decide(nth, approve)
		restock()
	}
}

func TestADoubleClickAtTwoNodesRotatesALeakedKeyOnce(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	request := c.create(`{"title":"a"}`)
	together(60, func(int) reply { return c.api("POST", "/v1/requests", `{"title":"a"}`) }) // so that the links take several writes
	admin, path := c.console(), "/keys/"+c.key.ID+"/rotate"
	shown := admin.sentFiveTimes(path, admin.get(path).page().Pick(tickLeaked).Press("Rotate the key"))
	c.ping(shown.Key).is(200)
	equal(t, c.visit(request.Links[0].URL).status != 200, true)
	equal(t, strings.Count(c.a.auditTrail(), "keys rotate"), 1)
}
