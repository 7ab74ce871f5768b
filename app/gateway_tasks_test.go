package app_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sayso/app/upstream/upstreamtest"
	"sayso/app/wire"
)

// gateRPC calls the gateway as a client that takes tasks.
func (g gated) gateRPC(method, name, members string) reply {
	g.t.Helper()
	return g.postMCP(rpcMessage(method, members, declaresTasks), "Mcp-Protocol-Version", newProtocol, "Mcp-Method", method, "Mcp-Name", name)
}

func (g gated) refundAsTask() string {
	g.t.Helper()
	task := decode[taskReply](g.gateRPC("tools/call", "refund", `"name":"refund","arguments":`+hundred)).Result
	equal(g.t, task.ResultType+task.Status, "taskworking")
	return task.TaskID
}

func (g gated) gateTask(method, id string) reply {
	g.t.Helper()
	return g.gateRPC("tasks/"+method, id, `"taskId":"`+id+`"`)
}

// outcomeOfTask returns the reply that says that it is completed.
func (g gated) outcomeOfTask(id string) (body string) {
	g.t.Helper()
	g.eventually("the task's end", func() bool {
		body = g.gateTask("get", id).body
		return strings.Contains(body, `"status":"completed"`)
	})
	return body
}

func TestATaskRunsItsCallOnApprovalWithoutBeingPolled(t *testing.T) {
	g := startShop(t, shopRules)
	contains(t, g.gateRPC("tools/call", "list_orders", `"name":"list_orders"`).body, `"resultType":"complete"`)
	first, second := g.refundAsTask(), g.refundAsTask()
	g.decide(1, approve)
	g.awaitCalls("list_orders {}\nrefund " + hundred)
	both := g.outcomeOfTask(first) + g.outcomeOfTask(second)
	equal(t, strings.Count(both, `"refunded":true`), 2)
	equal(t, strings.Count(both, `"text":"Sayso: This call did not run a second time`), 1)
	equal(t, len(g.shop.Calls()), 2)

	equal(t, g.task("get", first).Error.Code, -32602)
	g.site = g.as(g.newKey("other", wire.KeyInput{}))
	contains(t, g.gateTask("get", first).is(400).body, "no such task")
}

func TestATaskAtAGateOutlivesARestartUnlessTheRulesChange(t *testing.T) {
	g := startShop(t, shopRules)
	id := g.refundAsTask()
	g.restartWith(g.shop.Command() + ", " + shopRules)
	g.decide(1, approve)
	contains(t, g.outcomeOfTask(id), "refunded")

	id = g.refundAsTask()
	g.restartWith(g.shop.Command() + `, approvers: [kim@example.com], rules: [{tools: [refund], then: deny}]`)
	contains(t, g.outcomeOfTask(id), "Nothing ran")
	equal(t, len(g.shop.Calls()), 1)
}

func TestATaskThatTheUpstreamTurnsAwayIsNotSentAtEveryPoll(t *testing.T) {
	shop := upstreamtest.New(t)
	var sends atomic.Int64
	serve := shop.Handler(true)
	g := startGate(t, shopRules+", "+upstreamtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Method") == "tools/call" && sends.Add(1) == 1 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		serve.ServeHTTP(w, r)
	})))
	id := g.refundAsTask()
	g.decide(1, approve)
	g.eventually("the refusal", func() bool { return sends.Load() == 1 && g.outcomes() == "approved" })
	for range 10 {
		contains(t, g.gateTask("get", id).body, `"statusMessage":"Approved. It runs as soon as`)
	}
	equal(t, sends.Load(), 1)
	g.eventually("the next send", func() bool {
		g.clock.Advance(time.Second)
		return strings.Contains(g.gateTask("get", id).body, "refunded")
	})
}

func TestATaskThatIsDeclinedCancelledOrLeftRunsNothing(t *testing.T) {
	g := startShop(t, shopRules)
	id := g.refundAsTask()
	g.clock.Advance(time.Hour)
	contains(t, g.outcomeOfTask(id), "nobody decided")

	id = g.refundAsTask()
	g.decide(2, decline)
	contains(t, g.outcomeOfTask(id), "declined")

	g.clock.Advance(5 * time.Minute)
	id = g.refundAsTask()
	g.gateTask("cancel", id).is(200)
	g.decide(3, approve)
	contains(t, g.gateTask("get", id).body, `"status":"cancelled"`)
	g.stop() // which waits for whatever works on the task
	equal(t, g.ran(), "")
}
