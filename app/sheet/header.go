package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxColumns is as many as a spreadsheet has.
	maxColumns = 16_384
	// headerWithin is how many rows that hold something are searched for the header.
	headerWithin = 50
)

// separators are in the order that breaks a tie. A sheet with one column has none, and a tab is the least likely to be in its cells.
const separators = "\t;,|"

var separatorLine = regexp.MustCompile(`^(?i)"?sep=([\t;,|])"?[\t;,| ]*(\n|$)`)

var errNoHeader = errors.New(`no row has the heading "Email" or "Name"; put a row of headings above the people`)

// table is a sheet whose shape is known. A plain list of addresses has the zero header.
type table struct {
	text      string
	separator rune
	header    row
	likeness  likeness
}

// likeness is how much a row looks like the header.
type likeness struct{ emails, matches, filled, width int }

func (l likeness) exceeds(other likeness) bool {
	return cmp.Or(l.emails-other.emails, l.matches-other.matches, l.filled-other.filled, l.width-other.width) > 0
}

// findTable takes the separator and the row that give the most known headings.
func findTable(text string, known fields) (table, error) {
	candidates := separators
	if declared := separatorLine.FindStringSubmatch(text); declared != nil {
		text, candidates = text[len(declared[0]):], declared[1] // Excel gives that line no row
	}
	if err := checkWidth(text, candidates); err != nil {
		return table{}, err
	}
	var best table
	for _, separator := range candidates {
		for _, r := range firstRows(text, separator) {
			if l := likenessOf(r, known); l.exceeds(best.likeness) {
				best = table{text: text, separator: separator, header: r, likeness: l}
			}
		}
	}
	if best.header.cells != nil {
		return best, nil
	}
	return plainList(text, candidates)
}

func checkWidth(text, candidates string) error {
	for line := range strings.Lines(text) {
		for _, separator := range candidates {
			if len(line) > maxColumns && strings.Count(line, string(separator)) > maxColumns {
				return fmt.Errorf("a row has more than the limit of %d columns; give each person a row", maxColumns)
			}
		}
	}
	return nil
}

func firstRows(text string, separator rune) (rows []row) {
	for r := range rowsOf(text, separator) {
		rows = append(rows, r)
		if len(rows) == headerWithin {
			break
		}
	}
	return rows
}

// likenessOf is zero for a row that cannot be the header, such as "Email:, hr@example.com" above it.
func likenessOf(r row, known fields) likeness {
	l := likeness{width: r.width}
	var namesPeople bool
	for _, cell := range r.cells {
		if isAddress(cell) {
			return likeness{}
		}
		if cell != "" {
			l.filled++
		}
		p := partOf(cell)
		namesPeople = namesPeople || p.identifies()
		if p == emailPart {
			l.emails = 1
		}
		if p != noPart || len(known.named(cell)) > 0 {
			l.matches++
		}
	}
	if !namesPeople || r.isBroken {
		return likeness{}
	}
	return l
}

// plainList is for a sheet without headings, which must then hold nothing but addresses.
func plainList(text, candidates string) (table, error) {
	separator := slices.MaxFunc([]rune(candidates), func(a, b rune) int {
		return cmp.Compare(strings.Count(text, string(a)), strings.Count(text, string(b)))
	})
	rows := firstRows(text, separator)
	switch {
	case len(rows) == 0:
		return table{}, errors.New("it is empty")
	case slices.ContainsFunc(rows, func(r row) bool { return isAddress(r.asOneCell()) }):
		return table{text: text, separator: separator}, nil
	}
	return table{}, errNoHeader
}

// asOneCell puts `Lee, Kim <kim@example.com>` together again.
func (r row) asOneCell() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return cell == "" }), ", ")
}
