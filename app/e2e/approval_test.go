package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
)

// awaitMail returns the nth mail to Kim, counting from 1.
func awaitMail(t *testing.T, smtp *mailtest.Server, n int) mailtest.Message {
	t.Helper()
	const address = "kim@acme.example"
	eventually(t, func() error { return wantCount(min(len(smtp.To(address)), n), n) })
	return smtp.To(address)[n-1]
}

func codeIn(m mailtest.Message) string { return regexp.MustCompile(`\b\d{8}\b`).FindString(m.Text) }

func TestAGateOpensOnceAPersonHasConfirmed(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	in := install(t, smtp.Env()...)
	s := in.serve("other")
	strict := decode[wire.Key](t, in.run("keys", "create", "deploys", "--require-verify", "--allow-recipients", "@acme.example", "--json"))
	dir := t.TempDir()
	file := func(name, content string) string {
		must(0, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	details, receipt := file("action.json", `{"service":"shop","version":"4.2"}`), filepath.Join(dir, "receipt.jws")
	agent := install(t, "SAYSO_API_KEY="+strict.Key)
	asking := agent.start("ask", "Deploy 4.2?", "--approval", "--reason", "All **green**.", "--details", details, "--to", "Kim <kim@acme.example>",
		"--schema", file("schema.json", `{"properties":{"servers":{"type":"integer"}}}`), "--url", s.URL, "--receipt", receipt)

	p := open(t, awaitMail(t, smtp, 1).Link())
	p.see("Deploy 4.2?", "All green.", "shop", "deploys")
	p.fill("Servers", "3")
	p.tap("Send")
	p.see("Choose your decision")
	p.tap("Approve")
	p.tap("Send")
	p.see("Confirm your decision")
	code := codeIn(awaitMail(t, smtp, 2))
	p.reload()
	p.fill("The 8-digit code", code[:4]+" "+code[4:])
	p.tap("Confirm")
	p.see("You approved")
	asking.wantEnd(0, "complete")
	status := decode[wire.Status](t, []byte(asking.Stdout.String()))
	wantJSON(t, onlyResponse(t, status).Data, `{"servers":3}`)
	if strings.Contains(asking.Stdout.String()+asking.Stderr.String(), "/r/") {
		t.Error("the agent saw the link")
	}

	jwks := s.call("GET", "/.well-known/jwks.json", "")
	verify := []string{"verify", receipt, "--jwks", file("jwks.json", string(jwks)), "--approver", "Kim@acme.example", "--details"}
	wantIn(t, string(agent.run(append(verify, file("same.json", "\ufeff{\"version\":\"4.2\",\r\n\"service\":\"shop\"}"))...)), status.RequestID)
	wantIn(t, agent.fails(append(verify, file("other.json", `{"service":"shop","version":"4.3"}`))...), "other details")
	wantIn(t, runNode(t, "jose", `import { createLocalJWKSet, jwtVerify } from "jose";
		const { payload } = await jwtVerify(input.receipt, createLocalJWKSet(JSON.parse(input.jwks)), { algorithms: ["EdDSA"] });
		console.log(payload.jti, payload.verdict)`, map[string]string{"receipt": status.Receipt, "jwks": string(jwks)}), status.RequestID+" approved")
}

func TestAnApproverEditsInTheBrowser(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	r := serve(t, smtp.Env()...).create(refund)
	p := open(t, awaitMail(t, smtp, 1).Link())
	p.fill("Amount", "80")
	p.tap("Approve")
	p.tap("Send")
	p.see("120 EUR → 80 EUR")
	p.fill("The 8-digit code", codeIn(awaitMail(t, smtp, 2)))
	p.tap("Confirm")
	p.see("You approved")
	wantJSON(t, r.response().Changes, `[{"pointer":"/amount","from":120,"to":80}]`)
}

func TestAChangedApprovalIsChosenAgain(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		device
		carryOn func(*tab)
	}{
		"sent":                {carryOn: func(p *tab) { p.tap("Send") }},
		"sent without script": {device{NoScript: true}, func(p *tab) { p.tap("Send") }},
		"reloaded":            {carryOn: (*tab).reload},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := serve(t).create(payment)
			p := c.open(t, r.Link)
			p.fill("Amount", "300")
			p.fill("Comment", "Less the deposit")
			p.tap("Approve")
			r.server.call(http.MethodPatch, r.path(), `{"title":"Pay 9000"}`)
			c.carryOn(p)
			p.see("What has changed", "Pay 100")
			p.wantValue("Amount", "300")
			p.wantValue("Comment", "Less the deposit")
			p.tap("Send")
			p.see("There is a problem")
			p.tap("Approve")
			p.tap("Send")
			p.see("You approved")
			wantJSON(t, r.response().Data, `{"amount":300}`)
		})
	}
}

