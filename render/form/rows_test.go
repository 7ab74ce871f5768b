package form_test

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"sayso/render/form"
)

func listOf(item string) string { return `{"type":"array","items":` + item + `}` }

func TestRowsAreAddedMovedAndRemoved(t *testing.T) {
	v := open(t, listOf(text), prefill(`["a"," b "]`))
	v.press("Add another")
	v.Fill("Item 3", "c")
	v.press("Move up (Item 3)")
	v.sends(`["a","c"," b "]`)
	v.press("Move down (Item 1)")
	v.press("Remove (Item 2)")
	v.sends(`["c"," b "]`)
}

func TestFaultsFindTheirRows(t *testing.T) {
	v := open(t, `{"type":"array","uniqueItems":true,"items":{"type":"string","minLength":2}}`, prefill(`["ok","ok","ok","ok"]`))
	v.Fill("Item 1", "").Fill("Item 3", "x")
	v.refuses("/1: Enter at least 2 characters", "/2: Change or remove this: the list already has it")
	if v.Error("Item 3") == "" || v.Error("Item 4") == "" {
		t.Errorf("the messages are not beside the third and fourth rows: %s", v.Text())
	}
}

func TestUnfinishedRowShiftsNoFault(t *testing.T) {
	v := open(t, listOf(`{"anyOf":[{"type":"boolean"},{"type":"integer","minimum":20}]}`), prefill(`[true,30,10]`))
	v.Enter(url.Values{v.sheet.Root.Children[1].Children[1].Name: {""}})
	v.refuses("/1: Enter a number that is 20 or more", "/2: Enter a number that is 20 or more")
}

func TestTupleHasNoGaps(t *testing.T) {
	v := open(t, `{"type":"array","prefixItems":[`+text+`,`+text+`,`+integer+`]}`)
	v.Fill("Item 2", "b").Fill("Item 3", "3")
	v.refuses("/0: Fill in this field")
	v.Fill("Item 1", "a").Fill("Item 3", "")
	v.sends(`["a","b"]`)
}

func TestUntouchedOptionalTupleIsAbsent(t *testing.T) {
	open(t, object(`"x":{"type":"array","minItems":1,"prefixItems":[`+object(`"n":`+number, "n")+`]}`)).sends(`{}`)
}

func TestContainsNamesWhatIsWanted(t *testing.T) {
	v := open(t, `{"type":"array","items":`+text+`,"contains":{"const":"owner"}}`, prefill(`["guest"]`))
	v.refuses(": Include at least 1 of this: owner")
}

func TestMapKeysAreChecked(t *testing.T) {
	const schema = `{"type":"object","propertyNames":{"maxLength":3},"patternProperties":{"^[a-z]+$":` + integer + `},"additionalProperties":false}`
	for key, want := range map[string]string{
		"a":    "/a: Choose another name: this one is already used",
		"1":    "/1: Choose another name: this one is not accepted",
		"long": "/long: Shorten this to 3 characters or fewer",
		"":     "/: Fill in this field",
	} {
		v := open(t, schema, prefill(`{"a":1,"b":2}`))
		v.In("Item 2").Fill("Name", key)
		v.refuses(want)
	}
}

func TestRowsAreLimited(t *testing.T) {
	v := open(t, `{"type":"array","maxItems":2,"items":`+text+`}`, prefill(`["a","b"]`))
	if v.sheet.Root.Add != nil {
		t.Error("a full list offers another row")
	}

	v = open(t, listOf(integer), prefill(`[`+strings.Repeat("1,", 199)+`1]`))
	post := v.Submit()
	post.Set(form.ActionName, "add:f")
	if got := len(v.form.Draw(v.env, post).Root.Children); got != 200 {
		t.Errorf("adding to 200 rows gives %d", got)
	}
	post.Set("f--rows", post.Get("f--rows")+" 200")
	if _, sheet := v.form.Read(v.env, post); len(sheet.Faults) != 1 || sheet.Faults[0].Message != "Keep at most 200 items" {
		t.Errorf("posting 201 rows gives %+v", sheet.Faults)
	}
}

func TestALongKeyAboveManyRowsIsTooMuchToCheck(t *testing.T) {
	v := open(t, `{"type":"object","additionalProperties":`+listOf(integer)+`}`, prefill(`{"a":[`+strings.Repeat("1,", 199)+`1]}`))
	for length, want := range map[int][]string{5000: nil, 500_000: {": Shorten or simplify your answer: it takes too long to check"}} {
		_, sheet := v.form.Read(v.env, v.Fill("Name", strings.Repeat("k", length)).Submit())
		if got := faultTexts(sheet.Faults); !slices.Equal(got, want) {
			t.Errorf("a key of %d bytes gives %.200q", length, got)
		}
	}
}

