package app_test

import (
	"fmt"
	"strings"
	"testing"

	"sayso/app/wire"
)

// changesLogged returns what the audit log says was changed, the oldest first.
func (s *site) changesLogged() (lines string) {
	for _, e := range must(s.Operator.Audit(s.t.Context(), operator, wire.AuditInput{}))(s.t).Entries {
		if len(e.Changes) > 0 {
			lines = e.Action + ": " + strings.Join(e.Particulars(), "; ") + "\n" + lines
		}
	}
	return lines
}

func TestTheAuditLogSaysWhatChangedOfAKeyAndNoSecret(t *testing.T) {
	s := start(t)
	s.shell().prints("keys", "create", "hr", "--min-approvals", "2", "--require-verify", "--webhook-url", "https://me:hushhush@127.0.0.1:9/hushhush?hushhush")
	s.shell().prints("keys", "update", "hr", "--min-approvals", "2", "--require-verify=false", "--webhook-url", "https://127.0.0.1:9/hushhush/2")
	admin, path := s.console(), "/keys/"+s.keyNamed("hr").ID
	admin.post(path, admin.get(path).page().Fill("Fewest approvers", "1").Fill("Who it may ask", "acme.example\nKim@example.com").Press("Save")).is(303)
	equal(t, s.changesLogged(), `keys create: webhook-url: (none) → https://127.0.0.1:9/…; min-approvals: (none) → 2; require-verify: (none) → on
keys update: webhook-url: https://127.0.0.1:9/… → https://127.0.0.1:9/… (another URL there); require-verify: on → (none)
keys update: allow-recipients: (none) → @acme.example,kim@example.com; min-approvals: 2 → 1
`)
	admin.get("/audit").says("min-approvals: 2 → 1")
	contains(t, s.shell().prints("audit"), "min-approvals: 2 → 1")
	logged := strings.Join(strings.Fields(s.shell().prints("audit", "--json")), "")
	contains(t, logged, `{"setting":"min-approvals","from":"2","to":"1"}`)
	lacks(t, logged, "hushhush")
}

func TestALongListsChangeIsToldByItsDifference(t *testing.T) {
	s := start(t)
	var list []string
	for i := range 300 {
		list = append(list, fmt.Sprintf("p%d@acme.example", i))
	}
	s.tighten(allow(list...))
	s.tighten(allow(append(list[1:], kim)...))
	contains(t, s.changesLogged(), "allow-recipients: p0@acme.example,(299 unchanged) → kim@example.com,(299 unchanged)\n")
}

func TestAPersonInAKeysChangesIsExportedAloneAndErased(t *testing.T) {
	s := start(t)
	s.shell().prints("keys", "update", "bot", "--owner", kim, "--allow-recipients", "joakim@example.com,"+kim)
	s.shell().prints("keys", "update", "bot", "--owner", "", "--allow-recipients", "joakim@example.com")

	exported := s.shell().prints("people", "export", kim)
	contains(t, exported, `"(withheld),kim@example.com"`)
	lacks(t, exported, "joakim")

	equal(t, must(s.Retention.ErasePerson(t.Context(), operator, kim))(t).AuditEntries, 2)
	equal(t, s.changesLogged(), `keys update: owner: (none) → (withheld); allow-recipients: (none) → joakim@example.com,(withheld)
keys update: owner: (withheld) → (none); allow-recipients: joakim@example.com,(withheld) → joakim@example.com
`)
	equal(t, must(s.Retention.FindPerson(t.Context(), operator, kim))(t).AuditEntries, 0)
	equal(t, must(s.Retention.FindPerson(t.Context(), operator, "joakim@example.com"))(t).AuditEntries, 2)
}
