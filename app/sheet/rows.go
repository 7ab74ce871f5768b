package sheet

import (
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"regexp"
	"strings"

	"sayso/render/typed"
)

// row is one that is not empty.
type row struct {
	number int      // as a spreadsheet shows it: empty rows count, and line breaks within a cell do not
	cells  []string // without their padding, up to the last that holds something
	width  int      // with the empty cells at its end
	// isBroken says that its quotation marks do not tell where its cells end.
	isBroken bool
}

// cell is empty for a column that is nil, or that the row does not reach.
func (r row) cell(c *column) string {
	if c == nil || c.index >= len(r.cells) {
		return ""
	}
	return r.cells[c.index]
}

func rowsOf(text string, separator rune) iter.Seq[row] {
	return func(yield func(row) bool) {
		records := newCSV(text, separator)
		for number := 1; ; number++ {
			start := records.InputOffset()
			record, err := records.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			withBlankLines := text[start:records.InputOffset()]
			source := strings.TrimLeft(withBlankLines, "\n")
			number += len(withBlankLines) - len(source)
			if err != nil {
				record, err = readHandwritten(strings.TrimSuffix(source, "\n"), separator)
			}
			r := row{number: number, cells: tidyCells(record), width: len(record), isBroken: err != nil}
			if (len(r.cells) > 0 || r.isBroken) && !yield(r) {
				return
			}
		}
	}
}

func newCSV(text string, separator rune) *csv.Reader {
	records := csv.NewReader(strings.NewReader(text))
	records.Comma, records.FieldsPerRecord, records.ReuseRecord = separator, -1, true
	records.TrimLeadingSpace = separator != '\t' // or it would take empty cells for padding
	return records
}

var (
	quotedName  = regexp.MustCompile(`"([^"<>]*)"( *<[^<>]*>)`)
	paddedQuote = regexp.MustCompile(`"[ \x{a0}]+([,;\t|]|$)`)
)

// readHandwritten reads a line with `"Lee, Kim" <kim@example.com>`, `27" screen`, or spaces after a quoted cell.
// Over a whole file such leniency would let one stray mark swallow the people after it.
func readHandwritten(line string, separator rune) ([]string, error) {
	if strings.Contains(line, "\n") {
		return nil, csv.ErrQuote
	}
	line = paddedQuote.ReplaceAllString(quotedName.ReplaceAllString(line, `"$1$2"`), `"$1`)
	record, err := newCSV(line, separator).Read()
	if !errors.Is(err, csv.ErrBareQuote) {
		return record, err
	}
	lenient := newCSV(line, separator)
	lenient.LazyQuotes = true
	return lenient.Read()
}

func tidyCells(record []string) []string {
	for len(record) > 0 && typed.Tidy(record[len(record)-1]) == "" {
		record = record[:len(record)-1]
	}
	cells := make([]string, len(record))
	for i, cell := range record {
		cells[i] = typed.Tidy(withoutTextGuard(typed.Tidy(cell)))
	}
	return cells
}

// withoutTextGuard undoes what exports do to keep a cell from becoming a number or a formula: ="007", and '+44.
func withoutTextGuard(cell string) string {
	switch {
	case len(cell) > 2 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) && strings.Count(cell, `"`) == 2:
		return cell[2 : len(cell)-1]
	case len(cell) > 1 && cell[0] == '\'' && strings.ContainsRune("=+-@", rune(cell[1])):
		return cell[1:]
	}
	return cell
}
