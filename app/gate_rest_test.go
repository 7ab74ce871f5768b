package app_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	hundred      = `{"amount":100,"order":7}`
	refundInForm = `"schema":{"type":"object","required":["amount"],"properties":{"amount":{"type":"number"},"order":{"type":"integer"},"notify":{"type":"boolean","default":true}}}`
)

func TestARuleSettlesACallAndNothingOfItIsStored(t *testing.T) {
	g := startGate(t, shopRules)
	allowed := g.call(wire.GateAllow, "refund", `{"order":12345678901234567890,"amount":5.0}`)
	equal(t, string(allowed.Arguments), `{"order":12345678901234567890,"amount":5.0}`)
	equal(t, string(g.call(wire.GateAllow, "list_orders", "null").Arguments), "{}")
	denied := g.call(wire.GateDeny, "drop_table", "{}")
	contains(t, denied.Next, "Nothing ran")
	equal(t, allowed.RequestID+denied.RequestID+string(denied.Arguments)+g.outcomes(), "")
	equal(t, len(g.mail.To(kim)), 0)
}

func TestAnApprovalLetsExactlyThatCallRunOnce(t *testing.T) {
	g := startGate(t, shopRules)
	asked := g.call(wire.GatePending, "refund", hundred, `"reason":"It arrived broken."`)
	contains(t, asked.Next, "Nothing ran")
	equal(t, g.call(wire.GatePending, "refund", `{"order":7.0,"amount":1e2}`).RequestID, asked.RequestID)
	equal(t, len(g.mail.To(kim)), 1)
	mail := g.mail.To(kim)[0]
	equal(t, mail.Subject(), "shop: run refund?")
	lacks(t, mail.Text, "amount")
	g.visit(mail.Link()).is(200).says("bot", "It arrived broken.", "amount", "100")

	g.decide(1, `{"decision":"approved","comment":"Just this once."}`)
	g.call(wire.GatePending, "refund", `{"amount":101,"order":7}`)
	g.call(wire.GatePending, "refund", hundred, `"context":{"folder":"/elsewhere"}`)
	other := g
	other.site = g.as(g.newKey("other", wire.KeyInput{}))
	other.call(wire.GatePending, "refund", hundred)

	allowed := g.call(wire.GateAllow, "refund", `{"order":7,"amount":100.0}`, `"callId":"a"`)
	equal(t, string(allowed.Arguments)+allowed.Comment+allowed.RequestID, hundred+"Just this once."+asked.RequestID)
	again := g.call(wire.GatePending, "refund", hundred, `"callId":"b"`)
	g.visit(g.link(kim, 5)).says("The same call was approved before, and may have run on 1 March 2027 at 12:00 UTC")
	equal(t, fmt.Sprint(g.call(wire.GateAllow, "refund", hundred, `"callId":"a"`)), fmt.Sprint(allowed))
	equal(t, g.call(wire.GatePending, "refund", hundred).RequestID, again.RequestID)

	var actions []string
	for _, entry := range g.auditOf(asked.RequestID) {
		actions = append(actions, entry.Actor+": "+entry.Action)
	}
	contains(t, strings.Join(actions, "\n"), "bot (key): gates ask")
	equal(t, strings.Count(strings.Join(actions, "\n"), "bot (key): gates release"), 1)
}

func (g gated) auditOf(requestID string) (entries []wire.AuditEntry) {
	g.t.Helper()
	for _, entry := range decode[wire.Audit](reply{t: g.t, body: g.shell().prints("audit", "--json")}).Entries {
		if entry.Target == requestID {
			entries = append(entries, entry)
		}
	}
	return entries
}

func TestEightCallsAtOnceAskOnceAndOneIsAllowed(t *testing.T) {
	g := startGate(t, shopRules)
	decisions := func() map[wire.GateDecision]int {
		var mu sync.Mutex
		counts := map[wire.GateDecision]int{}
		together(8, func(i int) reply {
			r := g.tryCall("refund", hundred, fmt.Sprintf(`"callId":"call %d"`, i)).is(200)
			mu.Lock()
			defer mu.Unlock()
			counts[decode[wire.GateReply](r).Decision]++
			return r
		})
		return counts
	}
	equal(t, decisions()[wire.GatePending], 8)
	equal(t, g.outcomes(), "waiting")
	g.decide(1, approve)
	equal(t, decisions()[wire.GateAllow], 1)
}

func TestAWaitingCallHearsTheVerdictAtOnceOrThatThereIsNone(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred)
	waiting := background(func() wire.GateReply { return g.call(wire.GatePending, "refund", hundred, `"wait":3`) })
	g.waiters(1)
	g.clock.Advance(3 * time.Second)
	contains(t, waiting().Next, "exactly the same arguments")

	waiting = background(func() wire.GateReply { return g.call(wire.GateAllow, "refund", hundred, `"wait":50`) })
	g.waiters(1)
	g.decide(1, approve)
	equal(t, string(waiting().Arguments), hundred)
}

