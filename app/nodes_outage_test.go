package app_test

import (
	"fmt"
	"net/url"
	"os"
	"path"
	"strings"
	"testing"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/pagetest"
	"sayso/store/postgrestest"
)

func TestAPersonsPostOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	b, form := c.b, c.create(`{"title":"a","audience":{"recipients":[{},{},{}]},`+cityAndScan+`}`)
	approval := c.create(`{"title":"a","approval":{}}`)
	coded := c.create(`{"title":"a","approval":{"verify":"email"},` + approvers(1) + `}`)
	_, code := c.site.hold(c.mail, approver, coded.Links[0].URL, approve)
	const city = "Zürich \"<b>\" & more"
	pageAt := func(nth int) *pagetest.Page { return b.visit(form.Links[nth].URL).page().Fill("City", city) }
	answer, draft, withScan := pageAt(0).Submit(), pageAt(1).Press(saveLater), pageAt(2)
	decision := b.visit(approval.Links[0].URL).page().Pick("Decline").Submit()
	decision.Set("comment", "Too much.\nAsk Lee.")
	entry := b.visit(coded.Links[0].URL).page().Submit()
	entry.Set("code", code)

	c.cut()
	lacks(t, b.visit(form.Links[0].URL).unavailable().says("reload this page").body, "Nothing was sent")
	answer = b.post(form.Links[0].URL, answer).says(city).again()
	answer = b.post(form.Links[0].URL, answer).again()
	draft = b.post(form.Links[1].URL, draft).again()
	scanned := b.postWithFile(form.Links[2].URL, withScan.Submit(), withScan.Name("Scan"), "scan.txt", []byte("scan")).says(city, "choose them again").again()
	decision = b.post(approval.Links[0].URL, decision).says("Ask Lee.").again()
	entry = b.post(coded.Links[0].URL, entry).again()
	b.upload(form.Links[2].URL, "scan.txt", []byte("scan")).unavailable()
	lacks(t, b.post(approval.Links[0].URL, decision, "Sec-Fetch-Site", "cross-site").unavailable().body, "<form")

	c.mend()
	b.post(form.Links[0].URL, answer).is(303)
	contains(t, string(c.status(form).Responses[0].Data), `Zürich \"<b>\" & more`)
	equal(t, b.cityAt(b.post(form.Links[1].URL, draft).is(303).header.Get("Location")), city)
	equal(t, b.post(form.Links[2].URL, scanned).is(422).says("scan.txt").page().Value("City"), city)
	b.post(approval.Links[0].URL, decision).is(303)
	equal(t, c.status(approval).Responses[0].Comment, "Too much.\nAsk Lee.")
	b.post(coded.Links[0].URL, entry).is(303)
	equal(t, c.status(coded).Verdict, wire.VerdictApproved)
}

func TestSignInsAndTheirFormsOutlastAnOutage(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.askToApprove("Refund?", "email", "", "ann")
	ann, admin, keyPath := c.b.byMail(c.mail, "ann"), c.b.console(), "/keys/"+c.key.ID
	deputy := ann.get("/inbox/deputy").page().Submit()
	deputy.Set(render.InputDeputy, atAcme("bob"))
	deputy.Set(render.InputLastDay, "2027-03-05")
	settings := admin.get(keyPath).page().Fill("Owner’s email", "lee@acme.example").Press("Save")
	client := c.oauthClient()
	tokens, code, consent := client.signIn(), client.code(), client.consentLink()
	client.site = c.b

	c.cut()
	ann.get("/inbox").unavailable()
	admin.get("").unavailable()
	deputy, settings = ann.post("/inbox/deputy", deputy).again(), admin.post(keyPath, settings).again()
	client.refresh(tokens.RefreshToken).unavailable().refused(503, "temporarily_unavailable")
	client.redeem(code, "resource", "").unavailable()
	c.b.ping(tokens.AccessToken).unavailable()
	lacks(t, c.b.post(consent, url.Values{render.InputKey: {c.key.Key}}).unavailable().body, c.key.Key)

	c.mend()
	ann.post("/inbox/deputy", deputy).is(200).says(atAcme("bob"))
	admin.post(keyPath, settings).is(303)
	equal(t, admin.get(keyPath).page().Value("Owner’s email"), "lee@acme.example")
	c.b.ping(client.refreshed(tokens.RefreshToken).AccessToken).is(200)
	client.redeem(code, "resource", "").is(200)
}