func TestStartingAgainBringsEverythingBack(t *testing.T) {
	t.Parallel()
	smtp := mailtest.Start(t, mailtest.Options{})
	r := serve(t, smtp.Env()...).create(`{"title":"Pay?","approval":{},"audience":{"recipients":[{"email":"kim@acme.example"}]},
		"schema":{"properties":{"amount":{"type":"integer"},"note":{"type":"string"},"invoice":{"type":"string","x-sayso":{"widget":"file"}}}},"prefill":{"amount":1200,"note":"Urgent"}}`)
	p := open(t, r.Link)
	p.fill("Amount", "300")
	p.fill("Note", "")
	p.attach("Invoice", "invoice.txt", []byte("300"))
	p.see("invoice.txt")
	p.tap("Approve")
	p.tap("Send")
	p.see("Confirm your decision")
	p.fill("The 8-digit code", "00000000")
	p.tap("Confirm")
	p.see("4 tries left")
	for range 5 {
		p.reload()
		p.see("4 tries left")
	}
	p.tap("Start again")
	p.see("invoice.txt")
	p.wantValue("Amount", "300")
	p.wantValue("Note", "")
	p.tap("Approve")
	p.tap("Send")
	p.fill("The 8-digit code", codeIn(awaitMail(t, smtp, 2)))
	p.tap("Confirm")
	p.see("You approved", "invoice.txt")
}

func TestNoChoiceBreaksInsideAWord(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, entry := range must(os.ReadDir(projectRoot + "/assets/messages")) {
		language := entry.Name()
		p := device{Width: 320, Language: language}.open(t, s.create(payment).Link)
		want(p, language, "document.documentElement.lang")
		lines := read[[]int](p, `[...document.querySelectorAll("label:has([type=radio])")].map((label) => {
			const texts = document.createTreeWalker(label, NodeFilter.SHOW_TEXT, (text) => +!!text.data.trim() || NodeFilter.FILTER_SKIP)
			const text = texts.nextNode()
			return Math.max(...[...text.data.matchAll(/\S+/g)].map((found) => {
				const word = new Range()
				word.setStart(text, found.index)
				word.setEnd(text, found.index + found[0].length)
				return word.getClientRects().length
			}))
		})`)
		if !slices.Equal(lines, []int{1, 1, 1}) {
			t.Errorf("in %s a word of the choices takes %v lines", language, lines)
		}
	}
}

func TestADeclinedGateStaysShut(t *testing.T) {
	t.Parallel()
	in := install(t)
	asking := in.start("ask", "Deploy?", "--approval", "--policy", "2", "--to", "Kim", "--to", "Lee")
	answerByJSON(t, asking.logged(`Kim: (` + anyLink + `)`)[1], `{"decision":"approved"}`)
	answerByJSON(t, asking.logged(`Lee: (` + anyLink + `)`)[1], `{"decision":"declined"}`)
	asking.wantEnd(3, "complete")
	wantIn(t, in.fails("ask", "Deploy?", "--verify", "email"), "--approval")
}

func TestAGateStaysShutOnAReplyThatIsNoVerdict(t *testing.T) {
	t.Parallel()
	for _, reply := range []string{`{"status":"ok"}`, `{"requestId":"req_1","status":"complete","counts":{"asked":1,"answered":1}}`} {
		impostor := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, reply) }))
		wantIn(t, install(t, "SAYSO_API_KEY=x").fails("ask", "Deploy?", "--approval", "--url", impostor.URL), "Sayso")
		impostor.Close()
	}
}

const payment = `{"title":"Pay 100","approval":{},"schema":{"properties":{"amount":{"type":"integer"}}},"prefill":{"amount":1200}}`

const refund = `{"title":"Refund order 4821?","requester":"Ava (refunds agent)","sendEmail":true,
	"audience":{"recipients":[{"name":"Kim","email":"kim@acme.example"}]},
	"approval":{"verify":"email","reason":"The lamp arrived **broken**.","details":{"order":4821,"payee":"Jordan\u200b Lee",
		"items":[{"name":"Desk lamp","price":120.00}],"note":"The customer sent two photos, and asks for the money back rather than a new lamp."}},
	"schema":{"properties":{"amount":{"type":"integer","x-sayso":{"currency":"EUR"}}}},"prefill":{"amount":120}}`