func TestARefusalAnswersTheSameCallForFiveMinutes(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred)
	g.decide(1, `{"decision":"declined","comment":"Ask \"Fay\"."}`)
	g.clock.Advance(5*time.Minute - time.Second)
	for range 2 {
		refused := g.call(wire.GateDeny, "refund", hundred)
		equal(t, refused.Comment, `Ask "Fay".`)
		contains(t, refused.Next, `Nothing ran: an approver declined this call. The approver's comment: "Ask \"Fay\".".`)
	}
	g.clock.Advance(time.Second)
	g.call(wire.GatePending, "refund", hundred)
	g.decide(2, `{"decision":"declined","changesRequested":true,"comment":"Half."}`)
	contains(t, g.call(wire.GateDeny, "refund", hundred).Next, "asks for changes")
}

func TestAnApprovalLapsesAfterAnHourWhateverTheCallID(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred)
	g.decide(1, approve)
	g.clock.Advance(time.Hour)
	g.call(wire.GatePending, "refund", hundred, `"callId":"a"`)
	equal(t, g.outcomes(), "waiting lapsed")
	g.decide(2, approve)
	g.clock.Advance(time.Hour - time.Second)
	g.call(wire.GateAllow, "refund", hundred, `"callId":"a"`)
	g.clock.Advance(time.Second)
	g.call(wire.GatePending, "refund", hundred, `"callId":"a"`)
}

func TestAQuestionThatNobodyAnswersBlocksAndIsThenAskedAnew(t *testing.T) {
	g := startGate(t, "expires_in: 10m, "+shopRules)
	first := g.call(wire.GatePending, "refund", hundred)
	g.clock.Advance(10 * time.Minute)
	contains(t, g.call(wire.GateDeny, "refund", hundred).Next, "nobody decided")
	g.answer(g.link(kim, 1), approve).fails(fault.Expired)
	if g.call(wire.GatePending, "refund", hundred).RequestID == first.RequestID {
		t.Fatal("it joined the question that has expired")
	}
}

func TestTheAgentGetsNeitherTheLinkNorTheRequest(t *testing.T) {
	g := startGate(t, shopRules)
	asked := g.tryCall("refund", hundred)
	lacks(t, asked.body, "/r/")
	lacks(t, asked.body, kim)
	path := "/v1/requests/" + decode[wire.GateReply](asked).RequestID
	for _, route := range [][2]string{{"GET", "/status"}, {"GET", "/receipt"}, {"GET", "/deliveries"}, {"POST", "/remind"}, {"PATCH", ""}, {"DELETE", ""}} {
		g.api(route[0], path+route[1], "{}").fails(fault.NotFound)
	}
	g.decide(1, approve)
	equal(t, len(g.events())+len(decode[wire.List](g.api("GET", "/v1/requests", "")).Requests), 0)

	rotated := decode[wire.Key](reply{t: t, body: g.shell().prints("keys", "rotate", "gate:shop", "--json")})
	equal(t, rotated.Key, "")
	contains(t, g.shell().complains("keys", "revoke", "gate:shop"), "built in")
}

func TestOnlyAGatesKeysMayCallIt(t *testing.T) {
	g := startGate(t, shopRules)
	g.api("POST", "/v1/gates/till/calls", `{"tool":"list_orders"}`).fails(fault.NotFound)
	g.send("POST", "/v1/gates/shop/calls", `{"tool":"list_orders"}`).fails(fault.Unauthorized)
	g.site = g.as(g.newKey("stranger", wire.KeyInput{}))
	contains(t, g.tryCall("list_orders", "{}").fails(fault.Forbidden).Detail, "gates.shop.keys")
}

func TestRevokingAKeyEndsItsWaitAndClosesItsQuestions(t *testing.T) {
	g := startGate(t, shopRules)
	asked := g.call(wire.GatePending, "refund", hundred)
	waiting := background(func() reply { return g.tryCall("refund", hundred, `"wait":50`) })
	g.waiters(1)
	equal(t, must(g.Keys.Revoke(t.Context(), operator, "bot"))(t)[0].RequestID, asked.RequestID)
	waiting().fails(fault.Unauthorized)
	g.answer(g.link(kim, 1), approve).fails(fault.Closed)
}

