package app_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sayso/app/fault"
	"sayso/app/receipt"
	"sayso/app/wire"
)

const (
	approve = `{"decision":"approved"}`
	decline = `{"decision":"declined"}`
	refund  = `"schema":{"properties":{"amount":{"type":"integer"},"note":{"type":"string"}},"required":["amount"]},"prefill":{"amount":120}`
)

// approvers returns an audience of n, whose addresses are p0@acme.example and so on.
func approvers(n int) string {
	var people []string
	for i := range n {
		people = append(people, fmt.Sprintf(`{"email":"p%d@acme.example"}`, i))
	}
	return `"audience":{"recipients":[` + strings.Join(people, ",") + `]}`
}

func (s *site) events() []wire.Event {
	s.t.Helper()
	return decode[wire.Events](s.api("GET", "/v1/events?limit=1000", "").is(200)).Events
}

func TestVerdictsFollowTheModel(t *testing.T) {
	s := start(t)
	votes := rapid.SliceOfN(rapid.Bool(), 1, 7)
	for seed := range 60 {
		cast := votes.Example(seed)
		n, quorum := len(cast), rapid.IntRange(1, len(cast)).Example(seed)
		policy := []string{`"any"`, `"all"`, `"majority"`, fmt.Sprintf(`{"n":%d}`, quorum)}[seed%4]
		passes := func(yes int) bool { return []bool{yes > 0, yes == n, 2*yes > n, yes >= quorum}[seed%4] }
		c := s.create(`{"title":"a","approval":{"policy":` + policy + `},` + approvers(n) + `}`)
		want, yes := "pending", 0
		for i, link := range rapid.Permutation(c.Links).Example(seed) {
			r := s.answer(link.URL, map[bool]string{true: approve, false: decline}[cast[i]])
			if want != "pending" {
				r.fails(fault.Decided)
				continue
			}
			if r.is(201); cast[i] {
				yes++
			}
			if passes(yes) {
				want = "approved"
			} else if !passes(yes + n - i - 1) {
				want = "declined"
			}
			if got := s.status(c); string(got.Verdict) != want || got.Ended() != (want != "pending") {
				t.Fatalf("%s after %v: got %s and %s, want %s", policy, cast[:i+1], got.Status, got.Verdict, want)
			}
		}
	}
}

func TestSimultaneousVotesGiveOneVerdict(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{"policy":{"n":3}},` + approvers(20) + `}`)
	equal(t, fmt.Sprint(together(20, func(i int) reply { return s.answer(c.Links[i].URL, approve) })), "map[201:3 410:17]")
	var seen []string
	for _, e := range s.events() {
		seen = append(seen, fmt.Sprint(e.Type, " ", e.Data.Verdict, " ", e.Data.Receipt != ""))
	}
	equal(t, strings.Join(seen, ", "),
		"response.submitted pending false, response.submitted pending false, response.submitted approved false, request.completed approved true")
}

func TestTimeNeverApproves(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","mode":"approval",` + approvers(2) + `}`)
	s.answer(c.Links[0].URL, approve).is(201)
	s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").fails(fault.Conflict)
	s.clock.Advance(7 * day)
	status := s.status(c, "receipt=true")
	equal(t, status.Verdict, "expired")
	contains(t, status.Next, "do not go ahead")
	_, err := receipt.Verify(status.Receipt, receipt.Demands{JWKS: []byte(s.visit("/.well-known/jwks.json").body)})
	contains(t, err.Error(), "verdict is expired")
}

func TestAnApprovalThatCannotWorkIsRefused(t *testing.T) {
	s, _ := startWithMail(t)
	for body, pointer := range map[string]string{
		`"approval":{"policy":{"n":3}},` + approvers(2):                          "/approval/policy",
		`"approval":{"policy":{"n":0}}`:                                          "/approval/policy",
		`"approval":{"policy":"most"}`:                                           "/approval/policy",
		`"approval":{"verify":"sms"}`:                                            "/approval/verify",
		`"approval":{},"mode":"form"`:                                            "/approval",
		`"approval":{},"audience":{"kind":"open"}`:                               "/audience/kind",
		`"approval":{"verify":"email"},"audience":{"recipients":[{"name":"A"}]}`: "/audience/recipients/0/email",
		`"approval":{},"audience":{"recipients":[{"email":"a@acme.example"},{"email":"A+2@acme.example"}]}`: "/audience/recipients/1/email",
		`"approval":{},` + refund + `,"audience":{"recipients":[{},{"prefill":{"amount":1}}]}`:              "/audience/recipients/1/prefill",
	} {
		s.api("POST", "/v1/requests", `{"title":"a",`+body+`}`).fails(fault.InvalidRequest, pointer)
	}
	problem := start(t).api("POST", "/v1/requests", `{"title":"a","approval":{"verify":"email"},`+approvers(1)+`}`).fails(fault.InvalidRequest, "/approval/verify")
	contains(t, problem.Detail, "smtp.host")
}

