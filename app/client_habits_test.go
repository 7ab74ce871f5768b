package app_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/jsontree"
)

const hostArguments = `"toolCallId":"call_1","sessionId":"s1","action":"sendMessage","chatInput":"Ask Kim","wait_for_previous":true`

func TestEveryToolDropsWhatHostsAdd(t *testing.T) {
	eachWay(t, func(t *testing.T, w way) {
		a := start(t).agentBy(w, nil)
		c := a.create(`{"title":"a",` + hostArguments + `}`)
		target := fmt.Sprintf(`"requestId":%q`, c.RequestID)
		for _, call := range [][2]string{
			{"previewRequest", `"title":"a"`}, {"getStatus", target}, {"listRequests", `"query":"a"`}, {"remind", target},
			{"updateRequest", target}, {"closeRequest", target}, {"sendFeedback", `"message":"Fine."`},
		} {
			a.call(call[0], `{%s,%s}`, hostArguments, call[1]).is(200)
		}
		a.call("listRequests", `{%s,"session":"s1"}`, hostArguments).fails(fault.UnknownField, "/session")
	})
}

func TestWhatHostsAddIsDroppedOnlyAtTheTopOfAToolsInput(t *testing.T) {
	s := start(t)
	a := s.agent()
	const input = `"title":"a","idempotencyKey":"k","metadata":{"sessionId":"mine"},"approval":{"details":{"action":"refund"}},` +
		`"schema":{"properties":{"action":{"type":"string"}}},"prefill":{"action":"keep"}`
	c := a.create(`{` + input + `,` + hostArguments + `}`)
	equal(t, string(s.status(c).Metadata), `{"sessionId":"mine"}`)
	page := decode[wire.Page](s.send("GET", c.Links[0].URL, "", "Accept", "application/json"))
	equal(t, fmt.Sprintf("%s %s %s", page.Approval.Details, page.Schema, page.Prefill), `{"action":"refund"} {"properties":{"action":{"type":"string"}}} {"action":"keep"}`)

	equal(t, a.create(`{`+input+`,"toolCallId":"call_2"}`).RequestID, c.RequestID)
	equal(t, s.create(`{`+input+`}`).RequestID, c.RequestID)

	a.call("createRequest", `{"title":"a","approval":{"action":"refund"}}`).fails(fault.UnknownField, "/approval/action")
	s.api("POST", "/v1/requests", `{"title":"a","toolCallId":"call_1"}`).fails(fault.UnknownField, "/toolCallId")
	s.api("GET", "/v1/requests?sessionId=s1", "").fails(fault.UnknownField, "/sessionId")
}

func TestAWholeNumberIsOneHoweverItIsWritten(t *testing.T) {
	s := start(t)
	a := s.agent()
	for _, two := range []string{"2.0", "2e0", "0.2e1", "200E-2"} {
		open := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":` + two + `}}`)
		equal(t, s.status(open, "limit="+two).Counts.Asked, 2)
		equal(t, a.status(open, `"pointer":"title","offset":1.0,"limit":%s`, two).Part.Offset, 1)
		for _, policy := range []string{two, `"` + two + `"`, `{"n":` + two + `}`} {
			preview := a.call("previewRequest", `{"title":"a","approval":{"policy":%s},"audience":{"recipients":[{},{},{}]}}`, policy)
			contains(t, decode[wire.Preview](preview.is(200)).Outline, "2 of 3 must approve")
		}
	}
	equal(t, len(decode[wire.List](a.call("listRequests", `{"limit":2.0}`).is(200)).Requests), 2)
	c := s.create(`{"title":"a","schema":{"properties":{"n":{"type":"integer"}}},"prefill":{"n":25.0}}`)
	s.answer(c.Links[0].URL, `{"revision":1.0,"data":{"n":2.5e1}}`).is(201)

	for _, other := range []string{"2.5", "2.0000000000000000001", "1e-400", "1e19", "1e999999999", "true", "[2]"} {
		problem := s.api("GET", "/v1/requests", `{"limit":`+other+`}`).fails(fault.InvalidRequest, "/limit")
		contains(t, problem.Detail, "This must be a whole number.")
	}
}