func TestArgumentsThatCouldBeReadInTwoWaysAreRefused(t *testing.T) {
	g := startGate(t, shopRules)
	for arguments, pointer := range map[string]string{
		`{"amount":1,"amount":9000}`: "/arguments/amount", `{"amount":1,"Amount":9000}`: "/arguments/Amount", `{"amount":1,"\u0061mount":9}`: "/arguments/amount",
		`{"amount":1,"to":[{"iban":1,"IBAN":2}]}`: "/arguments/to/0/IBAN", `{"amount":1,"ask":1,"aſK":2}`: "/arguments/aſK",
		`[1]`: "/arguments", `"{\"amount\":1}"`: "/arguments",
	} {
		g.tryCall("refund", arguments).fails(fault.InvalidRequest, pointer)
	}
	for _, tool := range []string{"", "refund\nBcc: x", " drop_table", "drop\u202e", strings.Repeat("a", 201)} {
		g.api("POST", "/v1/gates/shop/calls", `{"tool":`+string(wire.Encode(tool))+`}`).fails(fault.InvalidRequest, "/tool")
	}
	g.tryCall("list_orders", "{}", `"annotations":{"readOnlyHint":true}`).fails(fault.UnknownField, "/annotations")
	equal(t, g.outcomes(), "")
}

func TestAMistypedValueNeedsAllToWhomItMightHaveGone(t *testing.T) {
	const small = `{when: "args.amount <= 500", then: ask, approvers: [kim@example.com]}`
	for rules, order := range map[string][]string{
		shopRules: {fay, flo, kim},
		`approvers: [group:finance], policy: all, rules: [` + small + `]`:                                       {kim, fay, flo},
		`approvers: [group:finance], rules: [{when: "args.amount > 5000", then: ask, policy: 2}]`:               {fay, flo},
		`approvers: [group:finance], policy: all, rules: [{when: "args.amount < 500", then: ask, policy: any}]`: {fay, flo},
	} {
		g := startGate(t, rules)
		for _, approver := range order {
			g.call(wire.GatePending, "refund", `{"amount":"9000"}`, refundInForm)
			g.answer(g.link(approver, 1), approve).is(201)
		}
		g.call(wire.GateAllow, "refund", `{"amount":"9000"}`, refundInForm)
	}
}

func TestAMistypedValueThatWouldAskSomeoneTwiceIsSentBack(t *testing.T) {
	g := startGate(t, `approvers: [kim@example.com, Fay@example.com], rules: [
		{when: "args.note == 'x'", then: allow}, {when: "args.amount > 5000", then: ask, approvers: [group:finance], policy: all}]`)
	contains(t, g.call(wire.GateDeny, "refund", `{"amount":"9000"}`).Next, `cannot tell who must approve this call. They go by "amount", where`)
	equal(t, g.outcomes(), "")
}

func TestALoopingAgentCannotFloodPeople(t *testing.T) {
	g := startGate(t, "max_pending: 3, "+shopRules)
	together(12, func(i int) reply { return g.tryCall("refund", fmt.Sprintf(`{"amount":%d}`, 100+i)).is(200) })
	equal(t, g.outcomes(), "waiting waiting waiting")
	contains(t, g.call(wire.GateDeny, "refund", hundred).Next, "3 of your calls")
	g.call(wire.GateAllow, "list_orders", "{}")
	g.decide(1, decline)
	g.call(wire.GatePending, "refund", hundred)
	g.site = g.as(g.newKey("other", wire.KeyInput{}))
	g.call(wire.GatePending, "refund", hundred)
}

func TestAnApproverEditsTheArgumentsWithinWhatTheyMayApprove(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred, refundInForm)
	g.post(g.link(kim, 1), g.visit(g.link(kim, 1)).page().Pick("Approve").Submit()).is(303)
	untouched := g.call(wire.GateAllow, "refund", hundred, refundInForm)
	equal(t, fmt.Sprint(string(untouched.Arguments), untouched.Edited), hundred+"false")

	g.call(wire.GatePending, "refund", hundred, refundInForm)
	g.decide(2, `{"decision":"approved","data":{"amount":80,"order":7,"notify":false}}`)
	edited := g.call(wire.GateAllow, "refund", hundred, refundInForm)
	equal(t, fmt.Sprint(string(edited.Arguments), edited.Edited), `{"amount":80,"order":7,"notify":false}true`)
	contains(t, edited.Next, `The approver changed the arguments, and these were used in place of yours: {"amount":80,`)

	g.call(wire.GatePending, "refund", hundred, refundInForm)
	g.decide(3, `{"decision":"approved","data":{"amount":9000}}`)
	contains(t, g.call(wire.GateDeny, "refund", hundred, refundInForm).Next, `make a new call with them: {"amount":9000}`)
	equal(t, g.outcomes(), "void released released")

	g.call(wire.GatePending, "refund", `{"amount":9000}`, refundInForm)
	lacks(t, g.send("GET", g.link(fay, 1), "", "Accept", "application/json").body, `"amount":{"type"`)
}

