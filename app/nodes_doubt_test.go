package app_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

// doubts each lose the reply to one commit, and check what is said then and what a repeat comes to.
var doubts = map[string]func(*testing.T, *cluster){
	"a page's answer": func(t *testing.T, c *cluster) {
		request := c.create(`{"title":"a","audience":{"kind":"open"},` + cityAndScan + `}`)
		post := c.visit(request.URL).page().Fill("City", "York").Submit()
		c.loseCommitReply()
		page := c.b.post(request.URL, post).unavailable().says("may have been saved").page()
		c.mend()
		c.b.post(request.URL, page.Submit()).is(200).says("York")
		equal(t, len(c.status(request).Responses), 1)
	},
	"a draft": func(t *testing.T, c *cluster) {
		link := c.create(`{"title":"a","audience":{"kind":"open"},` + cityAndScan + `}`).URL
		post := c.visit(link).page().Fill("City", "York").Press(saveLater)
		c.loseCommitReply()
		post = c.b.post(link, post).says("may have been saved").again()
		c.mend()
		equal(t, c.cityAt(c.b.post(link, post).is(303).header.Get("Location")), "York")
	},
	"a code": func(t *testing.T, c *cluster) {
		request := c.create(`{"title":"a","approval":{"verify":"email"},` + approvers(1) + `}`)
		link := request.Links[0].URL
		_, code := c.a.hold(c.mail, approver, link, approve)
		post := c.visit(link).page().Submit()
		post.Set("code", code)
		c.loseCommitReply()
		post = c.b.post(link, post).says("may have been saved").again()
		c.mend()
		c.b.browser().post(link, post).is(200).says("You approved")
		equal(t, len(c.status(request).Responses), 1)
	},
	"a sign-in": func(_ *testing.T, c *cluster) {
		c.a.askToApprove("Refund?", "email", "", "ann")
		ann, link := c.b.browser(), c.a.inboxLink(c.mail, atAcme("ann"), "")
		post := ann.get(link).page().Press("Sign in")
		c.loseCommitReply()
		post = ann.post(link, post).says("may have been saved").again()
		c.mend()
		ann.post(link, post).is(200).says("Refund?")
	},
	"the dashboard's form": func(_ *testing.T, c *cluster) {
		admin, path := c.b.console(), "/keys/"+c.key.ID
		post := admin.get(path).page().Fill("Owner’s email", "lee@acme.example").Press("Save")
		c.loseCommitReply()
		post = admin.post(path, post).says("may have been done").again()
		c.mend()
		admin.post(path, post).is(303)
	},
	"a leaked key's rotation": func(t *testing.T, c *cluster) {
		link := c.create(`{"title":"a"}`).Links[0].URL
		admin, path := c.b.console(), "/keys/"+c.key.ID+"/rotate"
		post := admin.get(path).page().Pick(tickLeaked).Press("Rotate the key")
		c.loseCommitReply()
		post = admin.post(path, post).says("may have been done").again()
		c.mend()
		c.clock.Advance(time.Minute)
		c.ping(admin.post(path, post).shownSecrets().Key).is(200)
		equal(t, c.visit(link).status != 200, true)
	},
	"a new request": func(t *testing.T, c *cluster) {
		const body = `{"title":"once","idempotencyKey":"k"}`
		c.loseCommitReply()
		contains(t, c.b.api("POST", "/v1/requests", body).unavailable().fails(fault.Unavailable).Detail, "may have taken effect")
		c.mend()
		c.b.api("POST", "/v1/requests", body)
		equal(t, strings.Count(c.api("GET", "/v1/requests", "").body, `"once"`), 1)
	},
	"a tool": func(t *testing.T, c *cluster) {
		c.loseCommitReply()
		contains(t, c.b.send("POST", "/mcp", toolCall(`{"name":"createRequest","arguments":{"title":"once"}}`), "Authorization", "Bearer "+c.key.Key,
			"Content-Type", "application/json", "Accept", "application/json, text/event-stream").body, "may have taken effect")
		equal(t, strings.Count(c.a.api("GET", "/v1/requests", "").body, `"once"`), 1)
	},
	"a command": func(t *testing.T, c *cluster) {
		c.loseCommitReply()
		contains(t, c.b.shell().complains("keys", "revoke", "bot"), "may have taken effect")
		c.a.api("GET", "/v1/requests", "").is(401)
	},
	"the command that asks": func(t *testing.T, c *cluster) {
		c.a.shell().prints("ask", "first") // which makes the commands' own key
		c.loseCommitReply()
		contains(t, c.b.shell().complains("ask", "qqonce"), "the request may have been made")
		equal(t, strings.Count(c.a.shell().prints("requests", "list"), "qqonce"), 1)
	},
	"a refresh": func(_ *testing.T, c *cluster) {
		client := c.oauthClient()
		tokens := client.signIn()
		client.site = c.b
		c.loseCommitReply()
		client.refresh(tokens.RefreshToken).refused(503, "temporarily_unavailable")
		c.mend()
		c.ping(client.refreshed(tokens.RefreshToken).AccessToken).is(200)
	},
	"a gate's release": func(t *testing.T, c *cluster) {
		a, b := c.at(c.a), c.at(c.b)
		a.call(wire.GatePending, "refund", hundred)
		a.decide(1, approve)
		c.loseCommitReply()
		contains(t, b.tryCall("refund", hundred, `"callId":"c1"`).unavailable().body, "may have been used up")
		a.call(wire.GateAllow, "refund", hundred, `"callId":"c1"`)
		a.call(wire.GatePending, "refund", hundred, `"callId":"c2"`)
	},
	"a gateway's claim": func(t *testing.T, c *cluster) {
		call := toolCall(`{"name":"refund","arguments":` + hundred + `}`)
		held := background(func() reply { return c.at(c.b).postMCP(call) })
		link := c.link(kim, 1)
		c.waiters(1)
		c.loseCommitReply()
		c.a.answer(link, approve).is(201)
		contains(t, held().body, "Nothing ran on this attempt")
		c.mend()
		c.clock.Advance(time.Minute)
		contains(t, c.postMCP(call).body, "outcome of this call is unknown")
		equal(t, c.ran(), "")
	},
}

func TestACommitWhoseReplyIsLostIsToldAsSuch(t *testing.T) {
	t.Parallel()
	var all sync.WaitGroup // each is idle for five seconds, so more run at once than -parallel would allow
	turns := make(chan struct{}, 6)
	for name, doubt := range doubts {
		all.Go(func() {
			turns <- struct{}{}
			defer func() { <-turns }()
			t.Run(name, func(t *testing.T) { doubt(t, startCluster(t)) })
		})
	}
	all.Wait()
}
