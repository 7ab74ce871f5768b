package render

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"sayso/render/jsontree"
)

// With more columns than this, nobody could match a cell to its heading on a phone.
const mostColumns = 12

// The widths of a column, in characters. Text wraps at proseWidth, and what cannot wrap gets a line to itself past widestColumn.
const (
	proseWidth   = 18
	widestColumn = 24
)

// column is a key that the objects of a list share.
type column struct {
	Key string
	// Figures is true if all its values are numbers or amounts, which line up at their end.
	Figures bool
	width   int
}

// Width names the column's share of a row for the style sheet, which folds a row that is wider than the page.
func (c column) Width() string {
	if c.width > widestColumn {
		return "full"
	}
	return strconv.Itoa(max(4, c.width+c.width%2))
}

// columnsOf returns the columns of a list of like objects, and nil for any other value.
func columnsOf(list *jsontree.Value) []column {
	rows := list.List()
	if len(rows) < 2 {
		return nil
	}
	var columns []column
	for _, row := range rows {
		if !fitsARow(row) {
			return nil
		}
		for _, m := range row.Members() {
			i := slices.IndexFunc(columns, func(c column) bool { return c.Key == m.Key })
			if i < 0 {
				i = len(columns)
				columns = append(columns, column{Key: m.Key, Figures: true, width: widthOfWords(m.Key)})
			}
			columns[i].hold(m.Value)
		}
		if len(columns) > mostColumns {
			return nil
		}
	}
	isUnlike := func(row *jsontree.Value) bool { return 2*len(row.Members()) <= len(columns) }
	if slices.ContainsFunc(rows, isUnlike) || !makeATable(columns) {
		return nil
	}
	return columns
}

// makeATable is false where the headings would fill the screen, or where half the columns need a line each:
// values are then easier to tell apart with their keys beside them.
func makeATable(columns []column) bool {
	full := 0
	for _, c := range columns {
		if widthOf(c.Key) > 2*widestColumn {
			return false
		}
		if c.width > widestColumn {
			full++
		}
	}
	return full <= 1 || 2*full < len(columns)
}

// fitsARow is true of an object that has no diff in it, and nothing deeper than a list or an object of plain values.
func fitsARow(v *jsontree.Value) bool {
	members := len(v.Members())
	return members > 0 && depthOf(v) <= 2 && len(entriesOf(v)) == members
}

var amount = regexp.MustCompile(`^[-+]?\p{Sc}? ?\d[\d.,]*( ?(\p{Sc}|%))?$`)

// hold makes room in the column for a value.
func (c *column) hold(v *jsontree.Value) {
	const frame = 3 // around monospace
	needed := widthOfWords(v.Text)
	switch {
	case isNested(v) || hasLines(v):
		needed = widestColumn + 1
	case isListed(v, hintOf(c.Key)):
		needed = widthOf(v.Text) + frame
	case v.Is(jsontree.Number):
		needed += needed / 8 // it is bold
	}
	c.width = max(c.width, needed)
	c.Figures = c.Figures && (v.Is(jsontree.Number) || v.Is(jsontree.Null) || amount.MatchString(v.Str()))
}

// widthOfWords returns the width that a text needs if it may wrap between words.
func widthOfWords(text string) int {
	whole := widthOf(text)
	if whole > 2*widestColumn {
		return whole
	}
	needed := min(whole, proseWidth)
	for word := range strings.FieldsSeq(text) {
		needed = max(needed, widthOf(word))
	}
	return needed
}

func widthOf(text string) int {
	total := 0
	for _, r := range visible(text) {
		total++
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			total++
		}
	}
	return total
}
