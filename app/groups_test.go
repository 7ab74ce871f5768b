package app_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	finance = "SAYSO_GROUPS_FINANCE=ana@acme.example, Bo Lind <bo@acme.example>"
	legal   = "SAYSO_GROUPS_LEGAL_EU=lex@acme.example"
)

func asking(approval, recipients string) string {
	return `{"title":"a","sendEmail":true,` + approval + `"audience":{"recipients":[` + recipients + `]}}`
}

const anApproval = `"approval":{},`

func TestAGroupStandsForItsMembers(t *testing.T) {
	s, _ := startWithMail(t, finance, legal)
	form := s.create(asking("", `{"group":"Finance","locale":"de"},{"email":"group:legal-eu"}`))
	equal(t, s.turns(form), " in 0: [ana bo lex] then []")
	equal(t, form.Links[1].Name, "Bo Lind")

	c := s.create(asking(anApproval, `{"group":"finance","stage":2},{"email":"ANA+boss@acme.example"}`))
	equal(t, s.turns(c), "pending in 1: [ana+boss] then [bo]")
	contains(t, c.Warnings[0], `/audience/recipients/0/group: A person has one seat, so this entry stands for 1 of the 2 in "finance"`)
	s.update(c, `{"addRecipients":[{"group":"legal_eu","stage":2}]}`).is(200)
	equal(t, s.turns(c), "pending in 1: [ana+boss] then [bo lex]")

	for recipients, want := range map[string][2]string{
		`{"group":"finanse"}`:                                         {"/0/group", "This key may use: finance, legal-eu."},
		`{"email":"group:x"}`:                                         {"/0/email", `There is no group "x"`},
		`{"group":"finance","email":"kim@acme.example"}`:              {"/0/email", "in place of an address"},
		`{"email":"lex@acme.example"},{"group":"legal-eu","stage":2}`: {"/1/group", "has another seat"},
		`{"email":"kim@acme.example"},{"email":"ana@acme.example","after":"4h"},{"group":"finance","stage":2}`: {"/2/group", "also a stand-in"},
	} {
		contains(t, s.api("POST", "/v1/requests", asking(anApproval, recipients)).fails(fault.InvalidRequest, "/audience/recipients"+want[0]).Detail, want[1])
	}
}

func TestOfTwoGroupsTheOneThatIsAskedFirstHasAMember(t *testing.T) {
	s, _ := startWithMail(t, finance, "SAYSO_GROUPS_LEADS=ana@acme.example,kim@acme.example", "SAYSO_GROUPS_DEPUTIES=bo@acme.example,lee@acme.example")
	c := s.create(asking(anApproval, `{"group":"deputies","after":"1h"},{"group":"finance","stage":2},{"group":"leads"}`))
	equal(t, s.turns(c), "pending in 1: [ana kim] then [lee bo]")
	equal(t, c.Links[1].Address, atAcme("bo"))
}

func TestOnlyAServerReplacesAServersGroups(t *testing.T) {
	s := start(t, finance)
	s.tighten(allow("group:finance"))
	c := s.create(asking(anApproval, `{"group":"finance"}`))
	s.stop()
	for _, stale := range []string{"SAYSO_GROUPS_FINANCE=ana@acme.example", legal} {
		contains(t, s.shell(stale).tells("ask", "Lunch?", "--to", "group:finance"), "Bo Lind")
	}
	s.serve()
	equal(t, s.status(c).Verdict, "pending")
}

func TestAKeyThatIsBoundToAGroupFollowsItsMembers(t *testing.T) {
	s, server := startWithMail(t, finance, legal)
	contains(t, s.shell().complains("keys", "update", "bot", "--allow-recipients", "group:finanse"), "There are: finance, legal-eu.")
	contains(t, s.shell().prints("keys", "update", "bot", "--allow-recipients", "Group:Finance"), "--allow-recipients group:finance\n")
	refusal := s.api("POST", "/v1/requests", asking(anApproval, `{"group":"legal-eu"}`)).fails(fault.Forbidden, "/audience/recipients/0/group")
	contains(t, refusal.Detail, "This key may use: finance.")
	lacks(t, refusal.Detail, "@")
	contains(t, s.api("POST", "/v1/requests", asking(anApproval, `{"group":"x"}`)).body, "This key may use: finance.")
	s.api("POST", "/v1/requests", asking(anApproval, `{"email":"kim@acme.example"}`)).fails(fault.Forbidden, "/audience/recipients/0/email")

	both, either := s.create(asking(anApproval, `{"group":"finance"}`)), asking(`"idempotencyKey":"k","approval":{"policy":"any"},`, `{"group":"finance"}`)
	first := s.create(either)
	s.stop()
	s.configure(append(server.Env(), "SAYSO_GROUPS_FINANCE=ana@acme.example,cy@acme.example")...)
	s.serve()
	equal(t, s.status(both).Verdict, "closed")
	equal(t, fmt.Sprint(s.turns(first), s.status(first).Pending[1].Barred), "pending in 0: [ana bo] then []true")
	equal(t, s.create(either).RequestID, first.RequestID)
	equal(t, s.turns(s.create(asking(anApproval, `{"group":"finance"}`))), "pending in 0: [ana cy] then []")
	contains(t, s.auditTrail(), "keys update")
}

func TestAServerWithoutAKeysGroupDoesNotStart(t *testing.T) {
	s, _ := startWithMail(t, finance)
	s.tighten(allow("group:finance"))
	c := s.create(asking(anApproval, `{"group":"finance"}`))
	s.stop()
	contains(t, s.shell("SAYSO_LISTEN=127.0.0.1:0").complains("serve"), `the key "bot" may ask the group finance, which the setting groups does not have`)
	s.serve()
	equal(t, s.status(c).Verdict, "pending")
}

func TestAnEmptyGroupAllowsNobody(t *testing.T) {
	file := filepath.Join(t.TempDir(), "config.yaml")
	must(0, os.WriteFile(file, []byte("groups:\n  finance: []\n"), 0o600))(t)
	sh := shellIn(t, migratedDir(t), "SAYSO_CONFIG="+file)
	sh.prints("keys", "update", "local", "--allow-recipients", "group:finance")
	contains(t, sh.complains("ask", "a", "--to", atAcme("kim")), "may ask only group:finance")
	contains(t, sh.complains("ask", "a", "--to", "group:finance"), "has no members")
}

func TestVerifyTakesAGroupFromItsOwnSettings(t *testing.T) {
	s, server := startWithMail(t, finance)
	c := s.create(asking(anApproval, `{"group":"finance"}`))
	for _, name := range []string{"ana", "bo"} {
		s.answer(s.invitation(server, name).Link(), approve).is(201)
	}
	dir := t.TempDir()
	must(0, os.WriteFile(dir+"/jwks", []byte(s.visit("/.well-known/jwks.json").body), 0o600))(t)
	must(0, os.WriteFile(dir+"/receipt", wire.Encode(s.status(c, "receipt=true")), 0o600))(t)
	verify := []string{"verify", dir + "/receipt", "--jwks", dir + "/jwks", "--approver", "group:finance", "--min-approvals", "2", "--allow-unverified"}
	contains(t, s.shell(finance).prints(verify...), c.RequestID)
	contains(t, s.shell("SAYSO_GROUPS_FINANCE=ana@acme.example").complains(verify...), `"bo@acme.example" is no --approver`)
	contains(t, s.shell().complains(verify...), `there is no group "finance"`)
}