func TestThePageShowsAllAndDecidesNothingByItself(t *testing.T) {
	s := start(t)
	long := strings.Repeat("word ", 2000) + "end"
	c := s.create(`{"title":"Pay?","requester":"The CEO","approval":{"policy":"any","reason":"Due &#x202e;today",
		"details":{"to":"ac\u200bme\u202e ","items":[{"<b>":1.50},null,""],"text":"` + long + `"}},` + approvers(2) + `}`)
	link := c.Links[0].URL
	page := s.visit(link).says("The CEO", "Sent with the API key bot", "Due ⟨U+202E⟩today", "ac ⟨U+200B⟩ me ⟨U+202E⟩ ⟨U+0020⟩", `<b> 1.50 2 null 3 ""`, long, "1 of 2").page()
	page = s.post(link, page.Submit()).is(422).page()
	equal(t, page.Error("Your decision"), "Choose your decision")
	s.answer(link, `{}`).fails(fault.InvalidAnswer, "/decision")
	equal(t, s.status(c).Status, "pending")

	s.post(link, page.Pick("Approve").Fill("Comment", "Fine").Submit()).is(303)
	s.visit(link).says("You approved", "Fine")
	s.visit(c.Links[1].URL).is(410).says("has been decided")
	response := s.status(c).Responses[0]
	equal(t, fmt.Sprint(response.Decision, response.Verified, response.Comment, string(response.Data)), "approvedlinkFine{}")
}

func TestEditsAreListedAndDecliningNeedsNoValidForm(t *testing.T) {
	s := start(t)
	edited, declined := s.create(`{"title":"a","approval":{},`+refund+`}`), s.create(`{"title":"a","approval":{},`+refund+`}`)
	link := edited.Links[0].URL
	s.post(link, s.visit(link).page().Fill("Amount", "80").Fill("Note", "Less").Pick("Approve").Submit()).is(303)
	equal(t, string(s.status(edited).Responses[0].Changes), `[{"pointer":"/amount","from":120,"to":80}]`)
	contains(t, s.status(edited).Next, "edits")

	link = declined.Links[0].URL
	page := s.post(link, s.visit(link).page().Fill("Amount", "lots").Fill("Comment", "Why").Pick("Approve").Submit()).is(422).page()
	s.post(link, page.Pick("Decline").Submit()).is(303)
	status := s.status(declined)
	equal(t, string(status.Verdict)+status.Responses[0].Comment, "declinedWhy")
}

func TestSeveralApproversApproveTheSameValues(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","approval":{},` + refund + `,` + approvers(2) + `}`)
	s.update(c, `{"schema":{"properties":{"note":{"type":"string"}}}}`).fails(fault.InvalidRequest, "/schema")
	s.answer(c.Links[0].URL, `{"decision":"approved","data":{"amount":1}}`).fails(fault.InvalidAnswer, "/amount")
	s.answer(c.Links[0].URL, approve).is(201)
	link := c.Links[1].URL
	s.post(link, s.visit(link).page().Fill("Amount", "1").Fill("Note", "Mine").Pick("Approve").Submit()).is(303)
	status := s.status(c)
	equal(t, fmt.Sprint(status.Verdict, string(status.Responses[0].Data), string(status.Responses[1].Data)), `approved{"amount":120}{"amount":120,"note":"Mine"}`)
}

