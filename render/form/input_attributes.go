package form

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sayso/render/locale"
)

// setAttributes sets what helps a person to fill an input in: keyboard, limits, options and hints.
func (b *binder) setAttributes(n *Node, p position, shown string) {
	fl := n.field
	if n.Widget == "" && (hasLines(shown) || hasLines(n.Text)) { // an input would drop the breaks
		n.Widget = Textarea
	}
	n.Input = Attributes{Type: "text", Placeholder: fl.placeholder, Currency: fl.currency, Autocomplete: p.purpose.autocomplete}
	switch fl.syntax {
	case numberText:
		b.setNumberAttributes(n)
	case dateText:
		n.Input.Type = "date"
	case timeText, dateTimeText:
		b.zoned = b.zoned || fl.format != ""
		n.Input.Type = "time"
		if fl.syntax == dateTimeText {
			n.Input.Type = "datetime-local"
		}
		if strings.Count(shown, ":") == 2 {
			n.Input.Step = "1"
		}
	case durationText:
		n.Note, n.Input.Verbatim = b.Locale.T("note.duration"), true
	case colorText:
		n.Note, n.Input.Verbatim = b.Locale.T("note.example", "Example", "#0b6bcb"), true
	case jsonText:
		n.Note, n.Input.Verbatim = b.Locale.T("note.json"), true
	case plainText:
		b.setTextAttributes(n, p, shown)
	}
	if fl.syntax == dateText || fl.syntax == timeText || fl.syntax == dateTimeText || n.Widget == Slider {
		n.Invalid = b.formatMessage(fl)
	}
	if example, _ := b.show(fl, fl.example); example != "" && n.Note == "" && n.Input.Type != "date" && len(n.Options) == 0 {
		n.Note = b.Locale.T("note.example", "Example", example)
	}
}

func (b *binder) setTextAttributes(n *Node, p position, shown string) {
	fl := n.field
	switch format := cmp.Or(fl.format, p.purpose.autocomplete); format {
	case "email", "idn-email":
		// Not type=email, with which Chromium posts straße.example as strasse.example.
		n.Input.Mode, n.Input.Autocomplete, n.Input.Verbatim = "email", "email", true
	case "tel", "phone", "e164":
		n.Input.Type, n.Input.Autocomplete = "tel", "tel"
	case "uri", "url", "iri":
		n.Input.Mode, n.Input.Verbatim = "url", true
	default:
		n.Input.Verbatim = fl.format != "" && fl.format != "textarea"
	}
	if places := b.places(n.Widget); places != nil {
		n.Input.Autocomplete = map[Widget]string{Country: "country", Language: "language"}[n.Widget]
		if shown != "" && !slices.ContainsFunc(places, func(p locale.Place) bool { return p.Code == shown }) {
			places = append([]locale.Place{{Code: shown, Name: shown}}, places...)
		}
		for _, place := range places {
			n.Options = append(n.Options, Option{Value: place.Code, Label: place.Name, Chosen: place.Code == n.Text})
		}
		n.Widget = Select
		return
	}
	roomy := p.purpose.long && fl.format == "" && !fl.hasPattern() && (fl.maxLength < 0 || fl.maxLength >= longText)
	if roomy || hasLines(fl.example.Str()) {
		n.Widget = Textarea
	}
	if n.Widget == Textarea && fl.maxLength > 0 {
		n.Note = b.Locale.T("note.length", "Count", fl.maxLength)
	}
}

func hasLines(text string) bool { return strings.ContainsAny(text, "\r\n") }

func (b *binder) places(w Widget) []locale.Place {
	switch w {
	case Country:
		return b.Locale.Countries()
	case Language:
		return b.Locale.Languages()
	case TimeZone:
		return locale.Zones()
	default:
		return nil
	}
}

func (b *binder) setNumberAttributes(n *Node) {
	fl := n.field
	n.Input.Autocomplete = ""
	switch n.Widget {
	case Rating, Radio, Select:
		for i := fl.low.Num().Int64(); i <= fl.high.Num().Int64(); i++ {
			text := strconv.FormatInt(i, 10)
			n.Options = append(n.Options, Option{Value: text, Label: text, Chosen: text == n.Text})
		}
		return
	case Slider:
		n.Input.Type, n.Input.Min, n.Input.Max, n.Input.Step = "number", decimal(fl.low), decimal(fl.high), "any"
		if fl.step != nil {
			n.Input.Step = decimal(fl.step)
		} else if fl.types == tInteger {
			n.Input.Step = "1"
		}
	default:
	}
	// A phone's number keypad has no minus, so it is used only where negatives are not expected.
	negatives := fl.low != nil && fl.low.Sign() < 0 || fl.high != nil && fl.high.Sign() <= 0
	if !negatives && (fl.types&tString == 0 || !fl.takesText("x")) {
		n.Input.Mode, n.Input.Signed = "decimal", fl.low == nil
		if fl.whole() {
			n.Input.Mode = "numeric"
		}
	}
	n.Note = b.rangeNote(fl)
}
