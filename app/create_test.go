package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sayso/app/fault"
	"sayso/app/wire"
)

func TestTitleAloneMakesOneLinkToAFreeTextForm(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Where should we ship it?"}`)
	equal(t, c.Status, "pending")
	equal(t, c.ExpiresAt, s.clock.Now().Add(7*day))
	equal(t, len(c.Links), 1)
	equal(t, c.Links[0].Email, "off")
	contains(t, c.Warnings[0], "only on the machine")

	page := s.visit(c.Links[0].URL).is(200).says("Where should we ship it?", "bot", "8 March 2027").page()
	s.post(c.Links[0].URL, page.Fill("Your answer", " 1 Mill Lane\nLeeds ").Submit()).is(303)
	status := s.status(c)
	equal(t, status.Status, "complete")
	equal(t, status.Counts, wire.Counts{Asked: 1, Answered: 1})
	equal(t, string(status.Responses[0].Data), `{"answer":"1 Mill Lane\nLeeds"}`)
	equal(t, status.Responses[0].RecipientID, c.Links[0].RecipientID)
}

func TestBadInputIsNamedAndStoresNothing(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		name, body string
		code       fault.Code
		pointers   []string
		mend       string
	}{
		{"empty", ``, fault.Malformed, nil, "JSON object"},
		{"cut short", `{"title":"a"`, fault.Malformed, []string{""}, "not valid JSON"},
		{"two values", `{"title":"a"} {}`, fault.Malformed, nil, "one JSON object"},
		{"no object", `["a"]`, fault.InvalidRequest, []string{""}, "must be an object"},
		{"no title", `{"title":"  "}`, fault.InvalidRequest, []string{"/title"}, "Give a title"},
		{"wrong type", `{"title":7}`, fault.InvalidRequest, []string{"/title"}, "must be a string"},
		{"twice", `{"title":"a","title":"b"}`, fault.InvalidRequest, []string{"/title"}, "twice"},
		{"unknown", `{"title":"a","expires":"1d"}`, fault.UnknownField, []string{"/expires"}, `"expiresIn"`},
		{"unknown inside", `{"title":"a","audience":{"recipients":[{"e-mail":"x"}]}}`, fault.UnknownField, []string{"/audience/recipients/0/e-mail"}, `"email"`},
		{
			"all at once", `{"expiresIn":"soon","locale":"x y","metadata":[],"mode":"poll"}`,
			fault.InvalidRequest, []string{"/expiresIn", "/title", "/locale", "/metadata", "/mode"}, "7d",
		},
		{"too long a life", `{"title":"a","expiresIn":"366d"}`, fault.InvalidRequest, []string{"/expiresIn"}, "requests.max_expiry"},
		{"too long a retention", `{"title":"a","retention":"2y"}`, fault.InvalidRequest, []string{"/retention"}, "retention.max"},
		{"bad schema", `{"title":"a","schema":{"properties":{"a":{"type":"text"}}}}`, fault.InvalidSchema, []string{"/schema/properties/a/type"}, "string"},
		{"a key twice in a schema", `{"title":"a","schema":{"type":"object","type":"string"}}`, fault.InvalidSchema, []string{"/schema/type"}, "duplicate"},
		{"file reference", `{"title":"a","schema":{"$ref":"file:///etc/hostname"}}`, fault.InvalidSchema, []string{"/schema/$ref"}, "$defs"},
		{"prefill's type", `{"title":"a","prefill":{"answer":3}}`, fault.InvalidRequest, []string{"/prefill/answer"}, "string"},
		{"prefill's key", `{"title":"a","prefill":{"anser":"x"}}`, fault.UnknownField, []string{"/prefill/anser"}, `"answer"`},
		{"section's field", `{"title":"a","sections":[{"title":"b","fields":["c"]}]}`, fault.InvalidRequest, []string{"/sections/0/fields/0"}, `"answer"`},
		{"accent", `{"title":"a","theme":{"accent":"red;x"}}`, fault.InvalidRequest, []string{"/theme/accent"}, "#0b6bcb"},
		{"nobody", `{"title":"a","audience":{"recipients":[]}}`, fault.InvalidRequest, []string{"/audience/recipients"}, "at least one"},
		{"no places", `{"title":"a","audience":{"kind":"open","maxSubmissions":0}}`, fault.InvalidRequest, []string{"/audience/maxSubmissions"}, "1000000"},
		{"zone", `{"title":"a","audience":{"recipients":[{"timeZone":"Paris"}]}}`, fault.InvalidRequest, []string{"/audience/recipients/0/timeZone"}, "IANA"},
		{
			"addresses", `{"title":"a","audience":{"recipients":[{"email":"kim@example.com"},{"email":"Kim <KIM@example.com>"},{"email":"kim"}]}}`,
			fault.InvalidRequest, []string{"/audience/recipients/1/email", "/audience/recipients/2/email"}, "each person once",
		},
		{"webhook", `{"title":"a","webhookUrl":"ftp://example.com"}`, fault.InvalidRequest, []string{"/webhookUrl"}, "https"},
		{"port", `{"title":"a","webhookUrl":"https://example.com:99999"}`, fault.InvalidRequest, []string{"/webhookUrl"}, "https"},
		{"null item", `{"title":"a","audience":{"recipients":[null]}}`, fault.InvalidRequest, []string{"/audience/recipients/0"}, "null"},
		{"plain webhook", `{"title":"a","webhookUrl":"http://example.com"}`, fault.InvalidRequest, []string{"/webhookUrl"}, "webhooks.allow_cidrs"},
		{
			"10,001 people", `{"title":"a","audience":{"recipients":[` + strings.Repeat(`{},`, 10_000) + `{}]}}`,
			fault.InvalidRequest, []string{"/audience/recipients"}, "10,000",
		},
		{
			"501 approvers", `{"title":"a","mode":"approval","audience":{"recipients":[` + strings.Repeat(`{},`, 500) + `{}]}}`,
			fault.InvalidRequest, []string{"/audience/recipients"}, "500",
		},
		{"large schema", `{"title":"a","schema":{"title":"` + strings.Repeat("x", 256_000) + `"}}`, fault.TooLarge, []string{"/schema"}, "256 KB"},
		{"large body", `{"title":"` + strings.Repeat("x", 1_000_000) + `"}`, fault.TooLarge, nil, "1 MB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := s.api("POST", "/v1/requests", c.body)
			r.t = t
			contains(t, r.fails(c.code, c.pointers...).Detail, c.mend)
		})
	}
	equal(t, len(decode[wire.List](s.api("GET", "/v1/requests", "")).Requests), 0)
}

