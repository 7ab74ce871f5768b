package app_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	altcha "github.com/altcha-org/altcha-lib-go/v2"

	"sayso/app/fault"
	"sayso/app/wire"
)

const (
	limitsOn = "SAYSO_LIMITS_ENABLED=true"
	openLink = `{"title":"a","audience":{"kind":"open"}}`
)

// solved returns an answer with the solution of a new challenge.
func (s *site) solved(link string) string {
	s.t.Helper()
	var payload altcha.Payload
	must(0, json.Unmarshal(decode[wire.Page](s.send("GET", link, "", "Accept", "application/json").is(200)).Challenge, &payload.Challenge))(s.t)
	payload.Solution = *must(altcha.SolveChallenge(altcha.SolveChallengeOptions{Challenge: payload.Challenge, DeriveKey: altcha.DeriveKeySHA()}))(s.t)
	return fmt.Sprintf(`{"data":{"answer":"x"},"solution":%s}`, must(json.Marshal(payload))(s.t))
}

func TestAKeyIsLimitedAndWrongKeysShutNobodyOut(t *testing.T) {
	s := start(t, limitsOn, "SAYSO_LIMITS_PER_KEY=2/1m", "SAYSO_LIMITS_FAILURES=2/1m")
	wrong := s.as(wire.Key{Key: "sayso_wrong"})
	equal(t, fmt.Sprint(together(5, func(int) reply { return wrong.api("GET", "/v1/requests", "") })), "map[401:2 429:3]")
	s.visit("/r/unknown").is(429)
	equal(t, fmt.Sprint(together(5, func(int) reply { return s.api("GET", "/v1/requests", "") })), "map[200:2 429:3]")
	r := s.api("POST", "/mcp", "{}")
	contains(t, r.fails(fault.RateLimited).Detail, "limits.per_key")
	equal(t, r.header.Get("Retry-After"), "31")
	s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"a"}`)
	s.clock.Advance(31 * time.Second)
	s.visit(s.create(`{"title":"a"}`).Links[0].URL).is(200)
}

func TestAFloodOnOneLinkLeavesAnotherOpen(t *testing.T) {
	s := start(t, limitsOn, "SAYSO_LIMITS_PER_LINK=5/1m", "SAYSO_LIMITS_PER_ADDRESS=8/1m", "SAYSO_TRUSTED_PROXIES=127.0.0.1")
	c := s.create(threePeople)
	equal(t, fmt.Sprint(together(5, func(int) reply { return s.visit(c.Links[0].URL) })), "map[200:5]")
	equal(t, fmt.Sprint(together(50, func(int) reply { return s.visit(c.Links[0].URL) })), "map[429:50]")
	equal(t, s.visit(c.Links[0].URL).says("Too many requests").header.Get("Retry-After"), "13")
	equal(t, fmt.Sprint(together(4, func(int) reply { return s.visit(c.Links[1].URL) })), "map[200:3 429:1]")
	s.send("GET", c.Links[1].URL, "", "X-Forwarded-For", "198.51.100.7").is(200)
}

func TestBehindAProxyOnLoopbackEachPersonHasTheirOwnAllowance(t *testing.T) {
	thirtyWithoutJavaScript := func(s *site) string {
		link := s.create(openLink).URL
		return fmt.Sprint(together(30, func(i int) reply {
			return s.send("POST", link, hello, "Content-Type", "application/json", "X-Forwarded-For", fmt.Sprint("198.51.100.", i))
		}))
	}
	equal(t, thirtyWithoutJavaScript(start(t, limitsOn)), "map[201:30]")
	equal(t, thirtyWithoutJavaScript(start(t, limitsOn, "SAYSO_TRUSTED_PROXIES=[]")), "map[201:10 429:20]")
}

func TestAnOfficeOfThreeHundredAllAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("300 proofs of work are slow under the race detector")
	}
	s := start(t, limitsOn)
	c := s.create(openLink)
	for range 300 { // a second each: the page, a check of each of ten fields, and the answer
		form := s.visit(c.URL).is(200).page().Submit()
		form.Set("do", "check")
		equal(t, together(10, func(int) reply { return s.post(c.URL, form) })[200], 10)
		s.answer(c.URL, s.solved(c.URL)).is(201)
		s.clock.Advance(time.Second)
	}
}

func TestASolutionCountsOnceAndWithoutOneThereIsAnAllowance(t *testing.T) {
	s := start(t, limitsOn)
	c, other := s.create(openLink), s.create(openLink)
	s.answer(c.URL, `{"data":{}}`).fails(fault.InvalidAnswer, "/answer")
	equal(t, fmt.Sprint(together(15, func(int) reply { return s.answer(c.URL, hello) })), "map[201:10 429:5]")
	page := s.post(c.URL, s.visit(c.URL).page().Fill("Your answer", "Kept").Submit()).is(429).says("again in 1 minute").page()
	equal(t, page.Value("Your answer"), "Kept")

	solved := s.solved(c.URL)
	equal(t, fmt.Sprint(together(5, func(int) reply { return s.answer(c.URL, solved) })), "map[201:1 429:4]")
	s.answer(c.URL, s.solved(other.URL)).fails(fault.RateLimited)
	s.answer(other.URL, hello).is(201)

	s.clock.Advance(2 * time.Minute)
	bot := page.Submit()
	bot.Set("subject", "Buy now")
	s.post(c.URL, bot).is(422)
	s.post(c.URL, page.Submit()).is(200).says("Thank you")
	equal(t, s.status(c).Counts.Answered, 12)
}

func TestMailPastItsLimitGoesLater(t *testing.T) {
	s, server := startWithMail(t, limitsOn, "SAYSO_LIMITS_MAILS_PER_ADDRESS=1/1h", "SAYSO_LIMITS_MAILS_PER_KEY=2/1h")
	send := func(address string) wire.Created {
		return s.create(`{"title":"a","sendEmail":true,"reminders":[],"audience":{"recipients":[{"email":"` + address + `"}]}}`)
	}
	made := []wire.Created{send(kim), send(kim), send("lee@example.com"), send("max@example.com")}
	for i, want := range []wire.EmailStatus{"sent", "limit", "sent", "limit"} {
		equal(t, made[i].Links[0].Email, want)
	}
	s.pass(time.Hour+time.Second, made[1])
	s.pass(0, made[3])
	equal(t, fmt.Sprint(len(server.To(kim)), s.status(made[3]).Pending[0].EmailStatus), "2sent")
}

func TestWaitsAreBounded(t *testing.T) {
	s := start(t, limitsOn, "SAYSO_LIMITS_WAITS_PER_KEY=1")
	c := s.create(threePeople)
	for _, link := range c.Links[:2] {
		waiting := background(func() wire.Status { return s.status(c, "wait=50") })
		s.waiters(1)
		latest := decode[wire.Events](s.api("GET", "/v1/events", "")).Cursor
		s.api("GET", "/v1/events?wait=1&cursor="+latest, "").fails(fault.RateLimited)
		s.answer(link.URL, hello).is(201)
		waiting()
	}
}

func TestOnlyAllowedOriginsMayUseALinksJSON(t *testing.T) {
	const own, other = "https://app.example.org", "https://evil.example"
	s := start(t, "SAYSO_ALLOWED_ORIGINS="+own+"/")
	link := s.create(openLink).URL
	for origin, status := range map[string]int{own: 201, other: 403} {
		want := map[string]string{own: own}[origin]
		equal(t, s.send("OPTIONS", link, "", "Origin", origin).is(204).header.Get("Access-Control-Allow-Origin"), want)
		r := s.send("POST", link, hello, "Content-Type", "application/json", "Origin", origin, "Sec-Fetch-Site", "cross-site").is(status)
		equal(t, r.header.Get("Access-Control-Allow-Origin"), want)
	}
	equal(t, s.send("GET", link, "", "Origin", own).header.Get("Access-Control-Allow-Origin"), "")
}