func TestAgentsOutlastAnOutageAndNoGateOpens(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	b := c.at(c.b)
	sh := c.b.shell("SAYSO_API_KEY=" + c.key.Key)
	asked := background(func() string {
		return sh.prints("ask", "Lunch?", "--to", "lee@example.com", "--wait", "--url", b.url)
	})
	link := c.link("lee@example.com", 1)
	b.call(wire.GatePending, "Bash", `{"command":"make"}`, fmt.Sprintf(`"context":{"folder":"/home/ava/shop","host":%q,"client":"claude"}`, must(os.Hostname())(t)))
	held := background(func() string { return b.hook("claude", hookInput("claude", "Bash", `{"command":"make"}`)) })
	approval := c.link(kim, 1)
	c.waiters(2)

	c.cut()
	c.clock.Advance(time.Minute) // both calls look again
	contains(t, b.api("POST", "/v1/requests", `{"title":"a"}`).unavailable().fails(fault.Unavailable).Detail, "has changed nothing")
	b.ping(c.key.Key).unavailable()
	b.tryCall("list_orders", "{}").unavailable()
	b.postMCP(toolCall(`{"name":"list_orders"}`)).unavailable()
	sh.stdin = hookInput("claude", "list_orders", "{}")
	_, blocked := sh.exits(2, "hook", "--client", "claude", "--url", b.url, "--gate", "shop")
	contains(t, blocked, "Nothing ran")
	c.a.answer(link, hello).is(201)
	c.a.answer(approval, approve).is(201)

	c.mend()
	contains(t, asked(), "hello")
	contains(t, held(), `"allow"`)
	equal(t, c.ran(), "")
}

func TestATasksResultIsKeptOnceTheDatabaseIsBack(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	id := decode[taskReply](c.at(c.b).gateRPC("tools/call", "slow", `"name":"slow"`)).Result.TaskID
	c.decide(1, approve)
	c.awaitCalls("slow {}")
	c.cut()
	must(0, c.shop.Finish())(t)
	c.eventually("the failure to record it", func() bool { return strings.Contains(c.b.log.String(), "operation failed") })
	c.mend()
	contains(t, c.at(c.a).outcomeOfTask(id), "finished")
	equal(t, c.ran(), "slow {}")
}

func TestAnAnswerWithNoTimeForARepeatWaitsForTheDatabase(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	request := c.create(`{"title":"a","expiresIn":60,"approval":{}}`)
	c.clock.Advance(59 * time.Second)
	link := must(c.b.Ask.Link(t.Context(), path.Base(request.Links[0].URL)))(t)
	c.cut()
	time.AfterFunc(300*time.Millisecond, func() { c.network.Set(postgrestest.Up) })
	must(c.b.Ask.Submit(t.Context(), link, ask.Submission{Decision: wire.DecisionApproved}))(t)
	equal(t, c.status(request).Verdict, wire.VerdictApproved)
}

func TestACallThatHasWrittenDoesNotSayThatNothingHasChanged(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	ctx := fault.BeginCall(t.Context())
	must(c.b.Keys.Create(ctx, operator, "other", wire.KeyInput{}))(t)
	c.cut()
	_, err := c.b.Keys.Revoke(ctx, operator, "other")
	contains(t, err.Error(), "may have taken effect")
}

func TestACallThatRunsThroughALongOutageIsNotCalledUnknown(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.bePatient()
	id := decode[taskReply](c.at(c.b).gateRPC("tools/call", "slow", `"name":"slow"`)).Result.TaskID
	c.decide(1, approve)
	c.awaitCalls("slow {}")
	c.cut()
	c.clock.Advance(time.Minute)
	time.AfterFunc(500*time.Millisecond, func() { c.network.Set(postgrestest.Up) })
	contains(t, c.at(c.a).gateTask("get", id).body, `"status":"working"`)
	must(0, c.shop.Finish())(t)
	contains(t, c.at(c.a).outcomeOfTask(id), "finished")
	equal(t, c.ran(), "slow {}")
}