func TestTickedOptionsBecomeRows(t *testing.T) {
	v := open(t, listOf(`{"enum":["tea","jam"]}`))
	v.Pick("jam")
	v.press("Choose an option more than once")
	v.press("Add another")
	v.In("Item 2").Pick("jam")
	v.sends(`["jam","jam"]`)
}

func TestSendThatRevealsFieldsRedrawsOnce(t *testing.T) {
	v := open(t, `{"properties":{"gift":{"type":"boolean"}},"if":{"properties":{"gift":{"const":true}},"required":["gift"]},"then":`+object(`"card":`+text)+`}`)
	v.Pick("Yes")
	if v.send() != nil || !v.sheet.Revealed {
		t.Fatal("the answer went off before the person saw the new field")
	}
	v.sends(`{"gift":true}`)
}

func TestTagGoesOnOfferingEveryBranch(t *testing.T) {
	v := open(t, `{"properties":{"pay":{"enum":["now","later"]}},"dependencies":{"pay":{"oneOf":[`+
		object(`"pay":{"enum":["now"]}`)+`,`+object(`"pay":{"enum":["later"]},"days":`+integer, "days")+`]}}}`)
	v.choose("later")
	v.shows("Days")
	v.choose("now")
	v.sends(`{"pay":"now"}`)
}

func TestUnionAsksOnlyForItsBranch(t *testing.T) {
	for _, schema := range []string{single(delivery), single(`{"type":"object",` + delivery[1:])} {
		v := open(t, schema)
		v.shows("Locker", "-Name", "-Boxes")
		v.refuses("/x: Choose an option")
	}
}

func TestConditionNarrowsOptions(t *testing.T) {
	v := open(t, `{"properties":{"land":{"enum":["at","ch"]},"town":{"enum":["Graz","Bern"]}},
		"if":{"properties":{"land":{"const":"at"}},"required":["land"]},"then":{"properties":{"town":{"enum":["Graz"]}}}}`)
	v.Pick("Bern").Pick("at")
	v.refuses("/town: Choose from the options given")
	v.shows("Graz", "-Bern")
}

func TestInputSurvivesAnUpdateOfTheSchema(t *testing.T) {
	v := open(t, object(`"a":`+text+`,"b":{"enum":["x","y"]}`))
	v.Fill("A", "kept").Pick("y")
	v.form = compile(t, object(`"new":`+text+`,"b":{"enum":["w","y"]},"a":`+text))
	v.sends(`{"b":"y","a":"kept"}`)
}

func TestUnknownInputsAreIgnored(t *testing.T) {
	answer, _ := compile(t, object(`"a":`+text)).Read(newEnv(t), url.Values{"a": {"1"}, "f_other": {"2"}, "f--rows": {"0"}})
	if answer == nil || string(answer.Data.JSON()) != `{}` {
		t.Errorf("got %+v", answer)
	}
}

func TestLongChainOfConditions(t *testing.T) {
	var links, values []string
	for i := range 50 {
		links = append(links, fmt.Sprintf(`"f%d":{"properties":{"f%d":{"type":"boolean"}}}`, i, i+1))
		values = append(values, fmt.Sprintf(`"f%d":true`, i))
	}
	answer := "{" + strings.Join(values, ",") + "}"
	open(t, `{"properties":{"f0":{"type":"boolean"}},"dependentSchemas":{`+strings.Join(links, ",")+`}}`, prefill(answer)).sends(answer)
}

func TestConditionThatContradictsItselfEnds(t *testing.T) {
	v := open(t, `{"properties":{"a":`+text+`},"if":{"required":["a"]},"then":{"properties":{"a":false}}}`)
	v.Fill("A", "1")
	v.keepsThePromise(v.Submit())
}

func TestRepeatedKeyDrawsNoOtherRowsFault(t *testing.T) {
	v := open(t, `{"type":"object","additionalProperties":`+object(`"n":{"type":"integer","maximum":50}`)+`}`, prefill(`{"a":{"n":60},"b":{"n":1}}`))
	v.In("Item 2").Fill("Name", "a")
	v.refuses("/a/n: Enter a number that is 50 or less", "/a: Choose another name: this one is already used")
}

func TestTagIsPickedAndNeverTyped(t *testing.T) {
	v := open(t, openTag)
	v.refuses(": Choose an option")
	v.In("Send by").Pick("Fax")
	v.refuses("/number: Fill in this field")
	v.Fill("Number", "2")
	v.sends(`{"by":"fax","number":"2"}`)
	if controls := len(v.Entered()); controls != 3 || v.form.Warnings() != nil {
		t.Errorf("%d controls, and the warnings %v", controls, v.form.Warnings())
	}
}

