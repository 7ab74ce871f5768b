package form_test

import (
	"slices"
	"strings"
	"testing"

	"sayso/render/form"
)

func TestTheSummarySaysWhereEachFaultIs(t *testing.T) {
	const amount = `"amount":{"type":"integer","minimum":1}`
	expenses := object(`"expenses":` + listOf(`{"title":"Expense","type":"object","properties":{`+amount+`}}`))
	inSections := func(_ testing.TB, env *form.Env) {
		env.Sections = []form.SectionSpec{{Title: "Outward", Fields: []string{"a"}}, {Title: "Return", Fields: []string{"b"}}}
	}
	const day = `{"title":"Day","type":"string"}`
	for name, test := range map[string]struct {
		schema  string
		setting setting
		want    []string
	}{
		"a field":  {object(amount), prefill(`{"amount":0}`), []string{"Amount"}},
		"rows":     {expenses, prefill(`{"expenses":[{"amount":0},{"amount":1},{"amount":0}]}`), []string{"Expenses › Expense 1 › Amount", "Expenses › Expense 3 › Amount"}},
		"groups":   {object(`"net":` + object(amount) + `,"tax":` + object(amount)), prefill(`{"net":{"amount":0},"tax":{"amount":0}}`), []string{"Net › Amount", "Tax › Amount"}},
		"a map":    {`{"type":"object","additionalProperties":{"type":"integer","minimum":1}}`, prefill(`{"a":1,"b":0}`), []string{"Item 2 › Value"}},
		"a choice": {single(delivery), prefill(`{}`), []string{"X"}},
		"a branch": {single(`{"oneOf":[` + object(amount, "amount") + `,` + text + `]}`), prefill(`{"x":{"amount":0}}`), []string{"X › Amount"}},
		"sections": {object(`"a":`+day+`,"b":`+day, "a", "b"), inSections, []string{"Outward › Day", "Return › Day"}},
	} {
		v := open(t, test.schema, test.setting)
		v.send()
		var got []string
		for _, fault := range v.sheet.Faults {
			got = append(got, fault.Label)
		}
		if !slices.Equal(got, test.want) || !strings.Contains(v.Text(), test.want[0]+" : ") {
			t.Errorf("%s: got %q, want %q on: %s", name, got, test.want, v.Text())
		}
	}
}

func TestABlamedFaultSaysWhereItIs(t *testing.T) {
	v := open(t, object(`"notes":`+listOf(text)), prefill(`{"notes":["a","b"]}`))
	_, sheet := v.form.Read(v.env, v.Submit())
	if !sheet.Blame("/notes/1", "No") || sheet.Faults[0].Label != "Notes › Item 2" {
		t.Errorf("got %+v", sheet.Faults)
	}
}
