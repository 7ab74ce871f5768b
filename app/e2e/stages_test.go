package e2e

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"sayso/delivery/mail/mailtest"

	"github.com/chromedp/chromedp/kb"
)

// nextMail returns the nth mail to someone at acme.example, counting from 1.
func (o office) nextMail(name string, n int) mailtest.Message {
	o.t.Helper()
	address := name + "@acme.example"
	eventually(o.t, func() error { return wantCount(min(len(o.smtp.To(address)), n), n) })
	return o.smtp.To(address)[n-1]
}

// examine checks the page that is showing, in light and in dark.
func (p *tab) examine(name string) {
	p.t.Helper()
	p.settle()
	p.become(device{Width: 320})
	p.wantToFit()
	p.wantLargeTargets()
	p.photograph(name + "-light")
	p.wantNoViolations() // it leaves the page dark
	p.photograph(name + "-dark")
}

// confirmWith enters the code in a mail.
func (p *tab) confirmWith(code mailtest.Message) {
	p.t.Helper()
	p.fill("The 8-digit code", codeIn(code))
	p.tap("Confirm")
}

func claimPeople(standInAfter string) string {
	return `"audience":{"recipients":[{"name":"Kim Berg","email":"kim@acme.example"},{"name":"Lee Tan","email":"lee@acme.example","after":"` + standInAfter + `"},
		{"group":"finance","stage":2}]}`
}

func claimDetails(hotel int) string {
	return fmt.Sprintf(`{"claimant":"Jordan Diaz","items":[{"what":"Train","amount":180},{"what":"Hotel","amount":%d}],"total":%d}`, hotel, 180+hotel)
}

func TestAnExpenseClaimGoesThroughTheOrganisation(t *testing.T) {
	t.Parallel()
	const finance = "SAYSO_GROUPS_FINANCE=Ana Silva <ana@acme.example>,bo@acme.example,cy@acme.example"
	o, invoice := newOffice(t, finance), barChart()
	first := o.create(fmt.Sprintf(`{"title":"Pay Jordan's expenses for Berlin?","requester":"Ava (expenses agent)","sendEmail":true,%s,
		"approval":{"reason":"Three nights at the trade fair.","details":%s,"stagePolicies":["any","2"],"verify":"email"},
		"attachments":[{"name":"invoice.png","base64":%q}]}`, claimPeople("4h"), claimDetails(1200), base64.StdEncoding.EncodeToString(invoice)))

	kim := open(t, o.nextMail("kim", 1).Link())
	kim.see("invoice.png", "Stage 2: Later")
	kim.examine("claim-1-manager")
	kim.tap("Request changes")
	kim.tap("Send")
	kim.wantError("Comment", "Say what should be changed")
	kim.fill("Comment", "Please halve the hotel: two of the nights were private.")
	kim.tap("Send")
	kim.see("Confirm your decision")
	kim.examine("claim-2-code")
	kim.confirmWith(o.nextMail("kim", 2))
	kim.see("You requested changes")
	kim.examine("claim-3-changes-requested")
	wantIn(t, first.status().Next, "revises")

	claim := o.create(fmt.Sprintf(`{"revises":%q,%s,"approval":{"details":%s}}`, first.ID, claimPeople("1s"), claimDetails(600)))
	kim.visit(o.nextMail("kim", 3).Link())
	kim.see("Please halve the hotel", "invoice.png")
	kim.examine("claim-4-revised")

	lee := device{NoScript: true}.open(t, o.nextMail("lee", 1).Link())
	lee.see("You are asked as a stand-in")
	lee.photograph("claim-5-stand-in")
	lee.tap("Approve")
	lee.fill("Comment", "Kim is on holiday. This is what she asked for.")
	lee.tap("Send")
	lee.confirmWith(o.nextMail("lee", 2))
	lee.see("You approved", "in stage 2 of 2")
	kim.reload()
	kim.see("Your stage has been approved")
	kim.examine("claim-5-stage-passed")

	ana := open(t, o.nextMail("ana", 1).Link())
	ana.see("Approved: Lee Tan (lee@acme.example)", "As a stand-in", "Kim is on holiday")
	ana.tap("Approve")
	ana.tap("Send")
	ana.confirmWith(o.nextMail("ana", 2))
	ana.see("You approved")
	ana.examine("claim-6-approved")

	bo := open(t, o.nextMail("bo", 1).Link())
	bo.see("Approvals so far: 1 of 2")
	bo.examine("claim-7-finance")
	admin := o.signIn(device{})
	admin.visit(o.URL + "/admin" + claim.adminPath())
	want(admin, true, `[...document.querySelectorAll("details")].every((folded) => folded.open = true)`)
	admin.inspect("claim-dashboard")
	bo.tap("Approve")
	bo.tap("Send")
	bo.confirmWith(o.nextMail("bo", 2))
	bo.see("You approved")
	bo.miss("Waiting for others")

	dir := t.TempDir()
	file := func(name string, content []byte) string {
		must(0, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	verify := []string{
		"verify", file("receipt.json", o.call(http.MethodGet, claim.path()+"/receipt", "")), "--jwks", file("jwks.json", o.call(http.MethodGet, "/.well-known/jwks.json", "")),
		"--approver", "kim@acme.example,lee@acme.example,group:finance", "--min-approvals", "3", "--attachment", file("invoice.png", invoice), "--details",
	}
	auditor := install(t, finance)
	wantIn(t, string(auditor.run(append(verify, file("claim.json", []byte(claimDetails(600))))...)), claim.ID)
	wantIn(t, auditor.fails(append(verify, file("first.json", []byte(claimDetails(1200))))...), "other details")
}

func TestAnApproverPassesItOnInTheBrowser(t *testing.T) {
	t.Parallel()
	for name, d := range map[string]device{"script": {}, "no script": {NoScript: true}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := newOffice(t)
			r := o.create(`{"title":"Buy 12 laptops?","sendEmail":true,"approval":{"details":{"total":14400}},"audience":{"recipients":[{"email":"kim@acme.example"}]}}`)
			p := d.open(t, o.nextMail("kim", 1).Link())
			look := func(page string) {
				if !d.NoScript {
					p.examine("delegation-" + page)
				}
			}
			p.tap("Approve")
			p.fill("Comment", "Max runs this budget.")
			p.tap("Pass this to someone else")
			p.fill("Their email address", "max@other.example")
			p.press(kb.Enter)
			p.see("There is a problem", "To decide yourself, empty this box")
			p.tap("Pass it on")
			p.wantError("Their email address", "Enter an address that ends in @acme.example")
			look("refused")
			p.fill("Their email address", "max@acme.example")
			if !d.NoScript {
				p.reload()
				p.wantValue("Their email address", "max@acme.example")
			}
			p.tap("Pass it on")
			p.see("You passed it on")
			p.miss("changed nothing")
			look("done")
			p.reload()
			p.see("max@acme.example is asked")
			p.miss("changed nothing")

			p.visit(o.nextMail("max", 1).Link())
			p.see("This was passed on to you", "Max runs this budget.")
			look("delegate")
			p.tap("Approve")
			p.tap("Send")
			p.see("You approved")
			wantIn(t, r.response().OnBehalfOf, "kim@acme.example")
		})
	}
}
