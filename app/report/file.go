package report

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sayso/app/wire"
)

// Format is a kind of file with a record for each response.
type Format struct {
	MediaType string
	// Start comes before the first record.
	Start []byte
	// Append adds a response's record to a buffer.
	Append func([]byte, *wire.Response) []byte
	// BrokenOff ends a file that could not be finished. No parser takes it and a person sees
	// it, which matters where a pipe or a proxy makes a failure look like the end.
	BrokenOff string
}

const incomplete = "INCOMPLETE: this export broke off here. Take it again."

// JSONLines has each response as a status has it, on a line of its own, with its request's chain.
func JSONLines(chain Chain) Format {
	type record struct {
		*wire.Response
		Chain
	}
	return Format{MediaType: "application/jsonl", BrokenOff: incomplete + "\n", Append: func(out []byte, r *wire.Response) []byte {
		return append(append(out, wire.Encode(record{r, chain})...), '\n')
	}}
}

// CSV has a table as RFC 4180 describes it.
func CSV(t *Table) Format {
	const byteOrderMark = "\uFEFF" // without it Excel does not read UTF-8
	header := make([]Cell, len(t.Columns))
	for i, c := range t.Columns {
		header[i].Text = c.Label
	}
	return Format{
		MediaType: "text/csv; charset=utf-8", Start: appendRow([]byte(byteOrderMark), header), BrokenOff: `"` + incomplete + "\r\n",
		Append: func(out []byte, r *wire.Response) []byte { return appendRow(out, t.Row(r)) },
	}
}

// appendRow quotes all text. encoding/csv leaves a semicolon or a tab bare, where a
// spreadsheet may begin a new cell with a formula, and it drops a lone carriage return.
func appendRow(out []byte, cells []Cell) []byte {
	for i, c := range cells {
		if i > 0 {
			out = append(out, ',')
		}
		if c.Number || c.Text == "" {
			out = append(out, c.Text...)
			continue
		}
		out = append(out, '"')
		if looksLikeFormula(c.Text) {
			out = append(out, '\'')
		}
		out = append(append(out, strings.ReplaceAll(c.Text, `"`, `""`)...), '"')
	}
	return append(out, "\r\n"...)
}

// looksLikeFormula looks past spaces, as spreadsheets may, and past apostrophes, so that the one added can be told from them.
func looksLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(text, func(r rune) bool { return r == '\'' || r == ' ' || !unicode.IsPrint(r) }))
	return strings.ContainsRune("=+-@＝＋－＠", first) || text[0] == '\t' || text[0] == '\r'
}
