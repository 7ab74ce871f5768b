package app_test

import (
	"fmt"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sayso/app/wire"
)

func TestASearchTakesWordsInAnyOrderAndField(t *testing.T) {
	s := start(t)
	s.create(`{"title":"Offsite dinner in Zürich","audience":{"recipients":[{"name":"Émile"},{"name":"Søren"}]}}`)
	s.create(`{"title":"Offsite budget","requester":"Finance","metadata":{"city":"Z\u00fcrich","team":"R\u0026D","note":"first\nsecond"}}`)
	admin := s.console()
	for search, want := range map[string]string{
		"zurich offsite": "Offsite budget, Offsite dinner in Zürich", "soren dinner emile": "Offsite dinner in Zürich", "finance r&d second": "Offsite budget",
		`"in zurich"`: "Offsite dinner in Zürich", `"zurich offsite"`: "", "budget emile": "",
	} {
		if got := admin.get("/requests?q=" + url.QueryEscape(search)).listed(); got != want {
			t.Errorf("the dashboard, %s: got %q, want %q", search, got, want)
		}
		var titles []string
		for _, r := range decode[wire.List](s.api("GET", "/v1/requests?query="+url.QueryEscape(search), "").is(200)).Requests {
			titles = append(titles, r.Title)
		}
		if got := strings.Join(titles, ", "); got != want {
			t.Errorf("an agent, %s: got %q, want %q", search, got, want)
		}
	}
}

func TestWordsAreFoundAmongMorePeopleThanOneReadTakes(t *testing.T) {
	s := start(t)
	var people []string
	for i := range 1500 {
		people = append(people, fmt.Sprintf(`{"name":"Person %d."}`, i))
	}
	s.create(`{"title":"Lunch","audience":{"recipients":[{"name":"Zoë"}]}}`)
	s.create(`{"title":"Census","audience":{"recipients":[{"name":"Ana"},` + strings.Join(people, ",") + `,{"name":"Zoë"}]}}`)
	admin := s.console()
	equal(t, admin.get("/requests?q=zoe+census+ana").listed(), "Census")
	equal(t, admin.get("/requests?q=lunch+ana").listed(), "")
}

// tab follows a page's links and forms as a browser without scripts does.
type tab struct {
	console
	address string
	reply
}

// open follows redirects.
func (b tab) open(method, address string, form url.Values) tab {
	b.t.Helper()
	for {
		b.address = must(must(url.Parse(b.address))(b.t).Parse(address))(b.t).String()
		b.reply = b.s.send(method, b.address, form.Encode(), "Cookie", b.cookie, "Content-Type", "application/x-www-form-urlencoded")
		if b.status != 303 {
			b.is(200)
			return b
		}
		method, address, form = "GET", b.header.Get("Location"), nil
	}
}

func (b tab) find(pattern string) string {
	b.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(b.body)
	if match == nil {
		b.t.Fatalf("no %s in %s", pattern, b.body)
	}
	return html.UnescapeString(match[1])
}

func (b tab) click(label string) tab {
	b.t.Helper()
	return b.open("GET", b.find(`href="([^"]*)"[^>]*>(?:<bdi>)?`+regexp.QuoteMeta(label)+`<`), nil)
}

// submit posts the form whose action has a name, with its hidden fields.
func (b tab) submit(action string, form url.Values) tab {
	b.t.Helper()
	fields := b.find(`(?s)action="[^"]*/` + action + `\b[^"]*"(.*?)</form>`)
	for _, hidden := range regexp.MustCompile(`type="hidden" name="([^"]*)" value="([^"]*)"`).FindAllStringSubmatch(fields, -1) {
		form.Add(hidden[1], hidden[2])
	}
	return b.open("POST", b.find(`action="([^"]*/`+action+`\b[^"]*)"`), form)
}

func TestTheWayBackFromARequestLeadsToTheSameSearch(t *testing.T) {
	s, _ := startWithMail(t)
	s.create(`{"title":"tea"}`)
	s.create(`{"title":"R&D lunch first",` + toKim + `}`)
	for i := range 51 {
		s.create(fmt.Sprintf(`{"title":"R&D lunch %d"}`, i))
	}
	list := tab{s.console(), s.url, reply{t: t}}.open("GET", "/admin/requests?mode=form&key="+s.key.ID+"&q="+url.QueryEscape(`lunch "r&d"`), nil).click("Older")
	equal(t, list.listed(), "R&amp;D lunch 0, R&amp;D lunch first")
	const title = "R&amp;D lunch first"
	request := list.click(title)
	for _, page := range []tab{
		request,
		request.submit("extend", url.Values{"by": {"1d"}}),
		request.submit("remind", url.Values{}),
		request.click("Its webhooks and notices").click(title),
		request.submit("remind", url.Values{}).submit("extend", url.Values{"by": {"1d"}}),
		request.click("Delete").click("Cancel"),
		request.click("Close").submit("close", url.Values{}),
	} {
		equal(t, page.click("All requests").address, list.address)
	}
	after := request.click("Delete").submit("delete", url.Values{})
	equal(t, after.says("The request is deleted.").listed(), "R&amp;D lunch 0")
	equal(t, after.page().Value("Search"), `lunch "r&d"`)

	equal(t, list.click("Overview").click("R&amp;D lunch 50").click("All requests").address, s.url+"/admin/requests")
}

func TestTheWayBackLeadsOnlyToTheList(t *testing.T) {
	s := start(t)
	path, admin := "/requests/"+s.create(`{"title":"a"}`).RequestID, s.console()
	for from, want := range map[string]string{"//evil.example": "", "q=a&done=delete&next=//evil.example": "?q=a", `q="><b>%zz&status=open`: "?status=open"} {
		contains(t, admin.get(path+"?from="+url.QueryEscape(from)).is(200).body, `class="back" href="/admin/requests`+want+`"`)
	}
}
