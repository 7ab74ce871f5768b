package e2e

import (
	"fmt"
	"testing"
)

func (p *tab) photographInBothSchemes(name string) {
	p.t.Helper()
	p.wantToFit()
	p.wantLargeTargets()
	p.photograph(name + "-light")
	p.wantNoViolations() // it leaves the page dark
	p.photograph(name + "-dark")
	p.useScheme(false)
}

func TestCorrectingOneFieldOnAPhone(t *testing.T) {
	t.Parallel()
	s := serve(t)
	first := s.create(`{"title":"Where should we ship your laptop?","requester":"Ava from Acme","audience":{"recipients":[{"name":"Jordan"}]},
		"prefill":{"name":"Jordan Lee","address":{"street":"12 Elm Stret","city":"Leeds"},"layout":"UK"},
		"schema":{"type":"object","required":["name","address"],"properties":{"name":{"type":"string"},
			"address":{"type":"object","required":["street","city"],"properties":{"street":{"type":"string"},"city":{"type":"string"},"floor":{"type":"integer"}}},
			"layout":{"title":"Keyboard","enum":["UK","US"]},"badge":{"type":"string","format":"binary"}}}}`)
	p := device{Width: 320}.open(t, first.Link)
	p.attach("Badge", "badge.txt", []byte("No. 7"))
	p.send()

	second := s.create(fmt.Sprintf(`{"revises":%q,"editable":["/address/street"],"description":"The courier cannot find this street."}`, first.ID))
	p.reload()
	p.see("There is a newer version")
	p.tap("Open the new version")
	p.see("You can change only this", "badge.txt")
	p.photographInBothSchemes("correction")
	p.fill("Street", "12 Elm Street")
	p.reload()
	p.wantValue("Street", "12 Elm Street")
	p.send()
	p.see("12 Elm Stret → 12 Elm Street", "badge.txt")
	wantJSON(t, second.response().Changes, `[{"pointer":"/address/street","from":"12 Elm Stret","to":"12 Elm Street"}]`)

	third := s.create(fmt.Sprintf(`{"revises":%q,"prefill":{"layout":"US"}}`, second.ID))
	p.visit(third.Link)
	p.see("has filled in these changes", "UK → US")
	p.photographInBothSchemes("suggestion")
	p = device{NoScript: true}.open(t, third.Link)
	p.fill("Street", "14 Elm Street")
	p.send()
	p.see("12 Elm Street → 14 Elm Street", "badge.txt")
}

func TestAnApprovalIsRevisedWhileItsPageIsOpen(t *testing.T) {
	t.Parallel()
	s := serve(t)
	first := s.create(`{"title":"Pay Sam's trip to Oslo?","requester":"Expenses bot","audience":{"recipients":[{"name":"Kim"}]},
		"approval":{"reason":"Three nights at the fair.","details":{"hotel":900,"train":80}},"attachments":[{"name":"invoice.pdf","text":"%PDF-1.4 a"}]}`)
	p := device{Width: 320}.open(t, first.Link)
	p.tap("Request changes")
	p.fill("Comment", "Please halve the hotel.")
	p.tap("Send")
	p.see("You requested changes")

	second := s.create(fmt.Sprintf(`{"revises":%q,"approval":{"reason":"Two nights at the fair.","details":{"hotel":450,"train":80}},
		"attachments":[{"name":"invoice.pdf","text":"%%PDF-1.4 b"}]}`, first.ID))
	p.visit(second.Link)
	p.see("Please halve the hotel.", "Different content: invoice.pdf")
	p.photographInBothSchemes("revised-approval")
	p.fill("Comment", "Better, but who is Sam?")

	s.create(fmt.Sprintf(`{"revises":%q,"title":"Pay Sam Roe's trip to Oslo?"}`, second.ID))
	p.reload()
	p.see("There is a newer version", "Better, but who is Sam?")
	p.photographInBothSchemes("old-link")
	p.tap("Open the new version")
	p.see("Pay Sam Roe's trip to Oslo?")
}
