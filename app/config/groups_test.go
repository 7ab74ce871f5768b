package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestGroups(t *testing.T) {
	const file = `
admin: {emails: [ava@example.org, "group:Legal_EU"]}
groups:
  finance: [Kim@example.org, "Lee, Jordan <lee@example.org>", kim@example.org, group:legal-eu]
  legal-eu: overridden@example.org
  none:
groups.ops: a@example.org, Roth, Max <max@example.org>,
`
	c, err := load(t, file, "SAYSO_GROUPS_LEGAL_EU=lex@example.org", "SAYSO_GROUPS_UNSET=")
	const want = "[{finance [{ kim@example.org} {Lee, Jordan lee@example.org} { lex@example.org}]} {legal-eu [{ lex@example.org}]} {none []} " +
		"{ops [{ a@example.org} {Roth, Max max@example.org}]}] [ava@example.org lex@example.org] []"
	if got := fmt.Sprint(c.Groups, c.Admin.Emails, c.Warnings); err != nil || got != want {
		t.Errorf("got %s, %v\nwant %s", got, err, want)
	}
}

func TestFaultyGroupsAreRefusedWithTheirPlace(t *testing.T) {
	for file, want := range map[string]string{
		"groups: [a@example.org]":                     "line 1: groups takes lines",
		"groups:\n  a: [kim]":                         `line 2): "kim" is no address`,
		"groups:\n  a: {kim: kim@example.org}":        "line 2: the group a takes a list",
		"groups:\n  a b: []":                          "is no name for a group",
		"groups:\n  a-b: []\n  A_B: []":               "line 3: the group A_B is given twice",
		"groups:\n  a: [group:b]":                     "there is no group b",
		"groups:\n  a: [group:b]\n  b: [group:a]":     "holds itself",
		"admin:\n  emails: [group:b]":                 "admin.emails",
		"group:\n  - a@example.org":                   "the nearest is groups",
		"groups:\n  a: kim@example.org b@example.org": "is no address",
	} {
		if _, err := load(t, file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
