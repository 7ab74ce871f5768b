package form

import (
	"math/big"
	"slices"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

// Kind is how a node takes its value.
type Kind uint8

// The kinds of node.
const (
	Absent Kind = iota // nothing is drawn
	Input              // one text, number or date
	One                // one of the options
	Many               // some of the options
	Ranked             // some of the options, in an order
	File
	Fixed // a value that is only shown
	Group
	List
)

// Widget is how a node looks. The empty Widget is its kind's plain look.
type Widget string

// The widgets that a schema can ask for.
const (
	Textarea  Widget = "textarea"
	Radio     Widget = "radio"
	Select    Widget = "select"
	Chips     Widget = "chips"
	YesNo     Widget = "yesno"
	Slider    Widget = "slider"
	Rating    Widget = "rating"
	Rank      Widget = "rank"
	Slots     Widget = "slots"
	DateRange Widget = "daterange"
	Location  Widget = "location"
	Color     Widget = "color"
	Country   Widget = "country"
	Language  Widget = "language"
	TimeZone  Widget = "timezone"
	Upload    Widget = "file"
)

// The widgets that only Sayso chooses.
const (
	Checkbox Widget = "checkbox" // a single box to tick
	JSONBox  Widget = "json"
	Bare     Widget = "bare"  // a group that its first child speaks for
	Entry    Widget = "entry" // a key and its value
	Section  Widget = "section"
)

const (
	mostRadios = 7
	mostScale  = 11 // 0 to 10
	longText   = 200
)

// array is the part of a field that describes an array.
type array struct {
	prefix []set
	item   *set // nil where there is nothing after the prefix
}

// chooseControl settles the field's kind and widget: first the plain ones for
// its schema, then those of its hint if that fits.
func (f *Form) chooseControl(fl *field) {
	switch {
	case fl.forbidden():
	case fl.options != nil:
		fl.chooseForOptions()
	case fl.types == 0:
		fl.kind, fl.options = Fixed, []schema.Option{schema.NewOption(&jsontree.Value{})}
	case fl.asks() && fl.types != tObject:
	case fl.types == tBoolean:
		fl.options = schema.AllowedOptions([]schema.Option{schema.NewOption(jsontree.NewBool(true)), schema.NewOption(jsontree.NewBool(false))}, fl.parts)
		fl.chooseForOptions()
	case fl.types == tObject:
		fl.kind = Group
	case fl.types == tArray:
		f.chooseForArray(fl)
	case fl.types == tString:
		fl.chooseForString()
	case fl.types.only(tString | tNumber):
		fl.kind, fl.syntax = Input, numberText
		if n := fl.scale(); n >= 3 && n <= mostScale && fl.low.Cmp(big.NewRat(1, 1)) <= 0 && fl.low.Sign() >= 0 {
			fl.widget = Rating
		}
	default:
		fl.kind, fl.widget, fl.syntax = Input, JSONBox, jsonText
	}
	f.takeHints(fl)
}

func (fl *field) chooseForOptions() {
	worthPicking := func(o schema.Option) bool { return !isNull(o.Value) || o.Title != "" } // leaving it empty stands for null
	if len(fl.options) > 1 && !every(fl.options, worthPicking) {
		fl.options = slices.DeleteFunc(slices.Clone(fl.options), func(o schema.Option) bool { return !worthPicking(o) })
	}
	switch {
	case len(fl.options) == 0:
	case len(fl.options) == 1 && fl.options[0].Value.True():
		fl.kind, fl.widget = One, Checkbox
	case len(fl.options) == 1 && (isConst(fl.parts) || isNull(fl.options[0].Value)):
		fl.kind = Fixed
	case fl.yesOrNo() && every(fl.options, func(o schema.Option) bool { return o.Title == "" }):
		fl.kind, fl.widget = One, YesNo
	case len(fl.options) <= mostRadios:
		fl.kind, fl.widget = One, Radio
	default:
		fl.kind, fl.widget = One, Select
	}
}

func (fl *field) yesOrNo() bool {
	return len(fl.options) == 2 && every(fl.options, func(o schema.Option) bool { return o.Value.Is(jsontree.Bool) })
}

func (fl *field) chooseForString() {
	fl.kind, fl.syntax = Input, syntaxOf(fl.format)
	switch {
	case isFileFormat(fl.format):
		fl.kind, fl.widget = File, Upload
	case fl.format == "color":
		fl.widget = Color
	case fl.isDocument() || fl.format == "" && fl.maxLength > longText && !fl.hasPattern():
		fl.widget = Textarea
	case fl.format != "" || !fl.hasPattern():
	// A pattern alone can still mean a date or a time, as zod writes them.
	case fl.takesText("2027-03-31") && !fl.takesText("2027-03") && !fl.takesText("2027-03-3x"):
		fl.syntax = dateText
	case (fl.takesText("23:59") || fl.takesText("23:59:59")) && !fl.takesText("23:5") && !fl.takesText("23:59:5") && !fl.takesText("99:59") && !fl.takesText("99:59:59"):
		fl.syntax = timeText
	}
}

// isDocument reports whether a string is said to hold prose or code, which takes several lines.
func (fl *field) isDocument() bool {
	mediaType := annotation(fl.parts, "contentMediaType").Str()
	return strings.HasPrefix(mediaType, "text/") || mediaType == "application/json" ||
		slices.Contains([]string{"textarea", "multiline", "markdown", "html", "xml", "json", "json-string", "yaml", "csv", "sql"}, fl.format)
}

func (fl *field) hasPattern() bool {
	return slices.ContainsFunc(fl.parts, func(p *schema.Schema) bool { return p.Pattern != nil })
}

func (fl *field) matches(text string) bool {
	return every(fl.parts, func(p *schema.Schema) bool { return p.Pattern == nil || p.Pattern.Matches(text) })
}

func (fl *field) takesText(text string) bool {
	return schema.Accepts(fl.schemas, jsontree.NewString(text))
}

// scale returns how many whole numbers the field allows, or 0 if it is no such range.
func (fl *field) scale() int64 {
	wholeSteps := fl.step == nil || fl.step.Cmp(big.NewRat(1, 1)) == 0
	if fl.low == nil || fl.high == nil || !fl.low.IsInt() || !fl.high.IsInt() || fl.aboveLow || fl.belowHigh || !wholeSteps || fl.types != tInteger {
		return 0
	}
	return fl.high.Num().Int64() - fl.low.Num().Int64() + 1
}

func (f *Form) chooseForArray(fl *field) {
	fl.kind = List
	length := 0
	for _, p := range fl.parts {
		length = max(length, len(p.Prefix))
	}
	at := func(i int) (s set) {
		for _, p := range fl.parts {
			if i < len(p.Prefix) {
				s = s.with(p.Prefix[i])
			} else if p.Items != nil {
				s = s.with(p.Items)
			}
		}
		return s
	}
	for i := range length {
		fl.prefix = append(fl.prefix, at(i))
	}
	rest := at(length)
	if len(rest.schemas) == 0 && length == 0 {
		rest = setOf(f.graph.Anything)
	}
	parts, _ := partsOf(rest.schemas)
	if len(parts) == 0 || allowedTypes(parts) == 0 {
		return
	}
	fl.item = &rest
	if length > 0 || likelyTypes(parts)&^tNull == tArray || slices.ContainsFunc(parts, func(p *schema.Schema) bool { return p.Recursive }) {
		return
	}
	if item := f.field(rest); item.kind == One && item.types != tBoolean && len(item.options) >= fl.minItems {
		fl.kind, fl.options = Many, item.options
	}
}
