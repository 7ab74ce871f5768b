package form

import (
	"slices"
	"strconv"
	"strings"

	"sayso/render/locale"
)

// addAids gives an input what helps a person to fill it in: keyboard, limits, options and hints.
func (b *binder) addAids(n *Node, p position, shown string) {
	fl := n.field
	if n.Widget == "" && (hasLines(shown) || hasLines(n.Text)) { // an input would drop the breaks
		n.Widget = Textarea
	}
	n.attributes = fl.attributesFor(p.purpose)
	switch fl.syntax {
	case numberText:
		b.addNumberAids(n)
	case dateText:
	case timeText, dateTimeText:
		b.zoned = b.zoned || fl.format != ""
		if strings.Count(shown, ":") == 2 {
			n.OwnAttributes().Step = "1"
		}
	case durationText:
		n.Note = b.Locale.T("note.duration")
	case colorText:
		n.Note = b.Locale.T("note.example", "Example", "#0b6bcb")
	case jsonText:
		n.Note = b.Locale.T("note.json")
	case plainText:
		b.addTextAids(n, p, shown)
	}
	if fl.syntax == dateText || fl.syntax == timeText || fl.syntax == dateTimeText || n.Widget == Slider {
		n.Invalid = b.formatMessage(fl)
	}
	if example, _ := b.show(fl, fl.example); example != "" && n.Note == "" && fl.syntax != dateText && len(n.Options) == 0 {
		n.Note = b.Locale.T("note.example", "Example", example)
	}
}

func (b *binder) addTextAids(n *Node, p position, shown string) {
	fl := n.field
	if places := b.places(n.Widget); places != nil {
		if shown != "" && !slices.ContainsFunc(places, func(p locale.Place) bool { return p.Code == shown }) {
			places = append([]locale.Place{{Code: shown, Name: shown}}, places...)
		}
		n.Options = make([]Option, len(places))
		for i, place := range places {
			n.Options[i] = Option{Value: place.Code, Label: place.Name, Chosen: place.Code == n.Text}
		}
		n.Widget = Select
		return
	}
	roomy := p.purpose.long && fl.format == "" && !fl.hasPattern() && (fl.maxLength < 0 || fl.maxLength >= longText)
	if roomy || hasLines(fl.example.Str()) {
		n.Widget = Textarea
	}
	if n.Widget == Textarea {
		n.Note = b.limitNote(fl)
	}
}

// hasLines does not use ContainsAny, which takes many times as long over prose.
func hasLines(text string) bool { return strings.Contains(text, "\n") || strings.Contains(text, "\r") }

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

// offersScale reports whether a number is picked from all that its range has, rather than typed.
func (fl *field) offersScale() bool {
	return fl.widget == Rating || fl.widget == Radio || fl.widget == Select
}

func (b *binder) addNumberAids(n *Node) {
	fl := n.field
	if !fl.offersScale() {
		n.Note = b.limitNote(fl)
		return
	}
	for i := fl.low.Num().Int64(); i <= fl.high.Num().Int64(); i++ {
		text := strconv.FormatInt(i, 10)
		n.Options = append(n.Options, Option{Value: text, Label: text, Chosen: text == n.Text})
	}
}
