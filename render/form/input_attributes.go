package form

import "cmp"

// Attributes describe an Input to the browser.
type Attributes struct {
	Type, Mode, Autocomplete string
	Placeholder              string
	Currency                 string
	Part                     string // of a location
	Min, Max, Step           string
	Accept                   string // of a File: the types to offer
	FileName                 string // of a File: the name that it is posted under
	MaxBytes                 int64
	Multiple                 bool // of a File: it is a row, and further files get rows of their own
	Signed                   bool // a minus is allowed, which number keypads lack
	Verbatim                 bool // no capitals or corrections
}

// Input returns the attributes of the node's control. They are empty unless it is an Input or a File.
func (n *Node) Input() Attributes {
	if n.attributes == nil {
		return Attributes{}
	}
	return *n.attributes
}

// OwnAttributes returns attributes that can be changed for this node alone.
func (n *Node) OwnAttributes() *Attributes {
	n.attributes = new(n.Input())
	return n.attributes
}

// attributesFor returns those that the field's inputs share. Nearly every field has one purpose, so they are kept for the last.
func (fl *field) attributesFor(use purpose) *Attributes {
	if fl.attributes == nil || fl.attributesUse != use {
		fl.attributes, fl.attributesUse = fl.newAttributes(use), use
	}
	return fl.attributes
}

func (fl *field) newAttributes(use purpose) *Attributes {
	a := &Attributes{Type: "text", Placeholder: fl.placeholder, Currency: fl.currency, Autocomplete: use.autocomplete}
	switch fl.syntax {
	case numberText:
		a.setForNumber(fl)
	case dateText:
		a.Type = "date"
	case timeText:
		a.Type = "time"
	case dateTimeText:
		a.Type = "datetime-local"
	case durationText, colorText, jsonText:
		a.Verbatim = true
	case plainText:
		a.setForText(fl, use)
	}
	return a
}

func (a *Attributes) setForText(fl *field, use purpose) {
	switch cmp.Or(fl.format, use.autocomplete) {
	case "email", "idn-email":
		// Not type=email, with which Chromium posts straße.example as strasse.example.
		a.Mode, a.Autocomplete, a.Verbatim = "email", "email", true
	case "tel", "phone", "e164":
		a.Type, a.Autocomplete = "tel", "tel"
	case "uri", "url", "iri":
		a.Mode, a.Verbatim = "url", true
	default:
		a.Verbatim = fl.format != "" && fl.format != "textarea"
	}
	switch fl.widget {
	case Country:
		a.Autocomplete = "country"
	case Language:
		a.Autocomplete = "language"
	case TimeZone:
		a.Autocomplete = ""
	default:
	}
}

func (a *Attributes) setForNumber(fl *field) {
	a.Autocomplete = ""
	if fl.offersScale() {
		return
	}
	if fl.widget == Slider {
		a.Type, a.Min, a.Max, a.Step = "number", decimal(fl.low), decimal(fl.high), "any"
		if fl.step != nil {
			a.Step = decimal(fl.step)
		} else if fl.types == tInteger {
			a.Step = "1"
		}
	}
	// A phone's number keypad has no minus, so it is used only where negatives are not expected.
	negatives := fl.low != nil && fl.low.Sign() < 0 || fl.high != nil && fl.high.Sign() <= 0
	if !negatives && (fl.types&tString == 0 || !fl.takesText("x")) {
		a.Mode, a.Signed = "decimal", fl.low == nil
		if fl.whole() {
			a.Mode = "numeric"
		}
	}
}