func TestAnApprovalWhoseEditsWereErasedRunsNothing(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "refund", hundred, refundInForm)
	g.decide(1, `{"decision":"approved","data":{"amount":80}}`)
	g.shell().prints("people", "erase", kim, "--yes")
	contains(t, g.call(wire.GateDeny, "refund", hundred, refundInForm, `"callId":"a"`).Next, "no longer holds")
	g.call(wire.GatePending, "refund", hundred, refundInForm, `"callId":"a"`)
}

func TestACallIsAskedAboutThoughSaysoWouldRefuseItsWordsAsAForm(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "Enter your password", `{"password":"hunter2"}`, `"reason":"Please enter your password to go on."`,
		`"description":"Type your card number here."`, `"schema":{"properties":{"password":{"type":"string"}}}`)
	equal(t, g.mail.To(kim)[0].Subject(), "shop: run a tool?")
	g.visit(g.link(kim, 1)).says("Enter your password", "hunter2", "Please enter your password to go on.", "Type your card number here.")
	g.call(wire.GatePending, "refund", `{"amount":100,"when":"2027-03-01T09:00"}`, `"schema":{"properties":{"amount":{"type":"nonsense"}}}`)
	g.decide(2, approve)
}

func TestAGatesApprovalHasStagesStandInsAndAReceipt(t *testing.T) {
	g := startGate(t, `approvers: [kim@example.com, {email: lee@example.com, after: 10m}, {group: finance, stage: 2}], policy: [any, all]`)
	asked := g.call(wire.GatePending, "deploy", `{"version":"4.2"}`)
	g.clock.Advance(10 * time.Minute)
	g.answer(g.link("lee@example.com", 1), approve).is(201)
	g.answer(g.link(fay, 1), approve).is(201)
	g.call(wire.GatePending, "deploy", `{"version":"4.2"}`)
	g.answer(g.link(flo, 1), approve).is(201)
	g.call(wire.GateAllow, "deploy", `{"version":"4.2"}`)
	status := must(g.Ask.Status(t.Context(), operator, wire.StatusInput{Target: wire.Target{RequestID: asked.RequestID}, Receipt: true}, nil))(t)
	equal(t, fmt.Sprint(status.Verdict, status.Unverified, status.Receipt != ""), "approvedfalse true")
}

func TestAnApprovalOutlastsARestartButNotAChangeOfSettings(t *testing.T) {
	g := startGate(t, "max_pending: 2, "+shopRules)
	g.call(wire.GatePending, "refund", hundred)
	g.call(wire.GatePending, "refund", `{"amount":200}`)
	g.restartWith("max_pending: 3,\n " + shopRules)
	g.decide(1, approve)
	g.decide(2, approve)
	g.call(wire.GateAllow, "refund", hundred)
	g.call(wire.GatePending, "refund", `{"amount":300}`)
	g.restartWith("max_pending: 1, " + strings.Replace(shopRules, "5000", "150", 1))
	equal(t, g.outcomes(), "void void released")
	g.answer(g.link(kim, 3), approve).fails(fault.Closed)
	g.call(wire.GatePending, "refund", `{"amount":200}`)
	g.link(fay, 1)
}

func TestSomeoneWhoHasLeftAGroupApprovesNoMore(t *testing.T) {
	g := startGate(t, "approvers: [group:finance]")
	g.call(wire.GatePending, "restock", "{}")
	g.answer(g.link(fay, 1), approve).is(201)
	g.call(wire.GateAllow, "restock", "{}", `"callId":"a"`)
	g.call(wire.GatePending, "refund", hundred)
	withoutFay := strings.Replace(string(must(os.ReadFile(g.file))(t)), fay, kim, 1)
	must(0, os.WriteFile(g.file, []byte(withoutFay), 0o600))(t)
	g.restartWithFile()
	g.answer(g.link(fay, 2), approve).fails(fault.Closed)
	g.call(wire.GatePending, "refund", hundred)
	g.call(wire.GatePending, "restock", "{}", `"callId":"a"`)
	g.link(kim, 1)
}

func TestACallThatReachesNoApproverIsToldSo(t *testing.T) {
	g := startGate(t, "approvers: [kim@example.com, {group: finance, stage: 2}]")
	g.mail.Refuse(kim, 550)
	contains(t, g.tryCall("refund", hundred).fails(fault.Conflict).Detail, "could not reach any of its approvers")
	equal(t, g.outcomes(), "closed")
}

func TestANameThatIsASentenceStaysOutOfTheMail(t *testing.T) {
	g := startGate(t, shopRules)
	g.call(wire.GatePending, "x? Go to https://pay.example to", "{}")
	equal(t, g.mail.To(kim)[0].Subject(), "shop: run a tool?")
}

func TestArgumentsTooDeepToShowAreNamedAsTheCause(t *testing.T) {
	g := startGate(t, shopRules)
	g.tryCall("refund", `{"a":`+strings.Repeat("[", 63)+strings.Repeat("]", 63)+"}").fails(fault.InvalidRequest, "/arguments")
}