func TestOrderAndDigitsPassThrough(t *testing.T) {
	s := start(t)
	const metadata, data = `{"z":12345678901234567890,"a":1.10}`, `{"z":12345678901234567890.50,"a":"<b>"}`
	c := s.create(`{"title":"a","metadata":` + metadata + `,"schema":{"properties":{"z":{"type":"number"},"a":{"type":"string"}}}}`)
	lacks(t, s.visit(c.Links[0].URL).body, "1.10")
	s.answer(c.Links[0].URL, `{"data":`+data+`}`).is(201)
	body := s.api("GET", "/v1/requests/"+c.RequestID+"/status", "").body
	contains(t, body, `"metadata":`+metadata)
	contains(t, body, `"data":`+data)
}

func TestRecipientsOwnPrefillOverridesByKey(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a","schema":{"properties":{"a":{"type":"string"},"b":{"type":"string"}}},"prefill":{"a":"1","b":"2"},
		"audience":{"recipients":[{"prefill":{"b":"3"}},{"email":" Lee, Kim <Kim@Example.com> "}]}}`)
	first, second := s.visit(c.Links[0].URL).page(), s.visit(c.Links[1].URL).page()
	equal(t, first.Value("A")+first.Value("B")+second.Value("B"), "132")
	pending := s.status(c).Pending[1]
	equal(t, pending.Name+" "+pending.Email, "Lee, Kim kim@example.com")
}

func TestIdempotency(t *testing.T) {
	s := start(t)
	ids := make([]string, 10)
	counts := together(len(ids), func(i int) reply {
		r := s.api("POST", "/v1/requests", `{"title":"a","idempotencyKey":"k"}`)
		ids[i] = decode[wire.Created](r).Links[0].URL
		return r
	})
	equal(t, counts[201], len(ids))
	equal(t, strings.Count(strings.Join(ids, " "), ids[0]), len(ids))
	equal(t, len(decode[wire.List](s.api("GET", "/v1/requests", "")).Requests), 1)

	byHeader := decode[wire.Created](s.api("POST", "/v1/requests", `{ "title": "a" }`, "Idempotency-Key", "k").is(201))
	equal(t, byHeader.Links[0].URL, ids[0])
	s.api("POST", "/v1/requests", `{"title":"b","idempotencyKey":"k"}`).fails(fault.IdempotencyConflict)
	s.as(s.newKey("other", wire.KeyInput{})).create(`{"title":"b","idempotencyKey":"k"}`)
	s.close(byHeader, "?erase=true").is(200)
	s.create(`{"title":"b","idempotencyKey":"k"}`)
}

func TestOneKeyNeverSeesAnothersRequests(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	s.answer(c.Links[0].URL, hello).is(201)
	other, path := s.as(s.newKey("other", wire.KeyInput{})), "/v1/requests/"+c.RequestID
	for _, route := range []string{"GET /status", "GET /status?wait=5", "PATCH ", "DELETE ", "DELETE ?erase=true", "POST /remind", "GET /deliveries"} {
		method, rest, _ := strings.Cut(route, " ")
		other.api(method, path+rest, "{}").fails(fault.NotFound)
	}
	lacks(t, other.api("GET", "/v1/requests", "").is(200).body, c.RequestID)
	lacks(t, other.api("GET", "/v1/events", "").is(200).body, c.RequestID)
}

func TestKeysAreChecked(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"a"}`)
	for _, path := range []string{"/v1/requests", "/v1/nothing", "/mcp"} {
		r := s.send("POST", path, "{}")
		r.fails(fault.Unauthorized)
		contains(t, r.header.Get("WWW-Authenticate"), "Bearer")
		s.send("POST", path, "{}", "Authorization", "Bearer sayso_wrong").fails(fault.Unauthorized)
	}
	s.api("GET", "/v1/nothing", "").fails(fault.NotFound)
	s.api("PUT", "/v1/requests", "").fails(fault.MethodNotAllowed)

	equal(t, len(must(s.Keys.Revoke(t.Context(), operator, "BOT"))(t)), 1)
	s.api("GET", "/v1/requests", "").fails(fault.Unauthorized)
	s.visit(c.Links[0].URL).is(410).says("closed")
}

