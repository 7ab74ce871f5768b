package search

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	// mostTerms bounds the work of comparing one request. A longer search goes by its longest terms.
	mostTerms = 32
	// A term shorter than this is not looked for in ids, where it would turn up by chance.
	shortestInID = 8
	// quotes are those that keyboards type for ", in any of the languages.
	quotes = `"“”„«»「」＂`
	// sentenceMarks are no part of a word that they stand before or after.
	sentenceMarks = `.,;:!?()¿¡、。`
)

var phraseOrWord = regexp.MustCompile(`[` + quotes + `]([^` + quotes + `]+)[` + quotes + `]|[^\s\p{Z}` + quotes + `]+`)

// terms are what a request must have, each in any of its fields. They are folded.
type terms []string

// readTerms returns the words of a search, and each phrase in quotes as one. Only a blank search has none.
func readTerms(f folder, text string) terms {
	var all terms
	for _, match := range phraseOrWord.FindAllStringSubmatch(text, -1) {
		if phrase := match[1]; phrase != "" {
			all = append(all, strings.TrimSpace(f.fold(phrase)))
			continue
		}
		for _, word := range splitAtScripts(f.fold(match[0])) {
			all = append(all, strings.Trim(word, sentenceMarks+" "))
		}
	}
	all = slices.DeleteFunc(all, func(term string) bool { return term == "" })
	text = strings.TrimSpace(text)
	if len(all) == 0 && text != "" { // all marks, which are then what is wanted
		return terms{cmp.Or(strings.TrimSpace(f.fold(text)), text)}
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	all = slices.Compact(all)
	return all[:min(len(all), mostTerms)]
}

// splitAtScripts parts "q3予算" as a space would, since Chinese, Japanese and Korean are typed without one.
func splitAtScripts(word string) (words []string) {
	for word != "" {
		startsCJK := strings.IndexFunc(word, isCJK) == 0
		end := strings.IndexFunc(word, func(r rune) bool { return isCJK(r) != startsCJK && !unicode.IsMark(r) })
		if end < 0 {
			end = len(word)
		}
		words, word = append(words, word[:end]), word[end:]
	}
	return words
}

// notIn returns those that are in none of the texts. It reuses the slice.
func (t terms) notIn(f folder, texts ...string) terms {
	for _, text := range texts {
		if len(t) > 0 && text != "" {
			folded := f.fold(text)
			t = slices.DeleteFunc(t, func(term string) bool { return strings.Contains(folded, term) })
		}
	}
	return t
}

// notInID is notIn for a request's id.
func (t terms) notInID(id string) terms {
	return slices.DeleteFunc(t, func(term string) bool { return len(term) >= shortestInID && strings.Contains(id, term) })
}
