package listing

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Compare returns all lines of two texts: those that they share once, and the others as removed or added.
func Compare(before, after string) Listing {
	old, next := split(before), split(after)
	showLastEnd(old)
	showLastEnd(next)
	crlf := allCRLF(before, after)

	// Two fragments that both stop without a line break do not differ in that, even if one goes on for longer.
	missingEnd := ""
	if stopsMidLine(before) && stopsMidLine(after) {
		missingEnd = LF
		if crlf {
			missingEnd = CRLF
		}
	}
	inOld, inNext := shared(keysOf(old, missingEnd), keysOf(next, missingEnd))

	lines := make([]Line, 0, len(old)+len(next))
	for i, j := 0, 0; i < len(old) || j < len(next); {
		var line Line
		switch {
		case i < len(old) && !inOld[i]:
			line = old[i]
			line.Kind = Removed
			i++
		case j < len(next) && !inNext[j]:
			line = next[j]
			line.Kind = Added
			j++
		default:
			line = Line{Kind: Kept, Text: old[i].Text, End: max(old[i].End, next[j].End), ShowEnd: old[i].ShowEnd || next[j].ShowEnd}
			i++
			j++
		}
		lines = append(lines, line)
	}
	findEdits(lines)
	return newListing(lines, crlf)
}

func stopsMidLine(text string) bool { return text != "" && !strings.HasSuffix(text, LF) }

// keysOf returns a text for each line, by which lines are compared.
func keysOf(lines []Line, missingEnd string) []string {
	keys := make([]string, len(lines))
	for i, line := range lines {
		if line.End == "" {
			line.End = missingEnd
		}
		keys[i] = line.End + " " + line.Text
	}
	return keys
}

// shared reports for each item of a and of b whether it is part of a sequence that they have in common.
//
// The library searches some hundred differences deep, which keeps it quick, and takes all that lies between for changed.
// So it is given only the items that occur on both sides: most changed lines then cost it nothing.
func shared(a, b []string) (inA, inB []bool) {
	candidatesA, inA := alsoIn(a, b)
	candidatesB, inB := alsoIn(b, a)
	if len(candidatesA.items) == 0 {
		return inA, inB
	}
	for _, d := range lcs.DiffLines(candidatesA.items, candidatesB.items) {
		for _, place := range candidatesA.places[d.Start:d.End] {
			inA[place] = false
		}
		for _, place := range candidatesB.places[d.ReplStart:d.ReplEnd] {
			inB[place] = false
		}
	}
	return inA, inB
}

// selection is some items of a list, and where in it they are.
type selection struct {
	items  []string
	places []int
}

func alsoIn(items, others []string) (found selection, isFound []bool) {
	known := map[string]bool{}
	for _, other := range others {
		known[other] = true
	}
	isFound = make([]bool, len(items))
	for i, item := range items {
		if known[item] {
			found.items = append(found.items, item)
			found.places = append(found.places, i)
			isFound[i] = true
		}
	}
	return found, isFound
}
