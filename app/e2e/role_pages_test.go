package e2e

import "testing"

const companyRoles = `
admin:
  roles:
    - {role: admin, who: [oidc:platform]}
    - {role: member, who: [mia@acme.example], keys: [Travel desk]}
    - {role: auditor, who: [aud@acme.example]}
`

func TestTheSignInWithAProviderAndEachRolesPagesAreAccessible(t *testing.T) {
	t.Parallel()
	c := serveCompany(t, "")
	c.askKim("Refund order 4821?", "email", "1h")
	signIn := func(name string) *tab {
		p := open(t, c.URL+"/admin")
		c.signIn(p, "Use single sign-on", name)
		return p
	}
	inspect := func(p *tab, path, name, text string) {
		t.Helper()
		p.visit(c.URL + "/admin" + path)
		p.see(text)
		p.inspect("role-" + name)
	}

	stranger := signIn("lee")
	stranger.see("no role here")
	stranger.inspect("role-none")

	member := signIn("mia")
	member.see("You are a member for")
	member.inspect("role-member-overview")
	member.tap("Keys")
	member.tap("Travel desk")
	member.inspect("role-member-key")
	inspect(member, "/audit", "member-refused", "Not allowed")

	auditor := signIn("aud")
	auditor.see("answers by an admin or a member")
	auditor.inspect("role-auditor-log")

	admin := signIn("ava")
	admin.see("Latest requests")
	inspect(admin, "/sign-ins", "admin-sign-ins", "mia@acme.example")
}
