package form_test

import (
	"strings"
	"testing"
)

// The tests in this file are about mistakes that other form libraries have made.

func TestUntouchedOptionalGroupIsAbsent(t *testing.T) {
	v := open(t, object(`"host":{"type":"string"},"dog":`+object(`"breed":{"type":"string"},"barks":{"type":"boolean","default":false}`, "breed"), "host"))
	v.Fill("Host", "Noor")
	v.sends(`{"host":"Noor"}`)

	v.In("Barks").Pick("Yes")
	v.refuses("/dog/breed: Fill in this field")
}

func TestNoIsAnAnswer(t *testing.T) {
	v := open(t, object(`"drives":{"type":"boolean"},"cycles":{"type":"boolean"}`, "drives"))
	v.refuses("/drives: Choose Yes or No")
	v.In("Drives").Pick("No")
	v.sends(`{"drives":false}`)
}

func TestConsentIsABoxThatStartsEmpty(t *testing.T) {
	for _, schema := range []string{
		single(`{"type":"boolean","const":true}`),
		single(`{"enum":[true],"default":true}`),
		`{"properties":{"x":{"const":true}},"required":["x"],"default":{"x":true}}`,
	} {
		v := open(t, schema)
		v.refuses("/x: Tick this box to continue")
		v.Pick("X")
		v.sends(`{"x":true}`)
	}
}

func TestOptionsKeepTheirTypes(t *testing.T) {
	v := open(t, object(`"deck":{"oneOf":[{"const":0,"title":"Hold"},{"const":1,"title":"Main"}]},"berth":{"enum":[7,"7",null]},
		"meals":{"type":"array","uniqueItems":true,"items":{"enum":[10,20,30]}}`, "deck", "berth"))
	v.Pick("Hold").Pick("“7”").Pick("30").Pick("10")
	v.sends(`{"deck":0,"berth":"7","meals":[10,30]}`)
	v.Pick("7")
	v.sends(`{"deck":0,"berth":7,"meals":[10,30]}`)
}

func TestNullableIsOneControl(t *testing.T) {
	v := open(t, object(`"alias":{"anyOf":[{"type":"string"},{"type":"null"}]},"age":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null}`, "alias"))
	if controls := v.Entered(); len(controls) != 2 {
		t.Errorf("want two controls, got %v", controls)
	}
	v.sends(`{"alias":null}`)
}

func TestNullableTaggedUnionIsOneChoice(t *testing.T) {
	v := open(t, single(`{"anyOf":[{"oneOf":[
		{"title":"Cheque","type":"object","properties":{"via":{"const":"cheque"},"number":{"type":"integer"}},"required":["via","number"]},
		{"title":"Cash","type":"object","properties":{"via":{"const":"cash"}},"required":["via"]}]},{"type":"null"}]}`))
	v.sends(`{"x":null}`)
	v.Pick("Cash")
	v.sends(`{"x":{"via":"cash"}}`)
}

const delivery = `{"oneOf":[
	{"title":"Locker","type":"object","properties":{"boxes":{"type":"integer"},"code":{"type":"string"}},"required":["boxes","code"]},
	{"title":"Door","type":"object","properties":{"boxes":{"type":"integer"},"floor":{"type":"integer"}},"required":["boxes","floor"]}]}`

func TestOnlyTheChosenBranchIsRead(t *testing.T) {
	v := open(t, single(delivery))
	v.choose("Locker")
	v.Fill("Boxes", "2").Fill("Code", "A7")
	v.choose("Door")
	v.Fill("Floor", "4")
	v.sends(`{"x":{"boxes":2,"floor":4}}`)

	v.choose("Locker") // what was typed there has waited
	v.sends(`{"x":{"boxes":2,"code":"A7"}}`)
}

func TestFaultsAreThoseOfTheChosenBranch(t *testing.T) {
	v := open(t, single(delivery))
	v.choose("Door")
	v.Fill("Boxes", "9")
	v.refuses("/x/floor: Enter a whole number")
	v.shows("Floor", "-Code")
	if v.Value("Boxes") != "9" || v.Value("Door") == "" {
		t.Errorf("the page lost the input:\n%s", v.sheet.Outline())
	}
}

func TestConditionsHoldPerRow(t *testing.T) {
	v := open(t, single(`{"type":"array","items":{"type":"object","properties":{"room":{"enum":["suite","tent"]}},"required":["room"],
		"if":{"properties":{"room":{"const":"suite"}},"required":["room"]},"then":{"properties":{"beds":{"type":"integer","default":2}},"required":["beds"]}}}`))
	v.press("Add")
	v.choose("suite")
	v.press("Add another")
	v.In("Item 2").Pick("tent")
	v.sends(`{"x":[{"room":"suite","beds":2},{"room":"tent"}]}`)
}

func TestConditionOnAnUnansweredFieldHolds(t *testing.T) {
	v := open(t, `{"properties":{"stay":{"enum":["hotel","home"]}},"if":{"properties":{"stay":{"const":"hotel"}}},
		"then":{"properties":{"nights":{"type":"integer"}},"required":["nights"]}}`)
	v.shows("Nights")
	v.refuses("/nights: Enter a whole number")
	v.Pick("home")
	v.sends(`{"stay":"home"}`)
}

func TestDateTimeTakesTheOffsetOfItsDay(t *testing.T) {
	v := open(t, single(`{"type":"string","format":"date-time"}`), zone("Europe/Madrid")) // in January
	v.Fill("X", "2027-08-10T18:15")
	v.sends(`{"x":"2027-08-10T18:15:00+02:00"}`)
}

