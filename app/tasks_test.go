package app_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/identity"
	"sayso/app/wire"
)

const declaresTasks = `{"extensions":{"io.modelcontextprotocol/tasks":{}}}`

// taskReply is what the tests read of a JSON-RPC reply. The Go SDK's client knows no tasks.
type taskReply struct {
	Result struct {
		ResultType    string      `json:"resultType"`
		TaskID        string      `json:"taskId"`
		Status        string      `json:"status"`
		TTLMs         int64       `json:"ttlMs"`
		LastUpdatedAt time.Time   `json:"lastUpdatedAt"`
		Plain         wire.Status `json:"structuredContent"`
		Result        struct {
			Status wire.Status `json:"structuredContent"`
		} `json:"result"`
	} `json:"result"`
	Error struct {
		Code int `json:"code"`
	} `json:"error"`
}

func rpcMessage(method, members, capabilities string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":{%s,"_meta":{"io.modelcontextprotocol/protocolVersion":%q,`+
		`"io.modelcontextprotocol/clientInfo":{"name":"test","version":"1"},"io.modelcontextprotocol/clientCapabilities":%s}}}`, method, members, newProtocol, capabilities)
}

func (s *site) rpc(method, name, members, capabilities string) taskReply {
	s.t.Helper()
	r := s.send("POST", "/mcp", rpcMessage(method, members, capabilities), "Authorization", "Bearer "+s.key.Key, "Content-Type", "application/json",
		"Accept", "application/json, text/event-stream", "Mcp-Protocol-Version", newProtocol, "Mcp-Method", method, "Mcp-Name", name)
	r.body = strings.TrimPrefix(r.body, "event: message\ndata: ")
	return decode[taskReply](r)
}

func waitingFor(c wire.Created, more string) string {
	return fmt.Sprintf(`"name":"getStatus","arguments":{"requestId":%q,"wait":50%s}`, c.RequestID, more)
}

func (s *site) beginTask(c wire.Created, more string) string {
	s.t.Helper()
	task := s.rpc("tools/call", "getStatus", waitingFor(c, more), declaresTasks).Result
	equal(s.t, task.ResultType+task.Status, "taskworking")
	return task.TaskID
}

func (s *site) task(method, id string) taskReply {
	s.t.Helper()
	return s.rpc("tasks/"+method, id, `"taskId":"`+id+`"`, declaresTasks)
}

func TestATaskOutlivesItsWaitAndARestart(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"recipients":[{},{}]}}`)
	first, end := s.beginTask(c, ""), s.beginTask(c, `,"until":"end","summary":true`)
	s.stop()
	s.clock.Advance(day)
	s.serve()
	equal(t, s.task("get", first).Result.Status, "working")
	equal(t, s.task("get", first).Result.TTLMs, (37 * day).Milliseconds())

	s.answer(c.Links[0].URL, hello).is(201)
	done := s.task("get", first).Result
	equal(t, done.ResultType+done.Status+string(done.Result.Status.Responses[0].Data), `completecompleted{"answer":"hello"}`)
	equal(t, done.LastUpdatedAt, s.clock.Now())
	equal(t, s.task("get", end).Result.Status, "working")
	s.answer(c.Links[1].URL, hello).is(201)
	equal(t, s.task("get", end).Result.Result.Status.Summary[0].Answered, 2)
}

func TestADeclinedOrExpiredRequestCompletesItsTask(t *testing.T) {
	s := start(t)
	declined, expired := s.create(`{"title":"a","approval":{}}`), s.create(`{"title":"a","approval":{}}`)
	tasks := map[string]string{"declined": s.beginTask(declined, ""), "expired": s.beginTask(expired, "")}
	s.answer(declined.Links[0].URL, `{"decision":"declined"}`).is(201)
	s.clock.Advance(7 * day)
	for verdict, id := range tasks {
		task := s.task("get", id).Result
		equal(t, task.Status+string(task.Result.Status.Verdict), "completed"+verdict)
	}
}

func TestCancellingStopsTheWaitingAndNotTheRequest(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	cancelled, late := s.beginTask(c, ""), s.beginTask(c, "")
	equal(t, s.task("update", cancelled).Result.ResultType, "complete")
	equal(t, s.task("cancel", cancelled).Result.ResultType, "complete")
	s.answer(c.Links[0].URL, hello).is(201)
	s.task("cancel", late)
	equal(t, s.task("get", cancelled).Result.Status+s.task("get", late).Result.Status, "cancelledcompleted")
}

func TestOnlyADeclaringWaitBecomesATaskAndOnlyItsKeySeesIt(t *testing.T) {
	const invalid, undeclared = -32602, -32021
	s := start(t)
	c := s.create(`{"title":"a"}`)
	id := s.beginTask(c, "")
	equal(t, s.as(s.newKey("other", wire.KeyInput{})).task("get", id).Error.Code, invalid)
	equal(t, s.task("cancel", "tsk_none").Error.Code, invalid)
	equal(t, s.rpc("tasks/get", id, `"taskId":"`+id+`"`, "{}").Error.Code, undeclared)

	plain := background(func() taskReply { return s.rpc("tools/call", "getStatus", waitingFor(c, ""), "{}") })
	s.waiters(1)
	s.answer(c.Links[0].URL, hello).is(201)
	equal(t, plain().Result.Plain.Status, "complete")
	equal(t, s.rpc("tools/call", "getStatus", waitingFor(c, ""), declaresTasks).Result.Plain.Status, "complete")
	s.close(c, "?erase=true").is(200)
	equal(t, s.task("get", id).Error.Code, invalid)
}

func TestATaskPassesFromOneStdioClientToTheNext(t *testing.T) {
	s := start(t)
	c := must(s.Ask.Create(t.Context(), identity.Local(), wire.CreateInput{Title: "a"}))(t)
	once := func(method, members string) taskReply {
		pipes := s.stdio()
		must(fmt.Fprintln(pipes.Writer, rpcMessage(method, members, declaresTasks)))(t)
		return decode[taskReply](reply{t: t, body: must(bufio.NewReader(pipes.Reader).ReadString('\n'))(t)})
	}
	id := once("tools/call", waitingFor(c, "")).Result.TaskID
	s.answer(c.Links[0].URL, hello).is(201)
	equal(t, once("tasks/get", `"taskId":"`+id+`"`).Result.Result.Status.Status, "complete")
}
