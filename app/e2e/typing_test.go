package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	whereFrom = `{"type":"object","properties":{"country":{"type":"string","x-sayso":{"widget":"country"}},"name":{"type":"string"}}}`
	unclear   = "Choose from the list: it is not clear which option you mean"
)

// typeAndLeave types into a long list, once its other names have come, and presses Tab.
func (p *tab) typeAndLeave(path, text string) {
	p.t.Helper()
	p.fill(path, text)
	p.settle()
	p.press(kb.Tab)
}

func TestACountryIsFoundByWhatPeopleCallIt(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(whereFrom)
	p := open(t, r.Link)
	want(p, false, `performance.getEntriesByType("resource").some(({name}) => name.endsWith(".json"))`)

	for _, c := range [][2]string{
		{"USA", "United States"}, {"Holland", "Netherlands"}, {"U.S.", "United States"}, {"UAE", "United Arab Emirates"}, {"Deutschland", "Germany"},
		{"niger", "Niger"}, {"Ivory Coast", "Côte d’Ivoire"}, {"saint lucia", "St. Lucia"}, {"にほん", "Japan"}, {"switz", "Switzerland"}, {"UK", "United Kingdom"},
	} {
		p.typeAndLeave("Country", c[0])
		p.wantValue("Country", c[1])
	}
	p.send()

	r.wantAnswer(`{"country":"GB"}`)
}

func TestAnUnclearCountryIsKeptAndAskedAbout(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(whereFrom)
	p := open(t, r.Link)
	p.search("Country", "peru", "Peru")

	for _, text := range []string{"Congo", "united", "Atlantis", "Korea"} {
		p.typeAndLeave("Country", text)
		p.wantError("Country", unclear)
		p.wantValue("Country", text)
	}
	p.reload()
	p.wantValue("Country", "Korea")
	p.tap("Send")
	p.wantError("Country", unclear)
	p.tap("Country")
	p.press(kb.Enter)
	p.see("North Korea")
	p.tap("Country > South Korea")
	p.wantError("Country", "")
	p.send()

	r.wantAnswer(`{"country":"KR"}`)
}

func TestEveryLongListPicksOnlyWhatIsClear(t *testing.T) {
	t.Parallel()
	list := func(names string) string { return `{"enum":["` + strings.ReplaceAll(names, ",", `","`) + `"]}` }
	r := serve(t).ask(fmt.Sprintf(`{"type":"object","properties":{"market":%s,"skill":%s,"language":{"type":"string","x-sayso":{"widget":"language"}}}}`,
		list("Ukraine,United Kingdom,Nigeria,France,Spain,Italy,Peru,Chile,Japan,China,India,Kenya,Egypt"),
		list("C++,C#,C,JavaScript,Java,Go,Rust,Ruby,Perl,PHP,Python 2,Python 3,Swift")))
	p := device{Language: "ja"}.open(t, r.Link)

	for _, c := range []struct{ list, typed, shown string }{
		{"Market", "Niger", "Niger"}, {"Market", "uk", "United Kingdom"},
		{"Skill", "pyth", "pyth"}, {"Skill", "java", "Java"}, {"Skill", "c", "C"},
		{"Language", "Deutsch", "ドイツ語"},
	} {
		p.typeAndLeave(c.list, c.typed)
		p.wantValue(c.list, c.shown)
	}
	p.tap("送信")
	r.awaitEnd()

	r.wantAnswer(`{"market":"United Kingdom","skill":"C","language":"de"}`)
}

func TestADateAndAnAddressAreNotMisread(t *testing.T) {
	t.Parallel()
	s := serve(t)
	for _, d := range []device{{Width: 320}, {NoScript: true}} {
		r := s.ask(`{"type":"object","properties":{"day":{"type":"string","format":"date"},"email":{"type":"string","format":"email"},
			"crowned":{"type":"string","format":"date"},"at":{"type":"string","format":"date-time","default":"2027-07-01T09:00:00"},
			"calls":{"type":"array","items":{"enum":["2027-10-31T00:30:00Z","2027-10-31T01:30:00Z"]},"x-sayso":{"widget":"slots"}}}}`)
		p := d.open(t, r.Link+"。")
		if d.NoScript {
			p.choose(zoneLabel, "Europe/London")
			p.tap("Update the form")
		}

		p.key("Day", "030127")
		p.fill("Email", "info@straße.example")
		p.key("Crowned", "1225800")
		p.tap("01:30 (after the clocks go back)")
		p.tap("Send")
		p.see("Check the year: it reads 0027", "Check the year: it reads 0800")
		p.tap("I do mean the year 0800")
		p.key("Day", "03012027")
		p.send()

		r.wantAnswer(`{"day":"2027-03-01","email":"info@xn--strae-oqa.example","crowned":"0800-12-25","at":"2027-07-01T09:00:00+01:00","calls":["2027-10-31T01:30:00Z"]}`)
		p = device{Zone: "Asia/Tokyo"}.open(t, r.Link)
		p.see("info@straße.example", "01:30 (after the clocks go back)", "09:00 (Europe/London)", zoneLabel)
	}
}