func TestAnAgentWithAStrictKeyCannotApproveForItself(t *testing.T) {
	s, server := startWithMail(t, allowLoopback)
	hooks := newReceiver(t)
	s = s.as(s.newKey("strict", wire.KeyInput{
		AllowRecipients: &[]string{"@Acme.example"}, RequireVerify: new(true), MinApprovals: new(2), NoOpenLinks: new(true), WebhookURL: &hooks.url,
	}))
	a := s.agent()
	var known strings.Builder
	keep := func(r reply) reply {
		known.WriteString(r.body)
		return r
	}
	for body, pointer := range map[string]string{
		`"approval":{"verify":"none"},` + approvers(2): "/approval/verify",
		`"approval":{"policy":"any"},` + approvers(2):  "/approval/policy",
		`"approval":{},` + approvers(1):                "/approval/policy",
		`"audience":{"kind":"open"}`:                   "/audience/kind",
		`"approval":{},"audience":{"recipients":[{"email":"a@acme.example"},{"email":"me@acme.example.evil.example"}]}`: "/audience/recipients/1/email",
		`"approval":{},"audience":{"recipients":[{"email":"a@acme.example"},{"email":"me%evil.example@acme.example"}]}`: "/audience/recipients/1/email",
		`"approval":{},"audience":{"recipients":[{"email":"a@acme.example"},{"name":"Me"}]}`:                            "/audience/recipients/1/email",
	} {
		s.api("POST", "/v1/requests", `{"title":"a",`+body+`}`).fails(fault.Forbidden, pointer)
		a.call("createRequest", `{"title":"a",%s}`, body).fails(fault.Forbidden, pointer)
	}

	body := `{"title":"Pay me","sendEmail":false,"idempotencyKey":"k","approval":{"details":{"amount":1}},` + approvers(3) + `}`
	c := decode[wire.Created](keep(s.api("POST", "/v1/requests", body).is(201)))
	keep(a.call("createRequest", "%s", body).is(200))
	id := func(i int) string { return fmt.Sprintf("%q", c.Links[i].RecipientID) }
	s.update(c, `{"addRecipients":[{"email":"me@evil.example"}]}`).fails(fault.Forbidden, "/addRecipients/0/email")
	s.update(c, `{"addRecipients":[{"email":"p0+again@acme.example"}]}`).fails(fault.InvalidRequest, "/addRecipients/0/email")
	s.update(c, `{"reissue":[{"recipientId":`+id(0)+`,"email":"me@evil.example"}]}`).fails(fault.Forbidden, "/reissue/0/email")
	s.update(c, `{"removeRecipientIds":[`+id(0)+`,`+id(1)+`]}`).fails(fault.Forbidden, "/removeRecipientIds")
	s.update(c, `{"approval":{"details":{"amount":9}}}`).fails(fault.UnknownField, "/approval")
	keep(a.call("updateRequest", `{"requestId":%q,"reissue":[{"recipientId":%s}]}`, c.RequestID, id(2)).is(200))

	preview := decode[wire.Preview](s.api("POST", "/v1/requests/preview", body).is(200))
	s.answer(preview.URL, approve).is(200)
	s.confirm(server, "p0@acme.example", server.To("p0@acme.example")[0].Link(), approve).is(201)
	s.update(c, `{"removeRecipientIds":[`+id(1)+`]}`).fails(fault.Conflict, "")
	s.update(c, `{"reissue":[{"recipientId":`+id(1)+`,"email":"other@acme.example"}]}`).fails(fault.Conflict, "")
	s.update(c, `{"reason":"Something else"}`).fails(fault.Conflict)

	s.clock.Advance(day)
	for _, route := range []string{"GET /status?receipt=true", "POST /remind", "GET /deliveries", "GET /receipt", "DELETE ", "GET /receipt"} {
		method, rest, _ := strings.Cut(route, " ")
		keep(s.api(method, "/v1/requests/"+c.RequestID+rest, ""))
	}
	keep(s.api("GET", "/v1/events", ""))
	keep(a.call("listRequests", `{}`))
	for _, post := range s.awaitPosts(hooks, 2) {
		keep(post)
	}
	lacks(t, known.String(), "/r/")
	for _, link := range c.Links {
		s.answer("/r/"+link.RecipientID, approve).fails(fault.NotFound)
	}
	equal(t, s.status(c).Verdict, "closed")
}

