package form

import (
	"fmt"
	"math/big"
	"regexp"

	"sayso/render/jsontree"
)

var currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)

func (f *Form) takeHints(fl *field) {
	warn := func(format string, args ...any) { fl.warnings = append(fl.warnings, fmt.Sprintf(format, args...)) }
	for _, p := range fl.parts {
		for _, hints := range []*jsontree.Value{p.Raw.Get("x-sayso"), p.Raw.Get("x-runitby")} {
			if hints != nil && !hints.Is(jsontree.Object) {
				warn(`Hints are an object such as {"widget":"radio"}, so %s has no effect.`, hints.Kind)
			}
			for _, m := range hints.Members() {
				if m.Key != "widget" && m.Key != "currency" && m.Key != "placeholder" {
					warn("The hint %q is unknown and has no effect. The hints are widget, currency and placeholder.", m.Key)
				}
			}
		}
	}
	if placeholder := fl.hint("placeholder"); placeholder != nil && (fl.kind != Input || fl.placeholder == "") {
		warn("The placeholder hint is text for a field that the person types in, so it has no effect here.")
	}
	if code := fl.hint("currency"); currencyCode.MatchString(code.Str()) && fl.syntax == numberText {
		fl.currency, fl.widget = code.Text, ""
	} else if code != nil {
		warn("The currency hint is a code such as EUR on a number, so it has no effect here.")
	}
	if asked := fl.hint("widget"); asked != nil && !fl.asks() {
		if fits := f.takeWidget(fl, Widget(asked.Str())); fits != "" {
			warn("The widget %s %s, so the plain control is drawn.", asked.JSON(), fits)
		}
	}
}

// takeWidget applies a widget hint. If it cannot, it says what the widget is for.
func (f *Form) takeWidget(fl *field, w Widget) string {
	text := fl.kind == Input && fl.syntax == plainText
	var fits bool
	var purpose string
	switch w {
	case Textarea:
		fits, purpose = text, "a string"
	case Radio, Select:
		fits, purpose = fl.kind == One && fl.widget != Checkbox || fl.scale() > 0 && fl.scale() <= 101, "an enum"
	case YesNo:
		fits, purpose = fl.kind == One && fl.yesOrNo(), "a boolean"
	case Chips, Slots, Rank:
		fits, purpose = fl.kind == Many, "an array of enum items"
	case Slider:
		fits, purpose = fl.types.only(tNumber) && fl.kind == Input && fl.low != nil && fl.high != nil, "a number with a minimum and a maximum"
	case Rating:
		fits, purpose = fl.fitRating(), "an integer with a minimum and a maximum at most 10 apart"
	case DateRange:
		fits, purpose = f.fitDateRange(fl), "an array of dates"
	case Location:
		fits, purpose = fl.kind == Group && fl.byKey["latitude"] != nil && fl.byKey["longitude"] != nil, "an object with latitude and longitude, or with no properties"
	case Color:
		fits, purpose = (text || fl.syntax == colorText) && fl.takesText("#0b6bcb"), "a string"
	case Country, Language, TimeZone:
		sample := map[Widget]string{Country: "DE", Language: "de", TimeZone: "Europe/Berlin"}[w]
		fits, purpose = text && fl.takesText(sample) || fl.kind == One && fl.types&tString != 0, "a string"
	case Upload:
		fits, purpose = text || fl.kind == File || fl.kind == List && fl.item != nil && f.field(*fl.item).types == tString, "a string, or an array of strings"
	default:
		return "is unknown"
	}
	if !fits {
		return "fits " + purpose
	}
	fl.widget = w
	switch {
	case w == Rank:
		fl.kind = Ranked
	case w == Color:
		fl.syntax = colorText
	case w == Upload && fl.kind == Input:
		fl.kind = File
	case w == Upload && fl.kind == List:
		fl.item = new(fl.item.with(f.graph.File))
	}
	return ""
}

// fitRating also takes a number, or an integer with no range, as one to five.
func (fl *field) fitRating() bool {
	if fl.kind != Input || !fl.types.only(tNumber) {
		return false
	}
	whole := field{types: tInteger, bounds: fl.bounds}
	if whole.low == nil {
		whole.low = big.NewRat(1, 1)
	}
	if whole.high == nil {
		whole.high = big.NewRat(5, 1)
	}
	if n := whole.scale(); n < 2 || n > mostScale {
		return false
	}
	fl.bounds = whole.bounds
	return true
}

func (f *Form) fitDateRange(fl *field) bool {
	if fl.kind != List || fl.minItems > 2 || fl.maxItems >= 0 && fl.maxItems < 2 {
		return false
	}
	ends := fl.prefix
	if len(ends) == 0 && fl.item != nil {
		ends = []set{*fl.item, *fl.item}
	}
	if len(ends) != 2 || !every(ends, func(s set) bool { return f.field(s).syntax == dateText }) {
		return false
	}
	fl.prefix, fl.item, fl.minItems = ends, nil, 2
	return true
}
