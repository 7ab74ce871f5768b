package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

// loseACall has the upstream die of an approved call, which must be Kim's first question.
func (g gated) loseACall() {
	g.t.Helper()
	client := g.client("2025-06-18", nil)
	result := background(func() string { return client.use("die", "{}") })
	g.decide(1, approve)
	contains(g.t, result(), "error: ")
	equal(g.t, g.outcomes(), "unknown")
}

// refusingUpstream returns the settings of one that nothing can connect to.
func refusingUpstream(t *testing.T) string {
	return upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
}

func (c console) awaitConnectedGate() reply {
	c.s.t.Helper()
	c.s.eventually("the upstream", func() bool { return strings.Contains(c.get("/gates").page().Text(), "Connected") })
	return c.get("/gates")
}

func TestTheGatesPageSaysHowToBegin(t *testing.T) {
	start(t).console().get("/gates").is(200).says("No gates are set up", "approvers: [kim@example.org]", "sayso serve")
	startGate(t, shopRules).console().get("/gates").is(200).says("None, so it is for hooks and REST", "sayso hook --gate shop", "/v1/gates/shop/calls")
}

func TestTheGatesPageShowsRulesCallsAndCounts(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GateAllow, "list_orders", "{}")
	g.call(wire.GateAllow, "list_orders", "{}")
	g.call(wire.GateDeny, "drop_table", "{}")
	held := g.call(wire.GatePending, "refund", `{"amount":100,"note":"an argument"}`)
	admin := g.console()
	page := admin.get("/gates").is(200).says(
		"bot, Other", "args.amount > 5000", "Ask group:finance (policy 2, for 1h)", "No rule matches", "Ask kim@example.com",
		"There is no verdict yet", "Allowed by a rule: 2", "Denied by a rule: 1",
	)
	contains(t, page.body, `href="/admin/requests/`+held.RequestID+`"`)
	lacks(t, page.body, "an argument")

	g.decide(1, approve)
	admin.get("/gates").says("It has not run.")
	g.call(wire.GateAllow, "refund", `{"amount":100,"note":"an argument"}`)
	lacks(t, admin.get("/gates").says("Handed to the caller: 1", "Sayso does not see whether it did.").page().Text(), "Ran")
	admin.get("/requests/"+held.RequestID).says("Calling key", "Handed to the caller", "an argument", "made the call, and the gate held it", "used the approval")
	admin.get("/audit").says("A gate held a call for approval", "The call’s approval was used")
	lacks(t, admin.get("/requests/"+g.create(`{"title":"a","approval":{}}`).RequestID).is(200).body, "Calling key")
}

func TestAnUnknownOutcomeStandsOutInTheDashboard(t *testing.T) {
	const doubt = "The call may or may not have taken effect. Sayso did not send it again."
	shop := upstreamtest.New(t)
	g := startGate(t, shop.Command()+", "+shopRules)
	g.loseACall()
	admin := g.console()
	page := admin.get("/gates").says("1 call below has an unknown outcome.", doubt)
	_, link, _ := strings.Cut(page.body, `href="/admin/requests/`)
	id, _, _ := strings.Cut(link, `"`)
	admin.get("/requests/"+id).says("Outcome unknown", doubt)
	equal(t, len(shop.Calls()), 1)
}

func TestAToolsNameIsOnlyTextInTheDashboard(t *testing.T) {
	const hostile = `"><script>alert(1)</script>`
	g := startGate(t, shopRules)
	held := g.call(wire.GatePending, hostile, "{}")
	admin := g.console()
	for _, page := range []reply{admin.get("/gates"), admin.get("/requests/" + held.RequestID), g.visit(g.link(kim, 1))} {
		lacks(t, page.is(200).says(hostile).body, "<script>alert")
	}
}

func TestTheGatesPageHasNoSecretOfAnUpstream(t *testing.T) {
	shop := upstreamtest.New(t)
	server := httptest.NewServer(shop.Handler(true))
	t.Cleanup(server.Close)
	command := strings.Replace(shop.Command(), `], env: {`, `, hush-argument], env: {HUSH_NAME: hush-value, `, 1)
	endpoint := fmt.Sprintf(`url: "%s/hush-path", headers: {Authorization: %q, Hush-Name: hush-value}`, server.URL, upstreamtest.Token)
	for _, c := range []struct{ upstream, shown string }{{command, ".test …"}, {endpoint, server.URL}} {
		page := startGate(t, c.upstream+", "+allowAll).console().awaitConnectedGate().says(c.shown)
		lacks(t, strings.ToLower(page.body), "hush")
		lacks(t, page.body, upstreamtest.Token)
	}
}

func TestTheGatesPageTellsOfAnUpstreamThatIsDown(t *testing.T) {
	startGate(t, refusingUpstream(t)+", "+allowAll).console().get("/gates").says("Not connected", "sayso doctor")
}

func TestAGateThatLeftTheSettingsKeepsItsCalls(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GateAllow, "list_orders", "{}")
	g.stop()
	g.configure()
	g.serve()
	g.console().get("/gates").says("shop", "not being served here", "Allowed by a rule: 1")
}

func TestAGatesOwnKeyIsDescribedAsSuch(t *testing.T) {
	const ofLocal, ofGate = "Commands on the server", "The approvals of the gate"
	g := startGate(t, shopRules)
	namesake := g.newKey("gate:other", wire.KeyInput{})
	admin := g.console()
	admin.get("/keys").says("Gate’s own")
	own := admin.get("/keys/key_gate_shop").says(ofGate)
	lacks(t, own.body, ofLocal)
	lacks(t, own.body, "/revoke")
	admin.get("/keys/key_gate_shop/rotate").says("only its webhook secret is replaced")
	lacks(t, admin.get("/keys/"+namesake.ID).is(200).body, ofGate)
}

func TestAnUnknownOutcomeStaysListedAfterManyNewerCalls(t *testing.T) {
	g := startShop(t, "max_pending: 30, "+shopRules)
	g.approved("die")
	contains(t, g.client(newProtocol, nil).use("die", ""), "unknown")
	for i := range 26 {
		g.call(wire.GatePending, "refund", fmt.Sprintf(`{"amount":%d}`, 100+i))
	}
	equal(t, g.outcomes(), strings.Repeat("waiting ", 25)+"unknown")
}