func TestListFiltersAndPages(t *testing.T) {
	s := start(t)
	var made []wire.Created
	for i := range 5 {
		made = append(made, s.create(fmt.Sprintf(`{"title":"Étude %d","expiresIn":"%dh","audience":{"recipients":[{"name":"N%d%%"},{}]}}`, i, i+1, i)))
	}
	s.answer(made[3].Links[0].URL, hello).is(201)
	s.close(made[2], "")
	s.clock.Advance(time.Hour)
	titles := func(query string) (string, wire.List) {
		list := decode[wire.List](s.api("GET", "/v1/requests?"+query, "").is(200))
		var numbers []string
		for _, r := range list.Requests {
			numbers = append(numbers, strings.TrimPrefix(r.Title, "Étude "))
		}
		return strings.Join(numbers, ""), list
	}
	for query, want := range map[string]string{
		"": "43210", "status=pending": "41", "status=partial": "3", "status=closed": "2", "status=expired": "0", "status=complete": "",
		"query=%C3%A9TUDE+1": "1", "query=n4%25": "4", "query=_": "", "query=req": "", "query=%25x": "",
	} {
		if got, _ := titles(query); got != want {
			t.Errorf("%s lists %q, want %q", query, got, want)
		}
	}
	first, page := titles("limit=3")
	rest, last := titles("limit=3&cursor=" + page.Cursor)
	equal(t, fmt.Sprint(first, page.More, rest, last.More), "432true10false")
	s.api("GET", "/v1/requests?status=open&limit=-1&cursor=x&qeury=a", "").fails(fault.UnknownField, "/qeury", "/limit", "/cursor", "/status")
}

func TestPreviewRecordsNothing(t *testing.T) {
	s := start(t)
	p := decode[wire.Preview](s.api("POST", "/v1/requests/preview", `{"title":"Lunch","theme":{"font":"x"},
		"schema":{"properties":{"day":{"enum":["Mon","Tue"]}},"required":["day"]}}`).is(200))
	equal(t, p.Outline, "Lunch\n- Day (radio, required, Mon | Tue)\n")
	contains(t, p.Warnings[0], "/theme/font")
	page := s.visit(p.URL).is(200).says("preview").page()
	s.post(p.URL, page.Submit()).is(422)
	s.post(p.URL, page.Pick("Tue").Submit()).is(200).says("Nothing was sent", "Tue")
	s.visit(p.URL).is(200).says("Send")
	equal(t, len(decode[wire.List](s.api("GET", "/v1/requests", "")).Requests), 0)
	s.clock.Advance(time.Hour)
	s.visit(p.URL).is(404)
	equal(t, len(decode[wire.Events](s.api("GET", "/v1/events", "")).Events), 0)
}

func TestARepeatedKeyInAValueIsRefusedWithAnIdempotencyKeyToo(t *testing.T) {
	start(t).api("POST", "/v1/requests", `{"title":"a","idempotencyKey":"k","metadata":{"x":1,"x":2}}`).fails(fault.InvalidRequest, "/metadata/x")
}
