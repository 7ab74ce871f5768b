package render

import (
	"fmt"
	"strings"
	"unicode"

	"sayso/render/jsontree"
	"sayso/render/locale"
)

// isUnseen is true of a character that draws nothing, passes for a space, or
// reorders its neighbours. In what is approved, none may go unnoticed.
func isUnseen(r rune) bool {
	blank := r == '\u2800' || r == '\ufffc'
	return r != ' ' && r != '\n' && (blank || !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector))
}

func codePoint(r rune) string { return fmt.Sprintf("⟨%U⟩", r) }

// run is a stretch of text, or the name of one character that would not be seen.
type run struct {
	text   string
	marked bool
}

// runsOf also marks spaces and line breaks at either end.
func runsOf(text string) []run {
	var runs []run
	first, last := len(text)-len(strings.TrimLeft(text, " \n")), len(strings.TrimRight(text, " \n"))
	start := 0
	for i, r := range text {
		if isUnseen(r) || i < first || i >= last {
			runs = append(runs, run{text[start:i], false}, run{codePoint(r), true})
			start = i + len(string(r))
		}
	}
	return append(runs, run{text[min(start, len(text)):], false})
}

// Visible returns a text with the characters that would not be seen named instead.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range runsOf(text) {
		out.WriteString(r.text)
	}
	return out.String()
}

// ChangeFacts words an approver's edits, given as they are stored.
func ChangeFacts(l *locale.Locale, changes string) []Fact {
	list, _ := jsontree.Parse([]byte(changes))
	var facts []Fact
	for _, change := range list.List() {
		to := l.T("approval.cleared")
		if value := change.Get("to"); value != nil {
			to = string(value.JSON())
		}
		facts = append(facts, Fact{
			l.T("approval.changed", "Field", Visible(strings.TrimPrefix(change.Get("pointer").Str(), "/"))),
			Visible(string(change.Get("from").JSON()) + " → " + to),
		})
	}
	return facts
}
