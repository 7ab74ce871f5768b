package form

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

// syntax is how an Input's text relates to its value.
type syntax uint8

const (
	plainText syntax = iota
	numberText
	dateText
	timeText
	dateTimeText
	durationText
	colorText
	jsonText
)

func syntaxOf(format string) syntax {
	switch format {
	case "date":
		return dateText
	case "time":
		return timeText
	case "date-time":
		return dateTimeText
	case "duration":
		return durationText
	case "color":
		return colorText
	}
	return plainText
}

func (b *binder) input(n *Node, p position) {
	shown, _ := b.show(n.field, p.start)
	n.Text = shown
	if !p.fresh {
		n.Text = validUTF8(b.post.Get(n.Name))
	}
	if b.DrawnZone != nil && shown != "" { // a time that was given stays the same instant
		drawn := binder{Env: Env{Locale: b.Locale, Now: b.Now, Zone: b.DrawnZone}}
		if before, _ := drawn.show(n.field, p.start); before == n.Text {
			n.Text = shown
		}
	}
	b.addAids(n, p, shown)
	if b.Verbatim && n.isFreeText() {
		n.readVerbatim(p, shown)
		return
	}

	text := typed.Tidy(n.Text)
	unchanged := text == typed.Tidy(shown)
	switch {
	case text == "":
	case unchanged && b.needsZone(n.field, p.start):
		n.touched = p.prefilled
		b.readInto(n, p.purpose, p.start.Text)
	case unchanged: // every digit, space and offset stays as it was given
		n.value, n.touched = p.start, p.prefilled
	case b.keepUnmatched(n, p):
		n.value = jsontree.NewString(n.Unmatched)
	case len(n.Options) > 0 && n.field.syntax == plainText && n.chosen() == nil:
		n.value, n.problem, n.touched = jsontree.NewString(text), b.Locale.T("error.option"), true
	default:
		n.touched = true
		b.readInto(n, p.purpose, text)
		if n.problem == "" && (n.field.syntax == dateText || n.field.syntax == dateTimeText) {
			b.askAboutYear(n)
		}
	}
}

func validUTF8(text string) string {
	if utf8.ValidString(text) { // many times as fast as ToValidUTF8 finds that out
		return text
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

// readInto gives a node the value that a text stands for, or a problem.
func (b *binder) readInto(n *Node, use purpose, text string) {
	n.value, n.problem = b.read(n.field, use, text)
	if n.problem != "" {
		n.value = jsontree.NewString(text) // it keeps its place among its neighbours
	}
}

// show returns the text for a value, and whether the control can hold it.
func (b *binder) show(fl *field, v *jsontree.Value) (string, bool) {
	switch {
	case v == nil || isNull(v):
		return "", true
	case fl.syntax == jsonText:
		return showJSON(v), true
	case v.Is(jsontree.Number) && fl.syntax == numberText:
		if fl.postsPlainNumber() {
			return decimal(v.Rat()), true
		}
		return b.Locale.Number(v.Text), true
	case !v.Is(jsontree.String) || fl.types&tString == 0, b.Verbatim && !survivesEditing(v.Text):
		return "", false
	}
	switch fl.syntax {
	case dateText, timeText, dateTimeText:
		return b.showTime(fl.syntax, v.Text)
	case durationText:
		return typed.ShowDuration(v.Text), true
	default:
		return strings.ReplaceAll(v.Text, "\x00", ""), true // HTML cannot carry it
	}
}

// read returns the value that a text stands for, or a message.
func (b *binder) read(fl *field, use purpose, text string) (*jsontree.Value, string) {
	var readings []string
	var problem string
	switch fl.syntax {
	case numberText:
		return b.readNumber(fl, use, text)
	case jsonText:
		return b.readJSON(text)
	case dateText:
		readings = dateSpellings(text)
	case timeText:
		readings = typed.Clock(text, b.today())
	case dateTimeText:
		readings, problem = b.momentSpellings(text)
	case durationText:
		readings = typed.Duration(text)
	case colorText:
		readings = typed.Color(text)
	case plainText:
		readings = fl.textSpellings(use, text)
	}
	if len(readings) == 0 {
		return nil, cmp.Or(problem, b.formatMessage(fl))
	}
	// Several spellings may mean the same, and a format or a pattern may take only one.
	readings = slices.Compact(readings)
	if len(readings) > 1 {
		if i := slices.IndexFunc(readings, fl.takesSpelling); i >= 0 {
			return jsontree.NewString(readings[i]), ""
		}
	}
	return jsontree.NewString(readings[0]), ""
}