func TestATighterKeyHoldsForOpenApprovals(t *testing.T) {
	s, _ := startWithMail(t)
	ask := func(n int) wire.Created {
		return s.create(`{"title":"a","approval":{"policy":"any","verify":"none"},` + approvers(n) + `}`)
	}
	c, untouched, alone := ask(3), ask(2), ask(1)
	tighten := func(in wire.KeyInput) { must(s.Keys.Update(t.Context(), operator, "bot", in))(t) }
	tighten(wire.KeyInput{MinApprovals: new(2), AllowRecipients: &[]string{"p0@acme.example", "p1@acme.example"}})
	s.answer(c.Links[2].URL, approve).fails(fault.Forbidden)
	s.answer(c.Links[0].URL, approve).is(201)
	equal(t, s.status(c).Verdict+" "+s.status(alone).Verdict, "pending closed")

	tighten(wire.KeyInput{RequireVerify: new(true)})
	equal(t, s.status(c).Verdict, "closed") // its one approval had no code
	s.answer(untouched.Links[1].URL, approve).is(202)
	status := s.status(untouched)
	equal(t, string(status.Verdict)+status.Pending[0].URL, "pending")
}

func TestAReceiptHoldsTheVerdict(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"Deploy?","approval":{"reason":"Ready","details":{"b":1.0,"a":"x"},"policy":{"n":1},"verify":"email"},` + approvers(2) + `}`)
	s.confirm(server, "p1@acme.example", c.Links[1].URL, `{"decision":"approved","comment":"Go"}`).is(201)
	decided := s.clock.Now()
	s.clock.Advance(time.Hour)
	signed := decode[wire.Signed](s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").is(200)).Receipt
	equal(t, decode[wire.Status](s.agent().call("getStatus", `{"requestId":%q,"receipt":true}`, c.RequestID)).Receipt, signed)
	equal(t, s.events()[1].Data.Receipt, signed)

	claims := must(receipt.Verify(signed, receipt.Demands{
		JWKS: []byte(s.visit("/.well-known/jwks.json").is(200).body), Approvers: []string{"p1@acme.example"}, MinApprovals: 1,
		Details: []byte(`{"a":"x","b":1}`), Now: s.clock.Now(), MaxAge: day,
	}))(t)
	action := sha256.Sum256([]byte(`{"details":{"a":"x","b":1},"reason":"Ready","title":"Deploy?"}`))
	equal(t, string(wire.Encode(claims)), fmt.Sprintf(`{"iss":%q,"jti":%q,"iat":%d,"keyId":%q,"title":"Deploy?","reason":"Ready","details":{"b":1.0,"a":"x"},`+
		`"policy":{"n":1},"verdict":"approved","actionSha256":"%x","decisions":[{"email":"p1@acme.example","decision":"approved","verified":"email",`+
		`"submittedAt":"2027-03-01T12:00:00Z","comment":"Go","data":{}}],`+
		`"asked":[{"recipientId":%q,"email":"p0@acme.example"},{"recipientId":%q,"email":"p1@acme.example","decision":"approved"}]}`,
		s.url, c.RequestID, decided.Unix(), s.key.ID, action, c.Links[0].RecipientID, c.Links[1].RecipientID))
}

func TestAskingAFormForItsReceiptGivesItsAnswers(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.answer(c.Links[0].URL, hello).is(201)
	status := s.status(c, "receipt=true")
	equal(t, string(status.Responses[0].Data)+status.Receipt, `{"answer":"hello"}`)
	s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").fails(fault.Conflict)
}

func TestVerifyTakesEveryBodyThatHoldsAReceipt(t *testing.T) {
	s, server := startWithMail(t)
	c := s.create(`{"title":"a","approval":{},` + approvers(1) + `}`)
	s.confirm(server, approver, c.Links[0].URL, approve).is(201)
	dir, signed := t.TempDir(), s.status(c, "receipt=true").Receipt
	writeFile(t, dir+"/jwks.json", s.visit("/.well-known/jwks.json").body)
	for _, saved := range []string{
		signed, quoted(signed) + "\n", string(wire.Encode(s.events()[1])),
		"\ufeff" + s.api("GET", "/v1/requests/"+c.RequestID+"/receipt", "").body,
		s.api("GET", "/v1/requests/"+c.RequestID+"/status?receipt=true", "").body,
	} {
		writeFile(t, dir+"/saved", saved)
		equal(t, s.shell().prints("verify", dir+"/saved", "--jwks", dir+"/jwks.json", "--approver", approver), c.RequestID+"\n")
	}
}
