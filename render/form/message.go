package form

import (
	"cmp"
	"math/big"
	"strings"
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

// formatMessage says what kind of thing the field takes.
func (b *binder) formatMessage(fl *field) string {
	if fl.syntax == numberText {
		return b.rangeMessage(fl)
	}
	id := cmp.Or(
		map[syntax]string{dateText: "date", timeText: "time", dateTimeText: "datetime", durationText: "duration", colorText: "color"}[fl.syntax],
		map[string]string{
			"email": "email", "idn-email": "email", "uri": "uri", "url": "uri", "iri": "uri", "uuid": "uuid",
			"hostname": "hostname", "idn-hostname": "hostname", "ipv4": "ipv4", "ipv6": "ipv6", "tel": "tel", "phone": "tel", "e164": "e164",
		}[fl.format])
	if id != "" {
		return b.Locale.T("error." + id)
	}
	if example, _ := b.show(fl, fl.example); example != "" || fl.placeholder != "" {
		return b.Locale.T("error.format.example", "Example", cmp.Or(example, fl.placeholder))
	}
	return b.Locale.T("error.format")
}

func (b *binder) number(r *big.Rat) string { return b.Locale.Number(decimal(r)) }

// rangeID names the field's range among the messages, with its arguments.
func (b *binder) rangeID(fl *field) (string, []any) {
	var id string
	var args []any
	if fl.low != nil {
		id, args = map[bool]string{false: ".min", true: ".above"}[fl.aboveLow], []any{"Min", b.number(fl.low)}
	}
	if fl.high != nil {
		id += map[bool]string{false: ".max", true: ".below"}[fl.belowHigh]
		args = append(args, "Max", b.number(fl.high))
	}
	return id, args
}

func (b *binder) rangeMessage(fl *field) string {
	id, args := b.rangeID(fl)
	if id == "" && fl.whole() {
		return b.Locale.T("error.whole")
	}
	return b.Locale.T("error.number"+id, args...)
}

func (b *binder) rangeNote(fl *field) string {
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

// complaint is the message for a keyword of s that the value at n fails.
func (b *binder) complaint(n *Node, s *schema, keyword string) string {
	t, fl := b.Locale.T, n.field
	counted := "error.items"
	if n.Kind == Many || n.Kind == Ranked {
		counted = "error.options"
	}
	switch keyword {
	case "type":
		return b.typeMessage(n, s)
	case "enum", "const":
		if n.Widget == Checkbox {
			return t("error.tick")
		}
		return t("error.option")
	case "format", "pattern":
		return b.formatMessage(fl)
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum":
		if id, _ := b.rangeID(fl); id == "" || !fl.has[s] {
			return b.limitMessage(s, keyword)
		}
		return b.rangeMessage(fl)
	case "multipleOf":
		if digits := decimal(s.MultipleOf); strings.TrimLeft(digits, "0.") == "1" && digits != "1" {
			return t("error.decimals", "Count", len(digits)-len("0."))
		}
		return t("error.multiple", "Step", b.number(s.MultipleOf))
	case "minLength", "maxLength":
		if s.MinLength == s.MaxLength {
			return t("error.length.exactly", "Count", s.MinLength)
		}
		if keyword == "minLength" {
			return t("error.length.min", "Count", s.MinLength)
		}
		return t("error.length.max", "Count", s.MaxLength)
	case "minItems":
		return t(counted+".min", "Count", s.MinItems)
	case "maxItems":
		return t(counted+".max", "Count", s.MaxItems)
	case "additionalItems":
		return t(counted+".max", "Count", len(s.prefix))
	case "uniqueItems":
		return t("error.unique")
	case "minProperties":
		return t("error.fields.min", "Number", s.MinProperties)
	case "maxProperties":
		return t("error.fields.max", "Number", s.MaxProperties)
	case "minContains", "maxContains":
		return b.containsMessage(s, keyword)
	case "required", "dependentRequired", "dependencies":
		return t("error.incomplete")
	}
	if s.never() {
		return t("error.unwanted")
	}
	if n.Kind == Group || n.Kind == List {
		return t("error.combination")
	}
	return t("error.value")
}

func (b *binder) typeMessage(n *Node, s *schema) string {
	switch allowed := allowedTypes([]*schema{s}) &^ tNull; {
	case allowed == tInteger && n.value.Rat() != nil:
		return b.Locale.T("error.whole")
	case allowed.only(tNumber) && n.field.syntax == numberText:
		return b.rangeMessage(n.field)
	case allowed.only(tNumber):
		return b.Locale.T("error.number")
	case allowed == tBoolean:
		return b.Locale.T("error.yesno")
	case allowed == tString:
		return b.Locale.T("error.text")
	case allowed == tArray:
		return b.Locale.T("error.list")
	case allowed == tObject:
		return b.Locale.T("error.group")
	}
	return b.Locale.T("error.value")
}

// limitMessage is for a limit that the field does not show.
func (b *binder) limitMessage(s *schema, keyword string) string {
	switch keyword {
	case "minimum":
		return b.Locale.T("error.number.min", "Min", b.number(s.Minimum))
	case "exclusiveMinimum":
		return b.Locale.T("error.number.above", "Min", b.number(s.ExclusiveMinimum))
	case "maximum":
		return b.Locale.T("error.number.max", "Max", b.number(s.Maximum))
	}
	return b.Locale.T("error.number.below", "Max", b.number(s.ExclusiveMaximum))
}

func (b *binder) containsMessage(s *schema, keyword string) string {
	wanted := b.form.field(setOf(b.form.graph.byLocation[s.Contains.Location]))
	var labels []string
	for _, o := range wanted.options {
		labels = append(labels, b.optionLabel(o, ""))
	}
	what := cmp.Or(wanted.title, wanted.description, strings.Join(labels, " / "))
	switch {
	case what == "":
		return b.Locale.T("error.combination")
	case keyword == "minContains":
		return b.Locale.T("error.contains.min", "Number", s.MinContains, "What", what)
	}
	return b.Locale.T("error.contains.max", "Number", s.MaxContains, "What", what)
}
