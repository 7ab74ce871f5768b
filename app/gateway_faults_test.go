package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/gate"
	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
	"sayso/store"
)

const session = "Mcp-Session-Id"

func (g gated) cancelCall() {
	g.t.Helper()
	g.postMCP(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, session, "one").is(202)
}

func (g gatedShop) awaitCalls(want string) {
	g.t.Helper()
	g.eventually("the calls "+want, func() bool { return g.ran() == want })
}

// approved has Kim approve a call without arguments that no client waits for.
func (g gatedShop) approved(tool string) {
	g.t.Helper()
	asked := len(g.mail.To(kim))
	g.call(wire.GatePending, tool, "{}")
	g.decide(asked+1, approve)
}

func TestCancellingAnAllowedCallReachesTheUpstream(t *testing.T) {
	eachPairing(t, allowAll, func(_ *testing.T, g gatedShop, _ string) {
		running := background(func() reply { return g.postMCP(toolCall(`{"name":"slow"}`), session, "one") })
		g.awaitCalls("slow {}")
		g.cancelCall()
		running()
		g.awaitCalls("slow {}\ncancelled")
	})
}

func TestACancelledCallIsNotRunAndAnApprovedOneIsNotCutOff(t *testing.T) {
	g := startShop(t, shopRules)
	call := func() reply { return g.postMCP(toolCall(`{"name":"slow"}`), session, "one") }
	waiting := background(call)
	g.link(kim, 1)
	g.cancelCall()
	waiting()
	g.decide(1, approve)
	equal(t, g.outcomes()+g.ran(), "approved")

	running := background(call)
	g.awaitCalls("slow {}")
	g.cancelCall()
	must(0, g.shop.Finish())(t)
	running()
	contains(t, g.client(newProtocol, nil).use("slow", ""), "finished\nSayso: This call did not run a second time")
	equal(t, g.ran(), "slow {}")
	g.call(wire.GatePending, "slow", "{}")
}

func TestAToolsResultIsKeptForAnHour(t *testing.T) {
	g := startShop(t, shopRules)
	g.approved("fail")
	equal(t, g.client(newProtocol, nil).use("fail", ""), "error: the till is empty")
	equal(t, g.outcomes(), "failed")
	contains(t, readable(g.seize()), "the till is empty")
	g.clock.Advance(time.Hour)
	g.forgets("the till is empty")
}

func TestAnUpstreamGetsOnlyPathAndItsOwnEnvironment(t *testing.T) {
	shop := upstreamtest.New(t)
	file := filepath.Join(t.TempDir(), "url")
	must(0, os.WriteFile(file, []byte("\ufeffpostgres://a b\r\n"), 0o600))(t)
	g := startGate(t, strings.Replace(shop.Command(), "env: {", fmt.Sprintf("env: {DATABASE_URL: {file: %q}, ", file), 1)+", "+allowAll)
	variables := slices.Sorted(strings.SplitSeq(g.client(newProtocol, nil).use("environment", ""), "\n"))
	equal(t, len(variables), 3)
	equal(t, variables[0]+"\n"+variables[1], "DATABASE_URL=postgres://a b\nPATH="+os.Getenv("PATH"))
}

func TestACallWhoseUpstreamDiesIsUnknownAndIsNeverSentAgain(t *testing.T) {
	g := startShop(t, shopRules)
	var h hearing
	c := g.client(oldProtocol, h.options())
	g.approved("die")
	result := c.use("die", "")
	contains(t, result, "error: The outcome of this call is unknown")
	lacks(t, result, "burnt")
	equal(t, c.use("list_orders", ""), "done")
	equal(t, g.ran()+g.outcomes(), "die {}\nlist_orders {}unknown")
	contains(t, g.log.String(), "the shop has burnt down")
	g.eventually("word of the restart", h.has("tools"))

	g.call(wire.GatePending, "die", "{}")
	g.visit(g.link(kim, 2)).says("may have run")
}

func TestAnUpstreamThatKeepsDyingIsStartedAfterLongerPauses(t *testing.T) {
	g := startShop(t, allowAll)
	c := g.client(newProtocol, nil)
	contains(t, c.use("die", ""), "unknown")
	for _, pause := range []time.Duration{time.Second, 2 * time.Second, 4 * time.Second} {
		g.eventually("the upstream", func() bool { return c.use("list_orders", "") == "done" })
		contains(t, c.use("die", ""), "unknown")
		g.waiters(1)
		g.clock.Advance(pause - time.Millisecond)
		contains(t, c.use("list_orders", ""), "error: Nothing ran on this attempt. The server behind the gate shop cannot be reached")
		g.clock.Advance(time.Millisecond)
	}
}