func TestDateHasNoZone(t *testing.T) {
	v := open(t, single(`{"type":"string","format":"date"}`), zone("Pacific/Honolulu"))
	v.Fill("X", "2027-05-01")
	v.sends(`{"x":"2027-05-01"}`)
	if got := v.form.Review(v.env, v.answer()).Root.Children[0].Text; got != "1 May 2027" {
		t.Errorf("the receipt says %q", got)
	}
}

func TestDecimalComma(t *testing.T) {
	v := open(t, single(`{"type":"number"}`), language("de"))
	v.Fill("X", "7,25")
	v.sends(`{"x":7.25}`)
}

func TestCentsAreExact(t *testing.T) {
	v := open(t, object(`"net":{"type":"number","multipleOf":0.01},"gross":{"type":"number","multipleOf":0.01}`))
	v.Fill("Net", "1.15").Fill("Gross", "2200000.07")
	v.sends(`{"net":1.15,"gross":2200000.07}`)
}

func TestAnyTextIsAKey(t *testing.T) {
	v := open(t, object(`"db.host":{"type":"string","title":"A"},"db":`+object(`"host":{"type":"string","title":"B"}`)+`,
		"a/b ~0%2F":{"type":"string","title":"C","minLength":2},"list[1]":{"type":"string","title":"D"},"":{"type":"string","title":"E","minLength":2}`))
	v.Fill("A", "1").Fill("B", "2").Fill("C", "3").Fill("D", "4").Fill("E", "5")
	v.refuses("/a~1b ~00%2F: Enter at least 2 characters", "/: Enter at least 2 characters")
	v.Fill("C", "33").Fill("E", "55")
	v.sends(`{"db.host":"1","db":{"host":"2"},"a/b ~0%2F":"33","list[1]":"4","":"55"}`)
}

func TestEmptiedOptionalFieldIsAbsent(t *testing.T) {
	v := open(t, object(`"handle":{"type":"string","minLength":3},"copyTo":{"type":"string","format":"email"}`))
	v.Fill("Handle", "q")
	v.refuses("/handle: Enter at least 3 characters")
	v.Fill("Handle", "")
	v.sends(`{}`)
}

func TestSpacesAreNoAnswer(t *testing.T) {
	v := open(t, `{"properties":{"diet":{"enum":["any","special"]}},"if":{"properties":{"diet":{"const":"special"}},"required":["diet"]},
		"then":{"properties":{"which":{"type":"string","minLength":1}},"required":["which"]}}`)
	v.choose("special")
	v.Fill("Which", " \u00a0 ")
	v.refuses("/which: Fill in this field")
}

func TestUntouchedScaleIsNoAnswer(t *testing.T) {
	for _, hint := range []string{``, `,"x-sayso":{"widget":"slider"}`} {
		open(t, single(`{"type":"integer","minimum":0,"maximum":10`+hint+`}`)).refuses("/x: Enter a number from 0 to 10")
	}
}

func TestClearedDefaultStaysCleared(t *testing.T) {
	v := open(t, object(`"motto":{"type":"string","default":"Onward"},"wrap":{"type":"boolean","default":true}`))
	v.sends(`{"motto":"Onward","wrap":true}`)
	v.Fill("Motto", "").Pick("No")
	v.show(v.form.Draw(v.env, v.Submit()))
	v.sends(`{"wrap":false}`)
}

func TestMinItemsDoesNotRequireAList(t *testing.T) {
	v := open(t, object(`"authors":{"type":"array","minItems":2,"items":{"type":"string"}}`))
	v.sends(`{}`)
	v.Fill("Item 1", "Ito")
	v.refuses("/authors: Add at least 2 items")
}

func TestRequiredListMayBeEmpty(t *testing.T) {
	open(t, single(`{"type":"array","uniqueItems":true,"items":{"enum":["ramp","lift"]}}`)).sends(`{"x":[]}`)
}

func TestRecursionOpensWhenAsked(t *testing.T) {
	v := open(t, object(`"town":{"type":"string"},"twin":{"$ref":"#"}`, "town"))
	v.Fill("Town", "Bath")
	v.press("Add")
	v.In("Twin").Fill("Town", "Aix")
	v.sends(`{"town":"Bath","twin":{"town":"Aix"}}`)
	v.press("Remove")
	v.sends(`{"town":"Bath"}`)
}

func TestReferenceAtTheRoot(t *testing.T) {
	v := open(t, `{"$ref":"#/$defs/Booking","$defs":{"Booking":`+object(`"seats":{"type":"integer"}`, "seats")+`}}`)
	v.Fill("Seats", "6")
	v.sends(`{"seats":6}`)
}

func TestLineBreakCountsOnce(t *testing.T) {
	v := open(t, single(`{"type":"string","maxLength":7,"x-sayso":{"widget":"textarea"}}`))
	v.Fill("X", "one\ntwo") // posted with CR LF
	v.sends(`{"x":"one\ntwo"}`)
}

func TestLengthCountsCodePoints(t *testing.T) {
	v := open(t, single(`{"type":"string","maxLength":2}`))
	if strings.Contains(v.html, "maxlength") {
		t.Error("the browser would count UTF-16 units")
	}
	v.Fill("X", "🐙🐙")
	v.sends(`{"x":"🐙🐙"}`)
}
