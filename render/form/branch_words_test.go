package form

import (
	"fmt"
	"strings"
	"testing"

	"sayso/render/jsontree"
)

const (
	cardOrCash = `"oneOf":[
		{"title":"By card","description":"Any but Amex","properties":{"kind":{"const":"c1"},"no":{"type":"string"}},"required":["kind"]},
		{"title":"In cash","properties":{"kind":{"const":"c2"}},"required":["kind"]}]`
	mealByDiet = `{"properties":{"vegan":{"type":"boolean"}},"if":{"properties":{"vegan":{"const":false}}},
		"then":{"properties":{"meal":{"title":"Dinner","oneOf":[{"const":"m1","title":"Fish"},{"const":"m2","title":"Soup"}]}}},
		"else":{"properties":{"meal":{"title":"Lunch","oneOf":[{"const":"m1","title":"Tofu"},{"const":"m2","title":"Soup","description":"No cream"}]}}}}`
)

func TestACellHasTheWordsOfItsOwnBranch(t *testing.T) {
	for _, c := range []struct{ schema, answer, pointer, want string }{
		{`{` + cardOrCash + `}`, `{"kind":"c2"}`, "/kind", "In cash"},
		{`{"properties":{"pay":{"title":"Pay",` + cardOrCash + `}}}`, `{"pay":{"kind":"c1","no":"7"}}`, "/pay/kind", "By card"},
		{mealByDiet, `{"vegan":false,"meal":"m1"}`, "/meal", "Fish"},
		{mealByDiet, `{"vegan":true,"meal":"m1"}`, "/meal", "Lunch: Tofu"},
		{
			`{"properties":{"rows":{"type":"array","items":{"properties":{"from":{"properties":{"city":{"type":"string"}}},"to":{"properties":{"city":{"type":"string"}}}}}}}}`,
			`{"rows":[{"to":{"city":"Bern"}}]}`, "/rows", "To (City: Bern)",
		},
	} {
		f, env := compiledForReading(t, c.schema)
		q := f.Questions(env)
		for _, key := range strings.Split(c.pointer, "/")[1:] {
			q = q.Member(key)
		}
		if got := f.Review(env, jsontree.Stored(c.answer)).TextOf(q, c.pointer); got != c.want {
			t.Errorf("%s: got %q, want %q", c.answer, got, c.want)
		}
	}
}

func TestAChoiceIsNamedAsEveryBranchWordsIt(t *testing.T) {
	const narrowed = `{"properties":{"a":{"type":"boolean"},"meal":{"oneOf":[{"const":"m1","title":"Fish"},{"const":"m2","title":"Soup"}]}},
		"if":{"required":["a"]},"then":{"properties":{"meal":{"enum":["m1"]}}}}`
	for _, c := range []struct{ schema, key, want string }{
		{`{` + cardOrCash + `}`, "kind", "By card, In cash"},
		{`{"type":"object",` + cardOrCash + `}`, "kind", "By card, In cash"},
		{mealByDiet, "meal", "Fish / Tofu, Soup"},
		{narrowed, "meal", "Fish, Soup"},
	} {
		f, env := compiledForReading(t, c.schema)
		var names []string
		for _, choice := range f.Questions(env).Member(c.key).Choices {
			names = append(names, choice.Name())
		}
		if got := strings.Join(names, ", "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestNoBranchHidesItsOptionsFromThePrompts(t *testing.T) {
	for schema, words := range map[string][]string{
		`{"properties":{"pay":{"title":"Pay",` + cardOrCash + `}}}`: {"By card", "Any but Amex", "In cash"},
		mealByDiet: {"Fish", "Tofu", "No cream"},
	} {
		f, env := compiledForReading(t, schema)
		prompts, _ := f.Prompts(env, 10_000)
		listed := fmt.Sprint(prompts)
		for _, word := range words {
			if !strings.Contains(listed, word) || strings.Contains(listed, "c1") {
				t.Errorf("no %q, or a code, in %s", word, listed)
			}
		}
	}
}

func TestABranchIsPromptedAsAnOptionAndNotAgainAsAQuestion(t *testing.T) {
	f, env := compiledForReading(t, `{`+cardOrCash+`}`)
	prompts, _ := f.Prompts(env, 10_000)
	var labels []string
	for _, prompt := range prompts {
		labels = append(labels, prompt.Label)
	}
	if got := strings.Join(labels, "|"); got != "|Kind|No" {
		t.Errorf("got %q", got)
	}
}