func TestAnApprovalIsKeptOnlyWhereTheCallSurelyDidNotArrive(t *testing.T) {
	shop := upstreamtest.New(t)
	var status atomic.Int64
	serve := shop.Handler(true)
	g := gatedShop{shop: shop, gated: startGate(t, shopRules+", "+upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusal := int(status.Load()); refusal != 0 && r.Header.Get("Mcp-Method") == "tools/call" {
			http.Error(w, "secret words", refusal)
			return
		}
		serve.ServeHTTP(w, r)
	})))}
	c := g.client(newProtocol, nil)
	g.approved("restock")
	status.Store(http.StatusTooManyRequests)
	contains(t, c.use("restock", ""), "error: Nothing ran: this call is approved, but")
	status.Store(0)
	equal(t, c.use("restock", ""), "done")

	g.approved("restock")
	status.Store(http.StatusGatewayTimeout)
	contains(t, c.use("restock", ""), "unknown")
	equal(t, g.outcomes(), "unknown succeeded")
}

func TestAnUpstreamThatHasForgottenItsSessionGetsANewOne(t *testing.T) {
	shop := upstreamtest.New(t)
	var serve atomic.Pointer[http.Handler]
	serve.Store(new(shop.Handler(false)))
	g := startGate(t, allowAll+", "+upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*serve.Load()).ServeHTTP(w, r) })))
	c := g.client(newProtocol, nil)
	equal(t, c.use("list_orders", ""), "done")
	serve.Store(new(shop.Handler(false)))
	contains(t, c.use("list_orders", ""), "error: Nothing ran.")
	equal(t, c.use("list_orders", ""), "done")
	equal(t, len(shop.Calls()), 2)
}

func TestACallThatWasRunningAtACrashIsUnknownToItsAgentOnce(t *testing.T) {
	g := startShop(t, shopRules)
	g.approved("restock")
	db := g.openStore()
	must(0, db.Write(t.Context(), func(tx *store.Tx) error { // what a process leaves that is killed
		call := must(tx.RecentGateCalls("shop", 1))(t)[0]
		call.State, call.UsedAt, call.AliveUntil = store.CallRunning, g.clock.Now(), g.clock.Now().Add(15*time.Second)
		return tx.UpdateGateCall(call)
	}))(t)
	must(0, db.Close())(t)
	c := g.client(newProtocol, nil)
	retry := background(func() string { return c.use("restock", "") })
	g.waiters(1)
	g.clock.Advance(15 * time.Second)
	contains(t, retry(), "error: The outcome of this call is unknown")
	g.call(wire.GatePending, "restock", "{}")
	equal(t, g.ran()+g.outcomes(), "waiting unknown")
}

func TestARestoreDoesNotBringAUsedApprovalBack(t *testing.T) {
	g := startShop(t, shopRules)
	g.approved("restock")
	backup := g.backUp()
	equal(t, g.client(newProtocol, nil).use("restock", ""), "done")
	g.restoreFrom(backup)
	contains(t, g.client(newProtocol, nil).use("restock", ""), "unknown")
	equal(t, len(g.shop.Calls()), 1)
}

func TestCallsAreCountedByToolAndAllowedArgumentsAreNotStored(t *testing.T) {
	g := startShop(t, shopRules)
	c := g.client(newProtocol, nil)
	c.use("list_orders", `{"customer":"a marker"}`)
	c.use("drop_table", `{"name":"a marker"}`)
	g.call(wire.GateAllow, "list_orders", `{"customer":"a marker"}`)
	counts := func() []gate.ToolCounts { return must(g.Gates.Activity(t.Context(), operator, nil))(t)[0].Tools }
	equal(t, fmt.Sprint(counts()[0].Calls, counts()[1].Calls), "map[denied:1] map[allowed:2]")
	lacks(t, readable(g.seize())+g.log.String(), "a marker")
	for i := range 250 {
		g.call(wire.GateAllow, fmt.Sprint("list_", i), "{}")
	}
	equal(t, len(counts()), 201)
}

func TestAStreamOfChangesEndsWithItsKey(t *testing.T) {
	g := startShop(t, allowAll)
	stream := background(func() reply {
		return g.send("GET", "/gates/shop/mcp", "", "Authorization", "Bearer "+g.key.Key, session, "one")
	})
	g.waiters(1)
	must(g.Keys.Revoke(t.Context(), operator, "bot"))(t)
	equal(t, stream().is(200).header.Get("Content-Type"), "text/event-stream")
}

func TestAnApprovalIsForOneUpstreamAlone(t *testing.T) {
	shop := upstreamtest.New(t)
	address := upstreamtest.Serve(t, shop.Handler(true))
	withTenant := func(name string) string {
		return shopRules + ", " + strings.Replace(address, "headers: {", "headers: {X-Tenant: "+name+", ", 1)
	}
	g := gatedShop{shop: shop, gated: startGate(t, withTenant("staging"))}
	g.approved("restock")
	g.restartWith(withTenant("prod"))
	g.call(wire.GatePending, "restock", "{}")
	equal(t, g.outcomes(), "waiting void")
}
