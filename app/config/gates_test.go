package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestAGatesRulesTakeOverWhatTheyLeaveOut(t *testing.T) {
	c, err := load(t, strings.ReplaceAll(`gates:
  prod-db:
    keys: coding-agent, ci
    approvers: [kim@acme.com, group:dba, {email: "Lee <lee@acme.com>", after: 10m}]
    expires_in: 2 hours
    command: [npx, some-mcp-server, 8080, ""]
    env: {DATABASE_URL: {file: /etc/sayso/db-url}, DEBUG: true}
    rules:
      - {tools: [list_*, describe_*], then: allow}
      - {tools: refund, when: "args.amount > 5000", then: Ask, approvers: [group:finance], policy: {n: 2}}
      - tools: [deploy]
        then: ask
groups: {dba: [bo@acme.com], finance: [fay@acme.com, flo@acme.com]}
`, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	g := c.Gates[0]
	lines := []string{fmt.Sprintf("%q %q %v %d", g.Keys, g.Upstream.Command, g.Upstream.Env, g.MaxPending)}
	for _, r := range g.Rules {
		lines = append(lines, fmt.Sprintf("%q %s: %s", r.Tools, r.When, r.Then.Describe(r.Asking)))
	}
	want := `["coding-agent" "ci"] ["npx" "some-mcp-server" "8080" ""] map[DATABASE_URL:{ /etc/sayso/db-url} DEBUG:{true }] 20
["list_*" "describe_*"] : allow
["refund"] args.amount > 5000: ask group:finance (policy 2, for 2h)
["deploy"] : ask kim@acme.com, group:dba, Lee <lee@acme.com> after 10m (policy any, for 2h)`
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAMistakeInAGateIsRefusedAndNeverWidensARule(t *testing.T) {
	const sound = "gates:\n  db:\n    keys: [a]\n    approvers: [kim@acme.com]\n    "
	for file, want := range map[string]string{
		sound + "rule: []":                                         "line 5: gates.db.rule: there is no such setting; the nearest is rules",
		sound + "rules: [{tool: [a], then: allow}]":                "the nearest is tools",
		sound + "rules: [{tools: [], then: allow}]":                "empty",
		sound + "rules: [{tools: , then: allow}]":                  "empty",
		sound + `rules: [{tools: ",", then: allow}]`:               "names nothing",
		sound + `rules: [{when: "", then: allow}]`:                 "empty",
		sound + "rules: [{when: , then: allow}]":                   "empty",
		sound + "rules:\n    - when: ! args.force":                 "put the value in quotes",
		sound + "rules:\n    - when: !args.force or args.dry":      "put the value in quotes",
		sound + "rules:\n    - when: &w ! args.force":              "put the value in quotes",
		sound + "rules: [&r {tools: [a], then: deny}, {<<: *r}]":   "merge",
		sound + `rules: [{tools: "Edit|Write", then: deny}]`:       "is no glob",
		sound + `rules: [{tools: "Write(*)", then: deny}]`:         "is no glob",
		sound + `rules: [{tools: "{Edit,Write}", then: deny}]`:     "is no glob",
		sound + `rules: [{tools: Edit Write, then: deny}]`:         "is no glob",
		sound + `rules: [{tools: mcp__db__.*, then: deny}]`:        "is no glob",
		sound + "rules: [{then: allow}, {tools: [a], then: deny}]": "no call reaches this rule",
		sound + "rules: [{tools: [a]}]":                            "then: allow, ask or deny",
		sound + "rules: [{then: approve}]":                         "one of allow, ask, deny",
		sound + "rules: [{then: deny, then: allow}]":               "twice",
		sound + "rules: [{then: allow, approvers: [a@b.com]}]":     "only with then: ask",
		sound + "rules: [allow]":                                   "name: value",
		sound + "policy: some":                                     "majority",
		sound + "max_pending: 0":                                   "1 to 1000",
		sound + "command: npx server":                              "list of its words",
		sound + "command: [a]\n    url: http://a.example":          "not both",
		sound + "env: {A: b}":                                      "goes with command",
		sound + "url: ftp://secret@a":                              "http or https",
		sound + "url: http://a\n    headers: {a b: c}":             "cannot be a name",
		sound + "command: [a]\n    env: {A: {path: b}}":            "the nearest is file",
		"gates: {db: {approvers: [kim@acme.com]}}":                 "keys",
		"gates: {db: {keys: [a]}}":                                 "who is asked",
		"gates: {db: {keys: [a], approvers: [Kim]}}":               `"Kim" is no address`,
		"gates: {db: {keys: [a], approvers: [group:dba]}}":         "no group dba",
		"gates: {db: {keys: [a], approvers: [{stage: 2}]}}":        "an email or a group",
		"gates: {a/b: {}}":                                         "no name for a gate",
		"gates: [db]":                                              "name: value",
		sound + "\n  DB: {}":                                       "twice",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s\ngot %v, want %s", file, err, want)
		}
	}
}