func TestAFieldThatIsLeftBlankIsLeftOut(t *testing.T) {
	s, _ := startWithMail(t)
	a := s.agent()
	const blanks = `"mode":"","requester":"","description":"","schema":"","sections":"","prefill":"","expiresIn":"","retention":"","reminders":"",` +
		`"webhookUrl":"","notifyEmail":"","locale":"","theme":"","metadata":"","sendEmail":""`
	c := s.create(`{"title":"Refund?","idempotencyKey":"k","approval":{},"audience":{"recipients":[{}]}}`)
	blank := `{"title":"Refund?","idempotencyKey":"k",` + blanks + `,"approval":{"reason":"","details":"","policy":"","verify":""},` +
		`"audience":{"kind":"","maxSubmissions":"","recipients":[{"name":"","email":"","locale":"","timeZone":"","prefill":""}]}}`
	equal(t, s.create(blank).RequestID, c.RequestID)
	equal(t, a.create(blank).RequestID, c.RequestID)

	s.create(`{"title":"a","theme":{"accent":""},"audience":{"kind":"named","maxSubmissions":0}}`)
	s.create(`{"title":"a","audience":{"kind":"open","recipients":[]}}`)
	for reminders, want := range map[string]string{`[""]`: "2027-03-05 00:00", `["","2d"]`: "2027-03-03 12:00"} {
		mailed := s.create(`{"title":"a","reminders":` + reminders + `,` + toKim + `}`)
		equal(t, s.deliveries(mailed)[0].NextAttemptAt.Format("2006-01-02 15:04"), want)
	}
	s.api("POST", "/v1/requests", `{"title":""}`).fails(fault.InvalidRequest, "/title")
}

func TestABlankInAnUpdateChangesNothingAndASpaceRemoves(t *testing.T) {
	s := start(t)
	const blanks = `"title":"","description":"","reason":"","schema":"","theme":"","expiresIn":"","notifyEmail":""`
	c := s.create(`{"title":"Refund?","description":"Order A7","approval":{"reason":"It broke"}}`)
	equal(t, decode[wire.Status](s.update(c, `{`+blanks+`}`).is(200)).ExpiresAt, c.ExpiresAt)
	s.visit(c.Links[0].URL).says("Refund?", "Order A7", "It broke")
	s.update(c, `{"description":" ","reason":" "}`).is(200)
	lacks(t, s.visit(c.Links[0].URL).body, "Order A7")
	lacks(t, s.visit(c.Links[0].URL).body, "It broke")

	answered := s.create(`{"title":"a","description":"b","audience":{"recipients":[{},{}]}}`)
	s.answer(answered.Links[0].URL, hello).is(201)
	s.agent().call("updateRequest", `{"requestId":%q,%s,"addRecipients":[{"name":"Kim"}]}`, answered.RequestID, blanks).is(200)
}

func TestAnEmptyTextIsStillAnAnswer(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","schema":{"type":"string"}}`)
	s.answer(c.Links[0].URL, `{"data":"","comment":"","revision":""}`).is(201)
	equal(t, string(s.status(c).Responses[0].Data), `""`)
}

func TestALimitOfZeroIsNoLimit(t *testing.T) {
	s := start(t)
	a, c := s.agent(), s.create(threePeople)
	s.answer(c.Links[0].URL, hello).is(201)
	s.answer(c.Links[1].URL, hello).is(201)
	equal(t, len(s.status(c, "limit=0").Responses), 2)
	equal(t, len(a.status(c, `"limit":0,"cursor":"","until":"","wait":""`).Responses), 2)
	equal(t, len(decode[wire.List](a.call("listRequests", `{"limit":0.0,"status":""}`).is(200)).Requests), 1)
	equal(t, len(decode[wire.Events](s.api("GET", "/v1/events?limit=0", "").is(200)).Events), 2)
	s.api("GET", "/v1/requests/"+c.RequestID+"/deliveries?limit=0", "").is(200)
}

func TestNoToolAdvertisesAListOfTypes(t *testing.T) {
	var check func(at string, schema *jsontree.Value)
	check = func(at string, schema *jsontree.Value) {
		if schema.Get("type").Is(jsontree.Array) {
			t.Errorf("%s has the type %s", at, schema.Get("type").JSON())
		}
		if schema.Get("type").Str() == "array" && schema.Get("items") == nil {
			t.Errorf("%s has no items", at)
		}
		for _, m := range schema.Members() {
			check(jsontree.Pointer(at, m.Key), m.Value)
		}
	}
	for _, tool := range must(start(t).agent().ListTools(t.Context(), nil))(t).Tools {
		check(tool.Name, tree(t, must(json.Marshal(tool))(t)))
	}
}

func TestTheSpellingsThatAreNotAdvertisedAreStillTaken(t *testing.T) {
	s, _ := startWithMail(t)
	a := s.agent()
	const rest = `"title":"a","idempotencyKey":"k","audience":{"recipients":[{"email":"kim@example.com"},{"email":"lee@example.com"}]}`
	advertised := a.create(`{"expiresIn":"2d","retention":"1h","reminders":["1d"],"approval":{"policy":"2"},` + rest + `}`)
	other := a.create(`{"expiresIn":172800,"retention":3600.0,"reminders":[86400],"approval":{"policy":{"n":2}},` + rest + `}`)
	equal(t, other.RequestID, advertised.RequestID)
	lacks(t, strings.Join(other.Warnings, ""), "reminder")
}

func TestAWaitWithWhatHostsAddBecomesATask(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	id := s.beginTask(c, `,"limit":0,`+hostArguments)
	s.answer(c.Links[0].URL, hello).is(201)
	equal(t, len(s.task("get", id).Result.Result.Status.Responses), 1)
}
