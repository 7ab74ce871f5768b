package form

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// What spreadsheets and people write for yes and for no, in Sayso's languages.
const (
	wordsForYes = "true yes y x 1 ✓ ✔ wahr ja vrai oui verdadero sí si vero sì verdadeiro sim はい 是"
	wordsForNo  = "false no n 0 falsch nein faux non falso não nao いいえ 否"
)

// choiceIndex finds a question's choices by their values and labels: as those are spelt, and else loosely.
type choiceIndex struct{ exact, loose map[string][]*jsontree.Value }

func indexChoices(choices []Choice) choiceIndex {
	index := choiceIndex{map[string][]*jsontree.Value{}, map[string][]*jsontree.Value{}}
	add := func(to map[string][]*jsontree.Value, name string, value *jsontree.Value) {
		if !slices.Contains(to[name], value) {
			to[name] = append(to[name], value)
		}
	}
	for _, choice := range choices {
		for _, name := range namesOf(choice) {
			add(index.exact, name, choice.Value)
			add(index.loose, loosely(name), choice.Value)
		}
	}
	return index
}

func namesOf(choice Choice) []string {
	switch value := choice.Value; {
	case value.Is(jsontree.String):
		return []string{choice.Label, value.Text}
	case value.True():
		return append(strings.Fields(wordsForYes), choice.Label)
	case value.Is(jsontree.Bool):
		return append(strings.Fields(wordsForNo), choice.Label)
	default:
		return []string{choice.Label, string(value.JSON())}
	}
}

func loosely(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFKC.String(typed.Visible(text))), " "))
}

// choose returns the choice that a text names, or nil if it names none.
func (r *CellReader) choose(q *Question, text string) (*jsontree.Value, *CellError) {
	if len(q.Choices) == 0 {
		return nil, nil
	}
	index, known := r.choices[q]
	if !known {
		index = indexChoices(q.Choices)
		r.choices[q] = index
	}
	found := index.exact[text]
	if found == nil {
		found = index.loose[loosely(text)]
	}
	switch len(found) {
	case 0:
		return r.chooseByMeaning(q, text), nil
	case 1:
		return found[0], nil
	}
	return nil, &CellError{Message: fmt.Sprintf(
		"This names two choices, %s and %s. Write the value or the label that only one of them has.", found[0].JSON(), found[1].JSON())}
}

// chooseByMeaning finds a number or a date that the spreadsheet has written in its own way.
func (r *CellReader) chooseByMeaning(q *Question, text string) *jsontree.Value {
	var meant *jsontree.Value
	literal, numberErr := typed.Number(text, r.binder.Locale.Marks, false)
	date, dateErr := r.inISO(dateText, text)
	switch {
	case numberErr == nil:
		meant, _ = jsontree.Parse([]byte(literal)) // nil if it is too long to be one
	case dateErr == nil:
		meant = jsontree.NewString(date)
	}
	for _, choice := range q.Choices {
		if meant != nil && choice.Value.Equal(meant) {
			return choice.Value
		}
	}
	return nil
}

func unknownChoice(q *Question) *CellError {
	const most = 10
	var labels []string
	for _, choice := range q.Choices[:min(len(q.Choices), most)] {
		labels = append(labels, fmt.Sprintf("%q", choice.Label))
	}
	if len(q.Choices) > most {
		labels = append(labels, "…")
	}
	return &CellError{Message: "This is none of the field's choices. Use one of " + strings.Join(labels, ", ") + ", or its value."}
}
