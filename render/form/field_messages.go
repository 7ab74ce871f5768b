package form

import (
	"cmp"
	"math/big"
)

// missing is the message for a node that must be answered and is not.
func (b *binder) missing(n *Node) string {
	switch {
	case n.Widget == Checkbox:
		return b.Locale.T("error.tick")
	case n.Widget == YesNo:
		return b.Locale.T("error.yesno")
	case n.Kind == One, n.Kind == Input && len(n.Options) > 0 && n.field.syntax == plainText:
		return b.Locale.T("error.choose")
	case n.Kind == File:
		return b.Locale.T("error.file")
	case n.Kind == Input && n.field.syntax != plainText && n.field.syntax != jsonText:
		return b.formatMessage(n.field)
	}
	return b.Locale.T("error.required")
}

var (
	syntaxMessages = map[syntax]string{
		dateText: "error.date", timeText: "error.time", dateTimeText: "error.datetime", durationText: "error.duration", colorText: "error.color",
	}
	formatMessages = map[string]string{
		"email": "error.email", "idn-email": "error.email", "uri": "error.uri", "url": "error.uri", "iri": "error.uri",
		"hostname": "error.hostname", "idn-hostname": "error.hostname", "ipv4": "error.ipv4", "ipv6": "error.ipv6",
		"uuid": "error.uuid", "tel": "error.tel", "phone": "error.tel", "e164": "error.e164",
	}
)

// formatMessage says what kind of thing the field takes.
func (b *binder) formatMessage(fl *field) string {
	if fl.syntax == numberText {
		return b.rangeMessage(fl)
	}
	id := cmp.Or(syntaxMessages[fl.syntax], formatMessages[fl.format])
	if id != "" {
		return b.Locale.T(id)
	}
	if example, _ := b.show(fl, fl.example); example != "" || fl.placeholder != "" {
		return b.Locale.T("error.format.example", "Example", cmp.Or(example, fl.placeholder))
	}
	return b.Locale.T("error.format")
}

func (b *binder) number(r *big.Rat) string { return b.Locale.Number(decimal(r)) }

// rangeID names the field's range among the messages, with its arguments.
func (b *binder) rangeID(fl *field) (id string, args []any) {
	if fl.low != nil {
		id, args = ".min", []any{"Min", b.number(fl.low)}
		if fl.aboveLow {
			id = ".above"
		}
	}
	switch {
	case fl.high == nil:
		return id, args
	case fl.belowHigh:
		id += ".below"
	default:
		id += ".max"
	}
	return id, append(args, "Max", b.number(fl.high))
}

func (b *binder) rangeMessage(fl *field) string {
	id, args := b.rangeID(fl)
	if id == "" && fl.whole() {
		return b.Locale.T("error.whole")
	}
	return b.Locale.T("error.number"+id, args...)
}

// limitNote tells a number's range or a text's length. It is kept for the last locale, since wording it takes longer than the rest of the field.
func (b *binder) limitNote(fl *field) string {
	if fl.notedFor != *b.Locale {
		fl.notedFor, fl.limitNote = *b.Locale, b.wordLimit(fl)
	}
	return fl.limitNote
}

func (b *binder) wordLimit(fl *field) string {
	if fl.syntax == plainText && fl.maxLength > 0 {
		return b.Locale.T("note.length", "Count", fl.maxLength)
	}
	if fl.syntax != numberText {
		return ""
	}
	if id, args := b.rangeID(fl); id == ".min.max" {
		return b.Locale.T("note.range", args...)
	}
	return ""
}

// countNote says how many options or items are wanted.
func (b *binder) countNote(fl *field, what string) string {
	switch {
	case fl.maxItems > 0 && fl.minItems == fl.maxItems:
		return b.Locale.T("note."+what+".exactly", "Number", fl.maxItems)
	case fl.maxItems > 0 && fl.minItems > 1:
		return b.Locale.T("note."+what+".between", "Min", fl.minItems, "Max", fl.maxItems)
	case fl.maxItems > 0:
		return b.Locale.T("note."+what+".max", "Number", fl.maxItems)
	case fl.minItems > 1:
		return b.Locale.T("note."+what+".min", "Number", fl.minItems)
	}
	return ""
}
