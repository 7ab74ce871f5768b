package app_test

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

func TestARaceAcrossNodesHasOneWinner(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	link := c.create(`{"title":"a"}`).Links[0].URL
	equal(t, fmt.Sprint(together(8, func(int) reply { return c.answer(link, hello) })), "map[201:1 409:7]")
	open := c.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":3}}`).URL
	equal(t, together(8, func(int) reply { return c.answer(open, hello) })[201], 3)
	together(8, func(int) reply { return c.api("POST", "/v1/requests", `{"title":"once","idempotencyKey":"k"}`) })
	equal(t, strings.Count(c.api("GET", "/v1/requests", "").body, `"once"`), 1)
}

func TestAWaitWakesAcrossNodes(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	request := c.create(`{"title":"a"}`)
	status := background(func() wire.Status { return c.b.status(request, "wait=50") })
	events := background(func() reply { return c.b.api("GET", "/v1/events?wait=50", "") })
	c.waiters(2)
	c.a.answer(request.Links[0].URL, hello).is(201)
	equal(t, status().Status, wire.StatusComplete)
	contains(t, events().body, "response.submitted")
}

func TestNoNodeExpiresARequestOverAnAnswerAtAnother(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.bePatient()
	const body = `{"title":"a","expiresIn":60,"idempotencyKey":"k","approval":{}}`
	request := c.create(body)
	link := must(c.b.Ask.Link(t.Context(), path.Base(request.Links[0].URL)))(t)
	link, post := c.b.Ask.Expect(link)
	post.Arrive()
	c.clock.Advance(time.Minute)
	status := background(func() wire.Status { return c.a.status(request) })
	equal(t, c.a.create(body).Status, wire.StatusPending)
	must(c.a.Keys.Update(t.Context(), operator, "bot", wire.KeyInput{NoOpenLinks: new(true)}))(t)
	must(c.b.Ask.Submit(t.Context(), link, ask.Submission{Decision: wire.DecisionApproved}))(t)
	equal(t, status().Verdict, wire.VerdictApproved)
}

func TestABacklogOfExpiriesGetsOneMoment(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	const backlog = 401
	together(backlog, func(int) reply { return c.a.api("POST", "/v1/requests", `{"title":"a","expiresIn":60}`) })
	later := c.create(`{"title":"a","expiresIn":120}`)
	other := c.b.as(c.newKey("other", wire.KeyInput{}))
	c.a.stop() // so that no sweep has a part in it
	agent, moments := c.a.open(), 0
	defer agent.Close()
	agent.Core().Clock = clockwork.NewFakeClockAt(c.clock.Now().Add(time.Minute))
	agent.Core().AnotherServes = func(context.Context) (bool, error) {
		moments++
		agent.Core().Clock.(*clockwork.FakeClock).Advance(time.Minute)
		return true, nil
	}
	must(0, lifecycle.RecordExpiries(t.Context(), agent.Core()))(t)
	equal(t, moments, 1)
	equal(t, c.b.row(later).Ended, "")
	equal(t, len(decode[wire.List](c.b.api("GET", "/v1/requests?status=pending", "")).Requests), 1)

	must(0, lifecycle.RecordExpiriesOf(t.Context(), agent.Core(), store.OneKey(c.b.row(other.create(`{"title":"a"}`)).KeySeq)))(t)
	equal(t, moments, 1)
}

func TestANodeThatDoesNotLeadRecordsAnExpiry(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	request := c.create(`{"title":"a","expiresIn":60}`)
	c.clock.Advance(30 * time.Second)
	status := background(func() wire.Status { return c.b.status(request, "wait=50") })
	c.waiters(1)
	c.clock.Advance(30 * time.Second)
	c.b.answer(request.Links[0].URL, hello).fails(fault.Expired)
	equal(t, status().Status, wire.StatusExpired)
	equal(t, len(c.events()), 1)
}

func TestAGatedCallRunsOnceAcrossNodesAndOutlastsANodesStart(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	admin := c.console()
	var calls []func() reply
	for range 4 {
		calls = append(calls, background(func() reply { return c.postMCP(toolCall(`{"name":"slow"}`)) }))
	}
	link := c.link(kim, 1)
	c.waiters(len(calls))
	c.addNode("")
	c.answer(link, approve).is(201)
	c.awaitCalls("slow {}")
	c.addNode("")
	must(0, c.shop.Finish())(t)
	for _, call := range calls {
		contains(t, call().body, "finished")
	}
	equal(t, c.outcomes()+" "+c.ran(), "succeeded slow {}")
	equal(t, len(c.mail.To(kim)), 1)
	admin.get("").is(200)
}

func TestJobsGoOnAfterTheLeadingNodeStops(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	const body = `{"title":"Refund?","approval":{"verify":"email"},"audience":{"recipients":[{"email":"` + kim + `"}]}}`
	first, second := c.create(body), c.create(body)
	equal(t, decode[wire.Confirmation](c.b.answer(first.Links[0].URL, approve).is(202)).EmailStatus, wire.EmailSent)
	c.a.stop()
	c.b.confirm(c.mail, kim, second.Links[0].URL, approve).is(201)
}

func TestWhatEndsARequestAfterItsDeadlineLeavesItExpired(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.bePatient()
	approval, form := c.create(`{"title":"a","expiresIn":60,"approval":{}}`), c.create(`{"title":"a","expiresIn":60}`)
	revoked := c.create(`{"title":"a","expiresIn":60,"approval":{}}`)
	c.clock.Advance(time.Minute)
	equal(t, decode[wire.Status](c.close(approval, "").is(200)).Verdict, wire.VerdictExpired)
	equal(t, decode[wire.Status](c.close(form, "").is(200)).Status, wire.StatusExpired)
	must(c.b.Keys.Revoke(t.Context(), operator, "bot"))(t)
	equal(t, wire.Verdict(c.b.row(revoked).Verdict), wire.VerdictExpired)
}

func TestNoNodeInvitesToARequestWhoseTimeHasRunOut(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	c.bePatient()
	c.mail.Refuse(kim, 451)
	request := c.create(`{"title":"a","expiresIn":3600,"sendEmail":true,"audience":{"recipients":[{"email":"` + kim + `"}]}}`)
	id := c.awaitAttempts(request, 1).ID
	c.mail.Refuse(kim, 0)
	c.clock.Advance(time.Hour)
	c.eventually("the invitation's next turn", func() bool {
		var job store.Job
		must(0, c.a.Core().Read(t.Context(), func(tx *store.Tx) (err error) { // the API would wait for the expiry
			job, err = tx.JobByID(id)
			return err
		}))(t)
		return job.Detail == "the request has ended" || len(c.mail.To(kim)) > 0
	})
	equal(t, len(c.mail.To(kim)), 0)
}
