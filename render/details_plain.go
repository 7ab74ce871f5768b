package render

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"sayso/render/jsontree"
	"sayso/render/listing"
)

// PlainValue writes JSON for a person who gets only text, as in a chat. It is indented JSON, except that
// a string of several lines is written as lines, and a pair of such strings as a diff.
func PlainValue(v *jsontree.Value) string {
	var out strings.Builder
	writeValue(&out, v, "\n")
	return out.String()
}

// PlainJSON returns a value's encoding, with an escape for each character that cannot be seen,
// and for the bracket with which such a character is named elsewhere.
func PlainJSON(v *jsontree.Value) string {
	var out strings.Builder
	for _, r := range string(v.JSON()) {
		if !isUnseen(r) && r != '⟨' {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

func hasLines(v *jsontree.Value) bool { return strings.Contains(v.Str(), "\n") }

// writeValue takes as newline what starts a line at the value's depth.
func writeValue(out *strings.Builder, v *jsontree.Value, newline string) {
	inner := newline + "  "
	switch {
	case hasLines(v):
		writeLines(out, listing.Verbatim(v.Text), newline)
	case len(v.List()) > 0:
		out.WriteString("[")
		for i, item := range v.List() {
			out.WriteString(comma(i) + inner)
			writeValue(out, item, inner)
		}
		out.WriteString(newline + "]")
	case len(v.Members()) > 0:
		out.WriteString("{")
		for i, e := range entriesOf(v) {
			out.WriteString(comma(i) + inner)
			writeEntry(out, e, inner)
		}
		out.WriteString(newline + "}")
	default:
		out.WriteString(PlainJSON(v))
	}
}

func comma(index int) string {
	if index == 0 {
		return ""
	}
	return ","
}

func writeEntry(out *strings.Builder, e entry, newline string) {
	quoted := func(key string) string { return PlainJSON(jsontree.NewString(key)) }
	if e.New != nil && (hasLines(e.Value) || hasLines(e.New.Value)) {
		fmt.Fprintf(out, "-%s +%s: ", quoted(e.Key), quoted(e.New.Key))
		writeLines(out, listing.Compare(e.Value.Text, e.New.Value.Text), newline)
		return
	}
	out.WriteString(quoted(e.Key) + ": ")
	writeValue(out, e.Value, newline)
	if e.New != nil {
		out.WriteString("," + newline)
		writeEntry(out, entry{Member: *e.New}, newline)
	}
}

// writeLines puts a bar before each line, so that none can pass for the end of the string or for another member.
func writeLines(out *strings.Builder, l listing.Listing, newline string) {
	signs := map[listing.Kind]string{listing.Removed: "-|", listing.Added: "+|", listing.Kept: " |", listing.Plain: " |"}
	out.WriteString(`"""`)
	if l.AllCRLF {
		out.WriteString(" CRLF")
	}
	for _, line := range l.Lines {
		out.WriteString(newline + signs[line.Kind] + " " + plainLine(line.Text) + plainEnd(line))
	}
	out.WriteString(newline + `"""`)
}

// plainLine names what cannot be seen in a line, the white space at its end, and an arrow that would pass for a line break.
func plainLine(text string) string {
	body := strings.TrimRight(text, " \t")
	var out strings.Builder
	plain := func(s string) { out.WriteString(strings.ReplaceAll(s, "↵", codePoint('↵'))) }
	for i, stretch := range strings.Split(body, "\t") {
		if i > 0 {
			out.WriteByte('\t')
		}
		markUnseen(stretch, plain, func(name string) { out.WriteString(name) })
	}
	for _, r := range text[len(body):] {
		out.WriteString(codePoint(r))
	}
	return out.String()
}

func plainEnd(line listing.Line) string {
	switch {
	case !line.ShowEnd:
		return ""
	case line.End == listing.CRLF:
		return "↵CRLF"
	}
	return "↵"
}
