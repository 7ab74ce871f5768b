package config

import (
	"fmt"
	"strings"
	"testing"
)

const withProvider = "oidc: {issuer: \"https://id.example.org\", client_id: sayso}\nbase_url: https://ask.example.org\n"

func TestSomeoneHasTheSumOfTheirRoles(t *testing.T) {
	c, err := load(t, withProvider+`
groups:
  hr: [Kim@example.org, "Lee, Jordan <lee@example.org>"]
admin:
  emails: [ops@example.org]
  roles:
    - {role: admin, who: ["oidc:cn=platform,ou=groups"]}
    - {role: member, who: [group:hr], keys: [hr-bot, "gate:laptops"]}
    - {role: member, who: [KIM@example.org, oidc:sales], keys: sales-bot}
    - {role: auditor, who: "audit@example.org, Lee <lee@example.org>"}
`)
	if err != nil || len(c.Warnings) > 0 {
		t.Fatal(err, c.Warnings)
	}
	for _, person := range []struct {
		address string
		groups  []string
		want    Access
	}{
		{"ops@example.org", nil, Access{Admin: true}},
		{"kim@example.org", nil, Access{Keys: []string{"hr-bot", "gate:laptops", "sales-bot"}}},
		{"kim@example.org", []string{"sales"}, Access{Keys: []string{"hr-bot", "gate:laptops", "sales-bot"}}},
		{"lee@example.org", nil, Access{Auditor: true, Keys: []string{"hr-bot", "gate:laptops"}}},
		{"audit@example.org", nil, Access{Auditor: true}},
		{"new@example.org", []string{"cn=platform,ou=groups"}, Access{Admin: true}},
		{"new@example.org", []string{"sales"}, Access{Keys: []string{"sales-bot"}}},
		{"new@example.org", []string{"hr", "cn=platform", "Sales", ""}, Access{}},
		{"", nil, Access{}},
	} {
		got := c.Admin.AccessOf(person.address, person.groups)
		if fmt.Sprint(got) != fmt.Sprint(person.want) || got.Any() == (fmt.Sprint(person.want) == fmt.Sprint(Access{})) {
			t.Errorf("%s in %q: got %+v, want %+v", person.address, person.groups, got, person.want)
		}
	}
}

func TestAKeyThatIsGivenTwiceCountsOnce(t *testing.T) {
	c, err := load(t, `admin: {roles: [{role: member, who: [kim@example.org], keys: [hr-bot]}, {role: member, who: [kim@example.org], keys: [HR-bot, b]}]}`)
	if got := fmt.Sprint(c.Admin.AccessOf("kim@example.org", nil).Keys); err != nil || got != "[hr-bot b]" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestFaultyRolesAreRefusedWithTheirPlace(t *testing.T) {
	for grant, want := range map[string]string{
		"{who: [kim@example.org]}":                                "say which role",
		"{role: owner, who: [kim@example.org]}":                   "auditor",
		"{role: admin}":                                           "list who has the role",
		"{role: admin, who: []}":                                  "who",
		"{role: admin, who: [kim]}":                               `"kim" is no address`,
		"{role: admin, who: [group:hr]}":                          "there is no group hr",
		`{role: admin, who: ["oidc:"]}`:                           "name the provider's group",
		"{role: admin, who: [oidc:platform]}":                     "set oidc.issuer",
		"{role: member, who: [kim@example.org]}":                  "list the API keys",
		"{role: member, who: [kim@example.org], keys: []}":        "keys",
		`{role: member, who: [kim@example.org], keys: [""]}`:      "keys",
		"{role: member, who: [kim@example.org], key: [hr-bot]}":   "keys",
		"{role: admin, who: [kim@example.org], keys: [hr-bot]}":   "would not limit an admin",
		"{role: admin, who: [kim@example.org], key: [hr-bot]}":    "keys",
		"{role: admin, who: [kim@example.org], keys: []}":         "keys",
		"{role: admin, who: [kim@example.org], keys: }":           "keys",
		"{role: auditor, who: [kim@example.org], keys: [hr-bot]}": "would not limit an auditor",
		"kim@example.org":                                         "admin.roles",
	} {
		_, err := load(t, "admin:\n  roles:\n    - "+grant)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "line 3") {
			t.Errorf("%s: got %v, want %s", grant, err, want)
		}
	}
}
