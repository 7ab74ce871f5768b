package e2e

import (
	"net/http"
	"testing"

	"sayso/app/wire"

	"github.com/chromedp/chromedp/kb"
)

const contact = `{"type":"object","required":["name","email"],"properties":{
	"name":{"type":"string"},"email":{"type":"string","format":"email"},
	"seats":{"type":"integer","minimum":1,"maximum":50},"day":{"type":"string","format":"date"}}}`

func TestAFieldIsCheckedOnLeavingIt(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	p := open(t, r.Link)

	p.tap("Name")
	p.fill("Email", "jordan at home")
	p.wantError("Name", "Fill in this field")
	p.fill("Seats", "99")
	p.wantError("Email", "Enter an email address, such as name@example.com")
	p.fill("Name", "Jordan")
	p.wantError("Seats", "Enter a number from 1 to 50")
	p.wantError("Name", "")
	p.wantFocus("Name")
	if got := r.status().Counts.Answered; got != 0 {
		t.Fatalf("checking recorded %d answers", got)
	}

	p.fill("Email", " jordan@example.com ")
	p.fill("Seats", "１２") // the browser would not call it a number
	p.send()
	r.wantAnswer(`{"name":"Jordan","email":"jordan@example.com","seats":12}`)
}

func TestHalfADateIsNotSentAsNone(t *testing.T) {
	t.Parallel()
	r := serve(t).ask(contact)
	p := open(t, r.Link)
	const message = "Enter a real date, with its day, month and year"

	p.key("Day", "0301")
	p.fill("Name", "Jordan")
	p.fill("Email", "jordan@example.com")
	p.settle()
	p.wantError("Day", message) // the server has drawn the page since
	p.tap("Send")
	p.wantFocus("Day")
	p.key("Day", "03012027")
	p.send()

	r.wantAnswer(`{"name":"Jordan","email":"jordan@example.com","day":"2027-03-01"}`)
}

func TestTheErrorSummaryLeadsToEachField(t *testing.T) {
	withAndWithoutScript(t, contact, func(p *tab, _ request, _ func()) {
		p.fill("Seats", "3")
		p.tap("Send")
		p.see("There are 2 problems")
		want(p, "summary", "document.activeElement.id")
		want(p, "Error: A few questions", "document.title")
		p.tap("Email: Fill in this field")
		p.wantFocus("Email")
		p.wantValue("Seats", "3")
	})
}

func TestTheErrorSummaryCountsWhatIsLeft(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(contact).Link)
	p.tap("Send")
	p.see("There are 2 problems")

	p.fill("Name", "Jordan")
	p.tap("Seats")
	p.see("There is a problem")
	p.fill("Email", "jordan@example.com")
	p.tap("Seats")

	p.miss("problem")
	want(p, "A few questions", "document.title")
}

func TestARequestThatChangedKeepsWhatWasTyped(t *testing.T) {
	withAndWithoutScript(t, contact, func(p *tab, r request, _ func()) {
		p.fill("Name", "Jordan")
		r.server.call(http.MethodPatch, r.path(), `{"title":"A new title"}`)
		p.fill("Email", "jordan@example.com") // the script has the name checked, which must not count as having seen it
		p.tap("Send")
		p.see("This request was changed", "A new title")
		want(p, "notice", "document.activeElement.id")
		p.send()

		r.wantAnswer(`{"name":"Jordan","email":"jordan@example.com"}`)
	})
}

func TestARequestThatClosedSaysSo(t *testing.T) {
	withAndWithoutScript(t, contact, func(p *tab, r request, _ func()) {
		p.fill("Name", "Jordan")
		r.server.call(http.MethodDelete, r.path(), "")
		p.press(kb.Enter)
		p.see("This request is closed")
		want(p, "This request is closed", "document.title")
		want(p, 0, "localStorage.length")
	})
}

func TestDeclining(t *testing.T) {
	withAndWithoutScript(t, contact, func(p *tab, r request, _ func()) {
		p.tap("I cannot answer this")
		p.fill("Say why", "I have left the team")
		p.tap("Decline to answer")
		p.see("You declined", "I have left the team")

		if got := r.response(); got.Decision != "declined" || got.Comment != "I have left the team" {
			p.t.Errorf("got %+v", got)
		}
	})
}

func TestWhatOthersWroteStaysText(t *testing.T) {
	t.Parallel()
	const markup = `<b id=x>bold</b>`
	r := serve(t).create(`{"title":"1` + markup + `","requester":"2` + markup + `","description":"3` + markup + ` ![logo](/logo.png)",
		"schema":{"type":"object","properties":{
			"a":{"type":"string","title":"4` + markup + `","description":"5` + markup + `"},
			"b":{"title":"Pick","enum":["6` + markup + `",1,2,3,4,5,6,7,8,9,10,11,12]}}}}`)
	p := open(t, r.Link)

	p.see("1"+markup, "2"+markup, "3"+markup, "5"+markup)
	p.fill("4"+markup, "7"+markup)
	p.search("Pick", "bold", "6"+markup)
	want(p, 0, `document.querySelectorAll("b, img").length`)
	p.send()
	p.see("6"+markup, "7"+markup)
	want(p, 0, `document.querySelectorAll("b, img").length`)
}

func TestAPreviewRecordsNothing(t *testing.T) {
	t.Parallel()
	s := serve(t)
	preview := decode[wire.Preview](t, s.call(http.MethodPost, "/v1/requests/preview", `{"title":"Where to?"}`))
	p := open(t, preview.URL)
	p.see("This is a preview")

	p.fill("Your answer", "Lisbon")
	p.tap("Send")

	p.see("That was a preview", "Lisbon")
	want(p, "H1", "document.activeElement.tagName")
	p.visit(preview.URL)
	p.wantValue("Your answer", "")
}
