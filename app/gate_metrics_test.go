package app_test

import (
	"testing"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

const shopIsUp = `sayso_gate_upstream_up{gate="shop"}`

func shopCalls(outcome string) string {
	return `sayso_gate_calls_total{gate="shop",outcome="` + outcome + `"}`
}

func TestMetricsCountAGatesCallsWithoutTheirTools(t *testing.T) {
	g := startGate(t, shopRules, withMetrics)
	g.call(wire.GateAllow, "list_orders", "{}")
	g.call(wire.GateAllow, "list_hats", "{}")
	g.call(wire.GateDeny, "drop_table", "{}")
	g.call(wire.GatePending, "refund", hundred)
	g.decide(1, approve)
	g.call(wire.GateAllow, "refund", hundred)
	g.Gates.SaveCounts(t.Context())
	want := map[string]float64{shopCalls("allowed"): 2, shopCalls("denied"): 1, shopCalls("waiting"): 1, shopCalls("released"): 1, shopCalls("unknown"): 0}
	g.scrape().shows(want)
	g.scrape().shows(want)
	lacks(t, g.scrape().text, "list_orders")
	lacks(t, g.scrape().text, shopIsUp)

	g.stop()
	g.serve()
	g.scrape().shows(want)
}

func TestMetricsTellOfAnUpstreamAndOfALostCall(t *testing.T) {
	g := startGate(t, upstreamtest.New(t).Command()+", "+shopRules, withMetrics)
	g.eventually("the upstream", func() bool { return g.scrape().of(shopIsUp) == 1 })
	g.loseACall()
	g.Gates.SaveCounts(t.Context())
	equal(t, g.scrape().of(shopCalls("unknown")), 1)

	equal(t, startGate(t, refusingUpstream(t)+", "+allowAll, withMetrics).scrape().of(shopIsUp), 0)
}
