package e2e

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

const (
	guestList = `{"type":"object","required":["guests"],"properties":{"guests":{"type":"array","minItems":1,"maxItems":3,"items":{
		"title":"Guest","type":"object","required":["name"],"properties":{"name":{"type":"string"},"age":{"type":"integer","minimum":0}}}}}}`
	deliveryUnion = `{"type":"object","required":["delivery"],"properties":{"delivery":{"oneOf":[
		{"title":"By post","type":"object","required":["kind","street"],"properties":{"kind":{"const":"post"},"street":{"type":"string"}}},
		{"title":"I will collect it","type":"object","required":["kind","locker"],"properties":{"kind":{"const":"collect"},"locker":{"type":"integer"}}}]}}}`
	carConditional = `{"type":"object","required":["driving"],"properties":{"driving":{"type":"boolean"}},
		"if":{"required":["driving"],"properties":{"driving":{"const":true}}},
		"then":{"required":["numberPlate"],"properties":{"numberPlate":{"type":"string"}}}}`
)

var longText = strings.Repeat("Please read all of this first. ", 60)

// withAndWithoutScript runs a test twice. Without script, a change of shape takes a press of a button.
func withAndWithoutScript(t *testing.T, schema string, test func(p *tab, r request, reshape func())) {
	t.Parallel()
	for name, d := range map[string]device{"script": {}, "no script": {NoScript: true}} {
		t.Run(name, func(t *testing.T) {
			r := serve(t).ask(schema)
			p := d.open(t, r.Link)
			test(p, r, func() {
				if d.NoScript {
					p.tap("Update the form")
				}
			})
		})
	}
}

func TestAListOfObjects(t *testing.T) {
	withAndWithoutScript(t, guestList, func(p *tab, r request, _ func()) {
		p.fill("Guest 1 > Name", "Ada")
		p.tap("Add another")
		p.fill("Guest 2 > Name", "Ben")
		p.tap("Add another")
		p.fill("Guest 3 > Name", "Cy")
		p.fill("Guest 3 > Age", "7")
		p.miss("Add another")
		p.tap("Guest 3 > Move up")
		p.wantValue("Guest 2 > Name", "Cy")
		p.tap("Guest 1 > Remove")
		p.miss("Guest 3")
		p.fill("Guest 2 > Age", "40")
		p.press(kb.Enter) // sends, though other buttons come first
		p.see("Thank you")

		r.wantAnswer(`{"guests":[{"name":"Cy","age":7},{"name":"Ben","age":40}]}`)
	})
}

func TestATaggedUnion(t *testing.T) {
	withAndWithoutScript(t, deliveryUnion, func(p *tab, r request, reshape func()) {
		p.tap("By post")
		reshape()
		p.fill("Street", "1 High Street")
		p.tap("I will collect it")
		reshape()
		p.fill("Locker", "12")
		p.miss("Street")
		p.tap("By post")
		reshape()
		p.wantValue("Street", "1 High Street")
		p.send()

		r.wantAnswer(`{"delivery":{"kind":"post","street":"1 High Street"}}`)
	})
}

func TestAConditional(t *testing.T) {
	withAndWithoutScript(t, carConditional, func(p *tab, r request, reshape func()) {
		p.miss("Number plate")
		p.tap("Yes")
		reshape()
		p.see("Number plate")
		p.tap("Send")
		p.wantError("Number plate", "Fill in this field")
		p.fill("Number plate", "B-AB 123")
		p.send()

		r.wantAnswer(`{"driving":true,"numberPlate":"B-AB 123"}`)
	})
}

func TestRowsKeepTheFocusAndTheScrollPosition(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).ask(guestList).Link)

	p.tap("Add another")
	p.wantFocus("Guest 2 > Name")
	p.tap("Add another")
	p.wantFocus("Guest 3 > Name")
	p.tap("Guest 3 > Move up")
	p.wantFocus("Guest 2 > Move up")
	if read[float64](p, "scrollY") == 0 {
		t.Error("the page went back to its top")
	}
	p.press(kb.Enter)
	p.wantFocus("Guest 1 > Move down")
	p.tap("Guest 2 > Remove")
	p.wantFocus("Add another")
}

func TestABranchKeepsTheFocusAndTheScrollPosition(t *testing.T) {
	t.Parallel()
	p := open(t, serve(t).create(`{"title":"A long read","description":"`+longText+`","schema":`+deliveryUnion+`}`).Link)
	read[[2]float64](p, `person.reach(person.control("Send"))`)
	before := read[float64](p, "scrollY")

	p.tap("By post")
	p.see("Street")

	p.wantFocus("By post")
	if after := read[float64](p, "scrollY"); before == 0 || after != before {
		t.Errorf("scrolled from %v to %v", before, after)
	}
}
