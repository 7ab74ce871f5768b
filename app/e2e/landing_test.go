package e2e

import "testing"

// wantInSight checks that a label is in the upper half of the screen.
func (p *tab) wantInSight(path string) {
	p.t.Helper()
	p.settle()
	want(p, true, `{
		const {top, bottom} = person.label($[0]).getBoundingClientRect();
		return top >= 0 && bottom < innerHeight / 2;
	}`, path)
}

func TestWithoutScriptAButtonLandsAtWhatItChanged(t *testing.T) {
	t.Parallel()
	const guest = `{"title":"Guest","type":"object","properties":{"name":{"type":"string"},"diet":{"type":"string"},"room":{"type":"string"}}}`
	p := device{NoScript: true}.open(t, serve(t).create(`{"title":"Guests","description":"`+longText+`",
		"prefill":{"guests":[{"name":"Ada"},{"name":"Ben"},{"name":"Cy"},{"name":"Di"}],"tags":["a","b","c","d","e","f"]},
		"schema":{"type":"object","properties":{"guests":{"type":"array","items":`+guest+`},"tags":{"type":"array","items":{"type":"string"}},
			"arrival":{"type":"string","format":"date-time","description":"`+longText+`"}}}}`).Link)

	p.tap("Guests > Add another")
	p.wantInSight("Guest 5 > Name")
	p.tap("Guest 4 > Remove")
	p.wantInSight("Guest 4 > Name")
	p.tap("Guest 4 > Remove")
	p.wantInSight("Guest 3 > Name")
	p.tap("Guest 3 > Move up")
	p.wantInSight("Guest 2 > Name")
	p.tap("Tags > Add another")
	p.wantInSight("Item 7")
	p.wantFocus("Item 7")
	p.tap("Update the form")
	p.wantInSight("Times are in the time zone")
}

func TestThePrivacyNoticeAndAReportLeadBackToTheDraft(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(contact).Link)
	p.fill("Name", "Jordan")

	p.tap("Privacy")
	p.see("Who holds your data")
	want(p, "/privacy?lang=en", "location.pathname + location.search")
	p.reload()
	p.photograph("privacy-back")
	p.tap("Back to the form")
	p.wantValue("Name", "Jordan")

	p.tap("Report this form")
	p.tap("It is spam")
	p.tap("Send the report")
	p.see("Thank you for your report")
	p.reload()
	p.photograph("reported")
	p.wantLargeTargets()
	p.tap("Back to the form")
	p.wantValue("Name", "Jordan")
}