func TestFieldThatOnlyBranchesDescribeWaitsForOne(t *testing.T) {
	v := open(t, `{"type":"object","required":["v"],"oneOf":[`+object(`"v":`+text)+`,`+object(`"v":`+integer)+`]}`)
	if controls := len(v.Entered()); controls != 1 || v.form.Warnings() != nil {
		t.Errorf("%d controls, and the warnings %v", controls, v.form.Warnings())
	}
	v.refuses(": Choose an option")
	v.choose("Option 2")
	v.Fill("V", "2")
	v.sends(`{"v":2}`)
}

func TestAnUntouchedRowIsNoItemWhateverItsDefaults(t *testing.T) {
	const quantity = `"quantity":{"type":"integer","default":1}`
	for name, item := range map[string]string{
		"a default":                  `{"type":"integer","default":1}`,
		"a default option":           `{"type":"boolean","default":false}`,
		"a default branch":           `{"anyOf":[{"type":"integer"},{"const":"auto"}],"default":"auto"}`,
		"a default list":             `{"type":"array","items":` + text + `,"default":["a"]}`,
		"a member's default":         object(`"what":` + text + `,` + quantity),
		"one beside a required text": object(`"what":`+text+`,`+quantity, "what"),
		"a nested default":           object(`"order":`+object(quantity), "order"),
		"the object's own default":   `{"type":"object","properties":{"what":` + text + `},"default":{"what":"tea"}}`,
		"a constant":                 object(`"kind":{"const":"tea"},"what":`+text, "kind"),
		"a tuple's default":          `{"type":"array","prefixItems":[{"type":"integer","default":1},` + text + `],"items":false}`,
	} {
		t.Run(name, func(t *testing.T) {
			v := open(t, object(`"x":`+listOf(item)))
			v.show(v.form.Draw(v.env, withAction(v.Submit(), v.sheet.Root.Children[0].Add.Action)))
			v.shows("Item 1")
			v.sends(`{}`)
		})
	}
}

func withAction(post url.Values, action string) url.Values {
	post.Set(form.ActionName, action)
	return post
}

func TestARowsDefaultsAreSentWhenItIsMeant(t *testing.T) {
	v := open(t, `{"type":"array","minItems":1,"items":`+object(`"what":`+text+`,"quantity":{"type":"integer","default":1}`)+`}`)
	v.refuses(": Add at least 1 item")
	v.press("Add another")
	v.press("Add another")
	v.In("Item 2").Fill("What", "tea")
	v.In("Item 3").Pick("Send this part as it stands")
	v.sends(`[{"what":"tea","quantity":1},{"quantity":1}]`)

	v = open(t, listOf(`{"type":"integer","default":1}`))
	v.Fill("Item 1", "1")
	v.sends(`[1]`)

	open(t, `{"type":"array","items":`+object(`"quantity":{"type":"integer","default":1}`)+`,"default":[{}]}`).sends(`[{"quantity":1}]`)

	v = open(t, listOf(object(`"kind":{"const":"tea"}`, "kind")))
	v.press("Add")
	v.sends(`[{"kind":"tea"}]`)
}

func TestEveryButtonLandsOnSomethingOfTheNextPage(t *testing.T) {
	for _, schema := range []string{listOf(text), listOf(object(`"a":` + listOf(text))), listOf(delivery), `{"type":"object","additionalProperties":` + text + `}`} {
		v := open(t, schema)
		for _, verb := range []string{"add", "add", "add", "down", "remove", "add", "remove", "remove"} {
			var pressed form.Button
			for _, n := range nodes(v.sheet.Root) {
				for _, b := range n.Row {
					if pressed.Action == "" && strings.HasPrefix(b.Action, verb) {
						pressed = b
						pressed.Lands = cmp.Or(b.Lands, n.ID)
					}
				}
			}
			if verb == "add" {
				pressed = *v.sheet.Root.Add
			}
			v.show(v.form.Draw(v.env, withAction(v.Submit(), pressed.Action)))
			if !v.HasID(pressed.Lands) || verb == "add" && pressed.Lands != v.sheet.Focus {
				t.Errorf("%+v leads to a page that has its focus at %q:\n%s", pressed, v.sheet.Focus, v.sheet.Outline())
			}
		}
	}
}

func TestOneRowsSecondsLeaveTheOthersAlone(t *testing.T) {
	times := single(`{"type":"array","items":{"type":"string","format":"time"}}`)
	v := open(t, times, prefill(`{"x":["09:30:00Z","09:30:15Z","10:00:00Z"]}`))
	var steps []string
	for _, row := range v.sheet.Root.Children[0].Children {
		steps = append(steps, row.Input().Step)
	}
	if want := []string{"", "1", ""}; !slices.Equal(steps, want) {
		t.Errorf("got the steps %q, want %q", steps, want)
	}
}
