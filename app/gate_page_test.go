package app_test

import (
	"testing"

	"sayso/app/wire"
)

func TestAnApproverIsToldWhatTheFormIsFor(t *testing.T) {
	const editing = "Edit the arguments"
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred, refundInForm, `"description":"Pays an order back."`, `"context":{"host":"till-3"}`)
	page := g.visit(g.link(kim, 1)).says("Pays an order back.", "Where it would run", "till-3", editing, "The agent sees it.")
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

func TestAnEditedTextRunsAsItWasTyped(t *testing.T) {
	const schema = `"schema":{"type":"object","properties":{"content":{"type":"string","title":"Content"}},"required":["content"]}`
	g := startGate(t, shopRules)
	for i, c := range []struct{ given, typed, want string }{
		{"    return 1\n    x = 2\n", "    return 1\r\n    x = 3\r\n", "    return 1\n    x = 3\n"},
		{"a\r\nb\r\n", "a\r\nc\r\n", "a\r\nc\r\n"},
		{"/data/old ", "/data/old", "/data/old"},
		{"x = 1", "    x = 1", "    x = 1"},
		{"\na\n ", "\r\na\r\n ", "\na\n "},
		{"x", "", ""},
	} {
		arguments := `{"content":` + string(wire.Encode(c.given)) + "}"
		g.call(wire.GatePending, "write_file", arguments, schema)
		page := g.visit(g.link(kim, i+1)).page()
		post := page.Pick("Approve").Submit()
		post.Set(page.Name("Content"), c.typed)
		g.post(g.link(kim, i+1), post).is(303)
		allowed := g.call(wire.GateAllow, "write_file", arguments, schema)
		equal(t, string(allowed.Arguments), `{"content":`+string(wire.Encode(c.want))+"}")
		equal(t, allowed.Edited, c.want != c.given)
	}
}

func TestAnApproverIsShownTheirEditsExactly(t *testing.T) {
	const given, schema = `{"path":"/tmp/x ","sep":" "}`, `"schema":{"properties":{"path":{"type":"string"},"sep":{"type":"string"},"extra":{"type":"string"}}}`
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "join", given, schema)
	page := g.visit(g.link(kim, 1)).page()
	post := page.Pick("Approve").Submit()
	post.Set(page.Name("Path"), "/tmp/x")
	post.Set(page.Name("Sep"), "")
	post.Set(page.Name("Extra"), "--force")
	g.post(g.link(kim, 1), post).is(303)
	g.visit(g.link(kim, 1)).says(`"/tmp/x "`, `"/tmp/x"`, `" "`, `"--force"`)
	equal(t, string(g.call(wire.GateAllow, "join", given, schema).Arguments), `{"path":"/tmp/x","extra":"--force"}`)
}

func TestThereIsNoFormForAValueThatABrowserWouldChange(t *testing.T) {
	g := startGate(t, shopRules)
	for i, arguments := range []string{`{"since":"0000-01-01"}`, `{"note":"a\r\nb\n"}`, `{"note":"a\rb"}`, `{"note":"a\u0000"}`} {
		g.call(wire.GatePending, "export", arguments, `"schema":{"properties":{"since":{"type":"string","format":"date"},"note":{"type":"string"}}}`)
		lacks(t, g.visit(g.link(kim, i+1)).says("export").body, "Edit the arguments")
	}
}
