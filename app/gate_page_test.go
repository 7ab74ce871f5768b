package app_test

import (
	"testing"

	"sayso/app/wire"
)

func TestAnApproverIsToldWhatTheFormIsFor(t *testing.T) {
	const editing = "Edit the arguments"
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred, refundInForm, `"description":"Pays an order back."`, `"context":{"host":"till-3"}`)
	page := g.visit(g.link(kim, 1)).says("Pays an order back.", "Where it would run", "till-3", editing)
	lacks(t, page.body, "toolDescription")

	g.call(wire.GatePending, "refund", `{"amount":9000}`, refundInForm)
	lacks(t, g.visit(g.link(fay, 1)).says("9000").body, editing)
}

func TestOnlyAGatesApprovalIsDrawnAsACall(t *testing.T) {
	s := start(t)
	namesake := s.as(s.newKey("gate:shop", wire.KeyInput{}))
	c := namesake.create(`{"title":"shop: run refund?","approval":{"details":{"tool":"refund","arguments":{},"context":{"host":"till-3"}}}}`)
	lacks(t, s.visit(c.Links[0].URL).says("Sent with the API key", "till-3").body, "Where it would run")
}

func TestOnlyApplyPatchIsSparedTheWarningOfAShell(t *testing.T) {
	const patch, warning = `{"command":"*** Begin Patch\n*** Update File: a\n-x; rm -r b\n+y\n*** End Patch"}`, "If a shell runs this"
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "Bash", patch)
	g.visit(g.link(kim, 1)).says(warning)
	g.call(wire.GatePending, "apply_patch", patch)
	lacks(t, g.visit(g.link(kim, 2)).says("1 line removed").body, warning)
}
