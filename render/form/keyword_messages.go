package form

import (
	"cmp"
	"strings"

	"sayso/render/schema"
)

// keywordMessage is the message for a keyword of s that the value at n fails.
func (b *binder) keywordMessage(n *Node, s *schema.Schema, keyword string) string {
	t, fl := b.Locale.T, n.field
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
	case "formatMinimum", "formatMaximum", "formatExclusiveMinimum", "formatExclusiveMaximum":
		return b.timeLimitMessage(s, keyword)
	case "multipleOf":
		if digits := decimal(s.MultipleOf); strings.TrimLeft(digits, "0.") == "1" && digits != "1" {
			return t("error.decimals", "Count", len(digits)-len("0."))
		}
		return t("error.multiple", "Step", b.number(s.MultipleOf))
	case "minLength", "maxLength", "minItems", "maxItems", "additionalItems", "minProperties", "maxProperties":
		return b.countMessage(n, s, keyword)
	case "uniqueItems":
		return t("error.unique")
	case "minContains", "maxContains":
		return b.containsMessage(s, keyword)
	case "required", "dependentRequired", "dependencies":
		return t("error.incomplete")
	}
	if s.Never() {
		return t("error.unwanted")
	}
	if n.Kind == Group || n.Kind == List {
		return t("error.combination")
	}
	return t("error.value")
}

// countMessage is for too few or too many characters, items or fields.
func (b *binder) countMessage(n *Node, s *schema.Schema, keyword string) string {
	t, counted := b.Locale.T, "error.items"
	if n.Kind == Many || n.Kind == Ranked {
		counted = "error.options"
	}
	switch keyword {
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
		return t(counted+".max", "Count", len(s.Prefix))
	case "minProperties":
		return t("error.fields.min", "Number", s.MinProperties)
	default:
		return t("error.fields.max", "Number", s.MaxProperties)
	}
}

func (b *binder) typeMessage(n *Node, s *schema.Schema) string {
	switch allowed := allowedTypes([]*schema.Schema{s}) &^ tNull; {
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
func (b *binder) limitMessage(s *schema.Schema, keyword string) string {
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

func (b *binder) containsMessage(s *schema.Schema, keyword string) string {
	wanted := b.form.field(setOf(s.Contains))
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
