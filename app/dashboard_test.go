package app_test

import (
	"errors"
	"fmt"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// auditTrail returns the audit log's actions, the newest first.
func (s *site) auditTrail() string {
	var actions []string
	for _, e := range must(s.Operator.Audit(s.t.Context(), operator, wire.AuditInput{}))(s.t).Entries {
		actions = append(actions, e.Actor+": "+e.Action)
	}
	return strings.Join(actions, ", ")
}

// listed returns the titles of the requests that a page links to.
func (r reply) listed() string {
	r.t.Helper()
	var titles []string
	for _, match := range regexp.MustCompile(`/requests/req_[^"]+"><bdi>([^<]*)`).FindAllStringSubmatch(r.is(200).body, -1) {
		titles = append(titles, match[1])
	}
	return strings.Join(titles, ", ")
}

// older returns the query of a list's next page, or "".
func (r reply) older() string {
	if match := regexp.MustCompile(`href="([^"]*)" rel="next"`).FindStringSubmatch(r.body); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

func TestTheDashboardSearchesAllKeys(t *testing.T) {
	s := start(t)
	other := s.as(s.newKey("other", wire.KeyInput{}))
	s.create(`{"title":"Größe","metadata":{"ticket":"100%_X"},"audience":{"recipients":[{"name":"Émile","email":"kim@example.com"}]}}`)
	half := other.create(`{"title":"Half","audience":{"kind":"open"}}`)
	s.answer(half.URL, hello).is(201)
	s.answer(s.create(`{"title":"Done","mode":"approval"}`).Links[0].URL, `{"decision":"approved"}`).is(201)
	other.close(other.create(`{"title":"Shut"}`), "")
	s.create(`{"title":"Late","expiresIn":"1s"}`)
	s.api("POST", "/v1/requests/preview", `{"title":"Preview"}`).is(200)
	s.clock.Advance(time.Second)
	admin := s.console()
	for query, want := range map[string]string{
		"": "Late, Shut, Done, Half, Größe", "q=GRÖ": "Größe", "q=+éMI+": "Größe", "q=%25_": "Größe", "q=Kim@Example.com": "Größe", "q=kim@exam": "Größe",
		"q=" + half.RequestID: "Half", "q='%22": "", "q=%ff": "", "q=kim@example.com&status=closed": "",
		"status=open": "Half, Größe", "status=pending": "Größe", "status=partial": "Half", "status=complete": "Done", "status=expired": "Late",
		"mode=approval": "Done", "key=" + other.key.ID: "Shut, Half", "key=" + other.key.ID + "&status=open": "Half",
	} {
		if got := admin.get("/requests?" + query).listed(); got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	admin.get("/requests?status=odd").is(422).says("Use one of open")
}

func TestAListOfRequestsIsPagedWithItsFilters(t *testing.T) {
	s := start(t)
	s.create(`{"title":"b"}`)
	for i := range 52 {
		s.create(fmt.Sprintf(`{"title":"lunch %d"}`, i))
	}
	admin := s.console()
	second := admin.get("/requests" + admin.get("/requests?q=lunch").older())
	equal(t, second.listed()+second.older(), "lunch 1, lunch 0")
}

func TestACostlySearchStopsAndGoesOn(t *testing.T) {
	s := start(t)
	s.create(`{"title":"needle"}`)
	for range 20 {
		s.create(`{"title":"hay","metadata":{"a":"` + strings.Repeat("x", 900_000) + `"}}`)
	}
	admin := s.console()
	first := admin.get("/requests?q=needle").says("and stopped there")
	equal(t, first.listed(), "")
	equal(t, admin.get("/requests"+first.older()).listed(), "needle")
}

func TestTheOverviewShowsWhatNeedsAttentionUntilItIsOver(t *testing.T) {
	s, server := startWithMail(t)
	server.Refuse(kim, 550)
	s.create(`{"title":"Soon","expiresIn":"24h"}`)
	later := s.create(`{"title":"Later","expiresIn":"30d",` + toKim + `}`)
	s.post(later.Links[0].URL+"/report", nil).is(303)
	seen := s.clock.Now()
	admin := s.console()
	admin.get("").says("2 Open requests", "1 Expire within a day", "1 Failing deliveries", "1 Unread reports", "Invitation mail to "+kim)

	s.clock.Advance(time.Second)
	s.post(later.Links[0].URL+"/report", nil).is(303)
	read := func(until time.Time) reply {
		admin.post("/reports/read", url.Values{"until": {until.Format(time.RFC3339Nano)}}).is(303)
		return admin.get("")
	}
	read(seen).says("1 Unread reports")
	read(s.clock.Now()).says("0 Unread reports")
	read(seen).says("0 Unread reports") // from an older tab
	s.clock.Advance(7 * day)
	s.console().get("").says("1 Open requests", "Nothing needs your attention")
}

func TestTheDashboardShowsNoLinkOfASealedApproval(t *testing.T) {
	s, server := startWithMail(t)
	const approval = `{"title":"a","mode":"approval",` + toKim + `}`
	before, admin := s.create(approval), s.console()
	contains(t, admin.get("/requests/"+before.RequestID).body, before.Links[0].URL)
	admin.post("/keys/"+s.key.ID, url.Values{"require-verify": {"on"}}).is(303)
	after := s.create(approval)
	equal(t, len(server.To(kim)), 2)
	for _, c := range []wire.Created{before, after} {
		path := "/requests/" + c.RequestID
		for _, page := range []reply{admin.get(path).says("shown to nobody"), admin.post(path+"/remind", nil), admin.get("/deliveries"), admin.get(""), admin.post(path+"/export", nil)} {
			lacks(t, page.is(200).body, "/r/")
		}
	}
}

func TestAnswersArePagedAndCharted(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open"},"schema":{"properties":{"ok":{"type":"boolean"},"n":{"type":"number"},"text":{"type":"string"}}}}`)
	for i := range 24 {
		s.answer(c.URL, fmt.Sprintf(`{"data":{"ok":%t,"n":%d,"text":"t%d %s end"}}`, i%4 > 0, i*i, i+1, strings.Repeat("é", 200))).is(201)
	}
	s.answer(c.URL, `{"data":{"text":"kim@example.com"}}`).is(201)
	admin, path := s.console(), "/requests/"+c.RequestID
	first := admin.get(path).says("Page 1 of 2", "Response 20 just now Yes 361 t20", "Yes 18 75%", "Least 0 Mean 180.17 Most 529", "Latest of 25 responses")
	contains(t, first.body, `<rect width="75.00%"`)
	lacks(t, first.body, "é end")
	admin.get(path + "/responses/1").says("é end")
	must(s.Retention.ErasePerson(t.Context(), operator, kim))(t)
	lacks(t, admin.get(path+"?page=99999999999999999999").says("Page 2 of 2", "Response 21", "Response 24").body, "Response 25")
	for _, number := range []string{"25", "0", "-9223372036854775808", "x"} {
		admin.get(path + "/responses/" + number).is(404)
	}
}

func TestALargeRequestHasItsChartsOnAPageOfTheirOwn(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open","maxSubmissions":6000},"schema":{"properties":{"ok":{"type":"boolean"}}}}`)
	db := s.openStore()
	defer db.Close()
	must(0, db.Write(t.Context(), func(tx *store.Tx) error {
		r, err := tx.RequestByID(c.RequestID)
		for ; err == nil && r.Answered < 5001; r.Answered++ {
			err = tx.InsertResponse(&store.Response{RequestSeq: r.Seq, Number: r.Answered + 1, SubmittedAt: s.clock.Now(), Decision: "answered", Data: `{"ok":true}`})
		}
		return errors.Join(err, tx.UpdateCounts(&r))
	}))(t)
	admin, path := s.console(), "/requests/"+c.RequestID
	lacks(t, admin.get(path).says("Draw the charts", "Page 1 of 251").body, "<figure>")
	admin.get(path + "/charts").says("Yes 5,001 100%")
}

func TestChartsTakeNumbersOfAnySize(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","audience":{"kind":"open"},"schema":{"properties":{"far":{"type":"number"},"same":{"type":"number"}}}}`)
	s.answer(c.URL, `{"data":{"far":-1e308,"same":0}}`).is(201)
	s.answer(c.URL, `{"data":{"far":1e308,"same":0}}`).is(201)
	body := s.console().get("/requests/" + c.RequestID + "/charts").is(200).body
	equal(t, strings.Count(body, `class="mean" x1="50`), 2)
}

func TestExtendingKeepsToTheRules(t *testing.T) {
	s := start(t, "SAYSO_REQUESTS_MAX_EXPIRY=10d")
	c, admin := s.create(`{"title":"a"}`), s.console()
	extend := func(by string) reply { return admin.post("/requests/"+c.RequestID+"/extend", url.Values{"by": {by}}) }
	extend("7d").is(422).says("requests.max_expiry", "11 March 2027")
	extend("-1d").is(422)
	extend("3d").is(303)
	equal(t, s.status(c).ExpiresAt, c.ExpiresAt.Add(3*day))
	s.answer(c.Links[0].URL, hello).is(201)
	extend("1s").is(409).says("has ended")
	contains(t, admin.post("/requests/"+c.RequestID+"/close", nil).header.Get("Location"), "too-late")
}

func TestADeletedRequestLeavesTheFiles(t *testing.T) {
	s := start(t)
	c, admin := s.create(`{"title":"qqrequest"}`), s.console()
	s.answer(c.Links[0].URL, `{"data":{"answer":"qqperson"}}`).is(201)
	admin.post("/requests/"+c.RequestID+"/delete", nil).is(303)
	admin.get("/requests/" + c.RequestID).is(404)
	lacks(t, admin.get("/audit").says(c.RequestID).body, "qqrequest")
	s.clock.Advance(time.Minute)
	s.eventually("the sweep", func() bool { return s.lacksMarker(ofPerson) && s.lacksMarker(ofRequest) })
}

func TestAKeysFormKeepsWhatWasTyped(t *testing.T) {
	s := start(t)
	admin := s.console()
	typed := map[string]string{"Owner’s email": "kim", "Webhook URL": "ftp://x", "Who it may ask": "*@acme.com", "Fewest approvers": "two"}
	form := admin.get("/keys/new").page().Fill("Name", "new")
	for label, text := range typed {
		form.Fill(label, text)
	}
	again := admin.post("/keys", form.Press("Create the key")).is(422).page()
	for label, text := range typed {
		equal(t, again.Value(label), text)
		equal(t, again.Error(label) != "", true)
	}
	again.Fill("Owner’s email", " Kim <KIM@example.com> ").Fill("Webhook URL", "").Fill("Who it may ask", "acme.com; Lee@example.com\n\n@b.example,").Fill("Fewest approvers", " 2 ")
	admin.post("/keys", again.Press("Create the key")).is(200).says("claude mcp add --transport http sayso " + s.url + "/mcp")
	keys := must(s.Keys.List(t.Context(), operator))(t)
	key := keys[slices.IndexFunc(keys, func(k wire.Key) bool { return k.Name == "new" })]
	equal(t, fmt.Sprint(key.Owner, key.AllowRecipients, key.MinApprovals), "kim@example.com[@acme.com lee@example.com @b.example] 2")
}

func TestAKeysPagesWarnOfAWebhookThatWouldBeRefused(t *testing.T) {
	s := start(t)
	admin := s.console()
	form := admin.get("/keys/new").page().Fill("Name", "new").Fill("Webhook URL", "https://10.1.2.3/hook") // nothing is dialled
	admin.post("/keys", form.Press("Create the key")).is(200).says("webhooks.allow_cidrs")

	path := "/keys/" + s.key.ID
	lacks(t, admin.get(path).body, "webhooks.allow_cidrs")
	saved := admin.post(path, admin.get(path).page().Fill("Webhook URL", "https://10.1.2.3/hook").Press("Save")).is(303)
	contains(t, saved.header.Get("Location"), path)
	admin.get(path).says("webhooks.allow_cidrs")
}

func TestOnlyAnAdminsNoticeLinksToTheDashboard(t *testing.T) {
	s, server := startWithMail(t, kimIsAdmin)
	for owner, linked := range map[string]bool{kim: true, "lee@example.com": false} {
		c := s.as(s.newKey(owner, wire.KeyInput{Owner: &owner})).create(`{"title":"a","notifyEmail":"complete"}`)
		s.answer(c.Links[0].URL, hello).is(201)
		s.eventually("the notice", func() bool { return len(server.To(owner)) == 1 })
		for _, part := range []string{server.To(owner)[0].Text, server.To(owner)[0].HTML} {
			equal(t, strings.Contains(part, s.url+"/admin/requests/"+c.RequestID), linked)
		}
	}
}
