package app_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"sayso/app/upstream/upstreamtest"
	"sayso/delivery/mail/mailtest"
)

func shellWithGate(t *testing.T, settings string, env ...string) shell {
	file := filepath.Join(t.TempDir(), "config.yaml")
	writeGate(t, file, settings)
	return shellIn(t, migratedDir(t), append(env, "SAYSO_CONFIG="+file, "SAYSO_LISTEN=127.0.0.1:0")...)
}

func TestAServerWhoseGateCouldNotWorkRefusesToStart(t *testing.T) {
	contains(t, shellWithGate(t, shopRules).complains("serve"), "no way to bring approvers their links")
	mail := mailtest.Start(t, mailtest.Options{}).Env()
	for settings, want := range map[string]string{
		`approvers: [kim@example.com], rules: [{when: "arg.amount < 5", then: allow}]`:                 "config.yaml, line 2: gates.shop.rules.when: unknown name arg",
		`approvers: [kim@example.com], policy: 2`:                                                      "the gate shop cannot ask its approvers: The policy needs 2 approvals",
		`approvers: [kim@example.com], rules: [{then: ask, policy: 3}]`:                                "rule 1 of the gate shop cannot ask",
		`approvers: [kim@example.com, {email: lee@example.com, after: 2h}]`:                            "would never be asked",
		`approvers: [kim@example.com], command: [no-such-program]`:                                     "no-such-program",
		`approvers: [kim@example.com], url: "http://127.0.0.1:1", headers: {A: {file: /no/such/file}}`: "headers.A: cannot read the file",
	} {
		contains(t, shellWithGate(t, settings, mail...).complains("serve"), want)
	}
}

func TestOnlyServeServesGates(t *testing.T) {
	needsSQLite(t)
	sh := shellWithGate(t, `approvers: [kim@example.com], command: [no-such-program]`)
	contains(t, sh.tells("mcp"), "serving")
}

func TestGatesListAndCheck(t *testing.T) {
	sh := shellWithGate(t, `url: "https://user:secret@db.example/secret?secret", headers: {Authorization: secret}, `+shopRules)
	listed := sh.prints("gates", "list")
	contains(t, listed, "Upstream: https://db.example\n")
	contains(t, listed, "args.amount > 5000  ask group:finance (policy 2, for 1h)")
	lacks(t, listed+sh.prints("gates", "list", "--json"), "secret")

	for arguments, want := range map[string]string{
		`{"amount":50}`:   "Rule 2: allow\n",
		`{"amount":120}`:  "No rule settles it: ask kim@example.com (policy any, for 1h)\n",
		`{"amount":6000}`: "Rule 3: ask group:finance (policy 2, for 1h)\n",
	} {
		sh.stdin = arguments
		equal(t, sh.prints("gates", "check", "shop", "refund", "-"), want)
	}
	contains(t, sh.prints("gates", "check", "shop", "refund"), `The condition of rule 2 fails, so no rule allows the call: "amount" is missing`)
	contains(t, sh.prints("gates", "check", "shop", "drop_table", "--json"), `"then": "deny"`)
	sh.stdin = `{"a":1,"A":2}`
	contains(t, sh.complains("gates", "check", "shop", "refund", "-"), "differs only in case")
	contains(t, sh.complains("gates", "check", "till", "refund"), "no gate named")
	contains(t, sh.complains("gates", "check", "shop", "refund", "--key", "stranger"), "may not call")

	sh = shellWithGate(t, upstreamtest.New(t).Command()+`, approvers: [kim@example.com], rules: [{when: tool.annotations.readOnlyHint, then: allow}]`)
	equal(t, sh.prints("gates", "check", "shop", "list_orders"), "Rule 1: allow\n")
}

func TestDoctorChecksEachUpstream(t *testing.T) {
	mail := mailtest.Start(t, mailtest.Options{}).Env()
	examine := func(settings string) findings { return shellWithGate(t, settings, mail...).doctor(1) } // since nothing serves
	examine(upstreamtest.New(t).Command()+`, approvers: [kim@example.com], rules: [{tools: [Drop_*, refund], then: deny}]`).
		has("ok gates", "lists 8 tools").has("warn gates", "matches Drop_*")
	refusing := upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	examine(refusing+", "+allowAll).has("fail gates", "403 Forbidden")
	self := must(os.Executable())(t)
	examine(fmt.Sprintf("command: [%q, -no-such-flag], %s", self, allowAll)).has("fail gates", "its process ended")
	examine(`approvers: [kim@example.com], rules: [{when: "1 +", then: allow}]`).has("fail settings", "gates.shop.rules.when")
}
