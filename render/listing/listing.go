// Package listing lays text out as lines: one text, a patch, or the difference of two texts.
// A listing has every byte of what it was made from.
package listing

import "strings"

// Kind is the part that a line has in a listing.
type Kind uint8

// The kinds of Line.
const (
	Plain   Kind = iota // of a text that is no diff
	Kept                // in both texts
	Removed             // in the old text only
	Added               // in the new text only
	Header              // in a patch, any line that is not a file's content
)

// The ways in which a line can end. A carriage return by itself ends none.
const (
	LF   = "\n"
	CRLF = "\r\n"
)

// Line is one line of a Listing.
type Line struct {
	Kind Kind
	// Text is without its End, and in a patch without the sign that gave it its Kind.
	Text string
	// End is LF, CRLF, or "" where the text stops without a line break.
	End string
	// ShowEnd is true where a reader could not tell the End from the lines that follow.
	ShowEnd bool
	// Edits are the stretches of Text in which it differs from its counterpart, in order.
	Edits []Span
}

// Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// Listing is a text, or a difference, line by line.
type Listing struct {
	Lines []Line
	// AllCRLF is true if there are line breaks and each is a CRLF, so that it can be said once.
	AllCRLF bool
	// Overruns is true of a patch with a hunk that is longer than its header says. git apply skips the rest without a word.
	Overruns bool
}

// Verbatim returns the lines of a text, all of them Plain.
func Verbatim(text string) Listing {
	lines := split(text)
	showLastEnd(lines)
	return newListing(lines, allCRLF(text))
}

// Of is Verbatim, except that the lines of a patch have the kinds of a diff.
func Of(text string) Listing {
	l := Verbatim(text)
	if isPatch(l.Lines) {
		l.Overruns = readPatch(l.Lines)
		findEdits(l.Lines)
	}
	return l
}

// Count returns how many lines are of a kind.
func (l Listing) Count(kind Kind) int {
	count := 0
	for _, line := range l.Lines {
		if line.Kind == kind {
			count++
		}
	}
	return count
}

func newListing(lines []Line, allCRLF bool) Listing {
	for i, line := range lines {
		if line.End == CRLF && !allCRLF {
			lines[i].ShowEnd = true
		}
	}
	return Listing{Lines: lines, AllCRLF: allCRLF}
}

func allCRLF(texts ...string) bool {
	breaks, crlf := 0, 0
	for _, text := range texts {
		breaks += strings.Count(text, LF)
		crlf += strings.Count(text, CRLF)
	}
	return breaks > 0 && crlf == breaks
}

func split(text string) []Line {
	lines := make([]Line, 0, strings.Count(text, LF)+1)
	for line := range strings.Lines(text) {
		end := ""
		switch {
		case strings.HasSuffix(line, CRLF):
			end = CRLF
		case strings.HasSuffix(line, LF):
			end = LF
		}
		lines = append(lines, Line{Text: strings.TrimSuffix(line, end), End: end})
	}
	return lines
}

func showLastEnd(lines []Line) {
	if len(lines) > 0 {
		last := &lines[len(lines)-1]
		last.ShowEnd = last.End != ""
	}
}
