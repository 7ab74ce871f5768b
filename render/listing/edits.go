package listing

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestCompared bounds, in bytes, a change that is compared word by word: that takes many times its size in memory.
const longestCompared = 100_000

// findEdits finds the words that differ wherever removed lines are followed by added ones.
func findEdits(lines []Line) {
	for len(lines) > 0 {
		removed := leading(lines, Removed)
		added := leading(lines[len(removed):], Added)
		lines = lines[max(1, len(removed)+len(added)):]
		switch {
		case len(removed) == len(added):
			for i := range removed {
				compareWords(removed[i:i+1], added[i:i+1])
			}
		case len(removed) > 0 && len(added) > 0:
			compareWords(removed, added)
		}
	}
}

func leading(lines []Line, kind Kind) []Line {
	count := 0
	for count < len(lines) && lines[count].Kind == kind {
		count++
	}
	return lines[:count]
}

// compareWords sets the Edits of lines that are alike. In others nearly every word would be one.
func compareWords(removed, added []Line) {
	if sizeOf(removed)+sizeOf(added) > longestCompared {
		return
	}
	old, next := wordsOf(removed), wordsOf(added)
	inOld, inNext := shared(old.texts, next.texts)
	if old.mostly(inOld) || next.mostly(inNext) {
		old.setEdits(inOld)
		next.setEdits(inNext)
	}
}

func sizeOf(lines []Line) int {
	size := 0
	for _, line := range lines {
		size += len(line.Text)
	}
	return size
}

// words is the text of some lines, cut into words, runs of spaces and single other characters.
type words struct {
	texts []string
	lines []*Line // that each is in
}

func wordsOf(lines []Line) words {
	var w words
	for i := range lines {
		for rest := lines[i].Text; rest != ""; {
			word := firstWord(rest)
			w.texts = append(w.texts, word)
			w.lines = append(w.lines, &lines[i])
			rest = rest[len(word):]
		}
	}
	return w
}

func firstWord(text string) string {
	rest := strings.TrimLeftFunc(text, isInWord)
	if len(rest) == len(text) {
		rest = strings.TrimLeft(text, " ")
	}
	if len(rest) == len(text) {
		_, size := utf8.DecodeRuneInString(text)
		rest = text[size:]
	}
	return text[:len(text)-len(rest)]
}

// isInWord is false of the scripts that put no spaces between words: there a character counts as one.
func isInWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// mostly reports whether the kept words are at least half of the text, not counting white space.
func (w words) mostly(kept []bool) bool {
	same, all := 0, 0
	for i, text := range w.texts {
		size := len(strings.TrimSpace(text))
		all += size
		if kept[i] {
			same += size
		}
	}
	return 2*same >= all
}

func (w words) setEdits(kept []bool) {
	start := 0
	for i, text := range w.texts {
		line := w.lines[i]
		if i > 0 && line != w.lines[i-1] {
			start = 0
		}
		end, last := start+len(text), len(line.Edits)-1
		switch {
		case kept[i]:
		case last >= 0 && line.Edits[last].End == start:
			line.Edits[last].End = end
		default:
			line.Edits = append(line.Edits, Span{start, end})
		}
		start = end
	}
}
