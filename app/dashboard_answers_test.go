package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"sayso/app/wire"
)

const tripSchema = `"schema":{"properties":{
	"meal":{"title":"Meal","description":"We order on Monday","oneOf":[{"const":"m1","title":"Fish"},{"const":"m2","title":"Risotto"}]},
	"slots":{"title":"When","type":"array","items":{"enum":["2027-03-01T23:30:00Z","2027-03-03T09:00:00Z"]},"x-sayso":{"widget":"slots"}},
	"budget":{"title":"Budget","type":"number","x-sayso":{"currency":"EUR"}},
	"costs":{"title":"Costs","type":"array","items":{"properties":{"what":{"title":"What","type":"string"},"sum":{"title":"Sum","type":"number","x-sayso":{"currency":"CHF"}}}}},
	"car":{"title":"By car?","type":"boolean"}},
	"if":{"properties":{"car":{"const":true}},"required":["car"]},"then":{"properties":{"plate":{"title":"Number plate","description":"For the garage","type":"string"}}}}`

const tripAnswer = `{"data":{"meal":"m2","slots":["2027-03-01T23:30:00Z"],"budget":12.5,"costs":[{"what":"Taxi","sum":30},{"what":"Train","sum":4.5}]}}`

func (s *site) answeredTrip() wire.Created {
	c := s.create(`{"title":"Trip","audience":{"recipients":[{"name":"Kim"},{"name":"Lee"},{"name":"Max"}]},` + tripSchema + `}`)
	s.answer(c.Links[0].URL, tripAnswer).is(201)
	s.answer(c.Links[1].URL, tripAnswer).is(201)
	return c
}

func (s *site) readings(c wire.Created) (readers []string) {
	for _, e := range s.auditOf(c.RequestID) {
		if e.Action == "answers read" {
			readers = append(readers, e.Actor)
		}
	}
	return readers
}

func TestTheDashboardWordsAnswersAsTheReceiptDoes(t *testing.T) {
	s := start(t)
	c, admin := s.answeredTrip(), s.console()
	path := "/requests/" + c.RequestID
	page := admin.get(path).says(
		"Risotto Monday, 1 March 2027, 23:30 12.50 EUR What: Taxi, Sum: 30 CHF What: Train, Sum: 4.50 CHF", "Times are in UTC",
		"times in UTC Monday, 1 March 2027, 23:30 2 100%", "Least 12.50 EUR Mean 12.50 EUR", "Least 4.50 CHF Mean 17.25 CHF Most 30 CHF",
	)
	equal(t, regexp.MustCompile(`\bm2\b`).FindString(page.page().Text()), "") // as a word, since a random id or link may have it

	terms := regexp.MustCompile(`(?s)<dl class="answers">.*</dl>`)
	receipt := terms.FindString(s.visit(c.Links[0].URL).body)
	contains(t, receipt, "Risotto")
	equal(t, terms.FindString(admin.get(path+"/responses/1").body), receipt)

	contains(t, admin.post(path+"/export", nil).body, `"m2","2027-03-01T23:30:00Z",12.5,`)
}

func TestAPagesTimesAreAllInOneNamedZone(t *testing.T) {
	s := start(t)
	c, admin := s.answeredTrip(), s.console()
	path := "/requests/" + c.RequestID
	contains(t, admin.get(path).body, "zone.js")
	lacks(t, admin.get(path+"?zone=Mars/Olympus").says("Times are in UTC").body, "zone.js") // or it would ask for ever

	picked := admin.get(path + "?zone=Asia/Tokyo")
	cookie := must(http.ParseSetCookie(picked.header.Get("Set-Cookie")))(t)
	admin.cookie += "; " + cookie.Name + "=" + cookie.Value
	picked.says("Expires 8 Mar 2027, 21:00 JST")
	options := regexp.MustCompile(`<option.*?</option>`)
	for _, page := range []reply{picked, admin.get(path), admin.get(path + "/charts"), admin.get(path + "/responses/2")} {
		page.says("Times are in Asia/Tokyo", "Tuesday, 2 March 2027, 08:30")
		for _, other := range []string{"UTC", "23:30", "<time", "zone.js"} {
			lacks(t, options.ReplaceAllString(page.body, ""), other)
		}
	}
}

func TestARequestsPageShowsItsQuestionsInEveryBranch(t *testing.T) {
	s := start(t)
	c := s.create(`{"title":"Trip","prefill":{"budget":80},` + tripSchema + `}`)
	s.console().get("/requests/"+c.RequestID).says(
		"Meal One choice, optional We order on Monday Fish Risotto", "Monday, 1 March 2027, 23:30 Wednesday, 3 March 2027, 09:00",
		"Budget An amount in EUR, optional 80 EUR", "Sum An amount in CHF", "Number plate Text, only after certain answers For the garage",
	)
}

func TestReadingAnswersIsAuditedOnceInAWhile(t *testing.T) {
	s := start(t)
	unanswered, c, admin := s.create(`{"title":"a"}`), s.answeredTrip(), s.console()
	path := "/requests/" + c.RequestID
	admin.get("/requests/" + unanswered.RequestID).is(200)
	admin.get(path + "/delete").is(200)
	admin.get(path + "/responses/3").is(404)
	s.status(c)
	equal(t, len(s.readings(unanswered))+len(s.readings(c)), 0)

	for i, page := range []string{"", "/charts", "/responses/1"} {
		together(4, func(int) reply { return admin.get(path + page) })
		admin.get(path).is(200)
		equal(t, len(s.readings(c)), i+1)
		s.clock.Advance(15 * time.Minute)
	}
	admin.post(path+"/extend", admin.get(path).page().Press("Extend")).is(303)
	s.answer(c.Links[2].URL, tripAnswer).is(201)
	admin.get(path)
	equal(t, len(s.readings(c)), 5)
	for range 10 {
		s.clock.Advance(15 * time.Minute)
		equal(t, strings.Count(admin.get(path).says("extended it").body, "read the answers"), 1)
	}
}

func TestACommandThatShowsAnswersIsAuditedToo(t *testing.T) {
	s := start(t)
	for args, want := range map[string]int{"show": 1, "show --json": 1, "show --summary": 1, "close --json": 1, "close": 0, "delete --yes": 0} {
		c := s.answeredTrip()
		s.shell().prints(append(strings.Fields("requests "+args), c.RequestID)...)
		if got := len(s.readings(c)); got != want {
			t.Errorf("%s: %d entries, want %d", args, got, want)
		}
	}
}

func TestAnswersAreNotShownIfTheirReadingCannotBeAudited(t *testing.T) {
	s := start(t)
	c, admin := s.answeredTrip(), s.console()
	s.anotherProcess().refuse("broken", "INSERT ON audit", "TRUE")
	for page, status := range map[string]int{"": 200, "/charts": 503, "/responses/1": 503} {
		body := admin.get("/requests/" + c.RequestID + page).is(status).says("cannot write to its audit log").body
		lacks(t, body, "Taxi")
		lacks(t, body, "12.50")
	}
	contains(t, s.shell().complains("requests", "show", c.RequestID), "audit log")
}
