package form

import (
	"errors"
	"regexp"
	"strings"

	"sayso/render/jsontree"
	"sayso/render/typed"
)

var zeroPadded = regexp.MustCompile(`^0\d+$`)

// readNumber returns the number that a text stands for, or a message. Where a
// string would do too, what is no fitting number stays a string.
func (b *binder) readNumber(fl *field, use purpose, text string) (*jsontree.Value, string) {
	digits, foreign := typed.Visible(text), ""
	if fl.currency != "" {
		digits, foreign = typed.Amount(text, fl.currency)
	}
	if foreign != "" {
		return nil, b.Locale.T("error.currency", "Currency", fl.currency, "Typed", foreign)
	}
	literal, err := typed.Number(digits, b.Locale.Marks, fl.whole())
	if (fl.postsPlainNumber() || use.coordinate) && isJSONNumber(digits) {
		literal, err = digits, nil
	}
	if errors.Is(err, typed.ErrAmbiguous) {
		return nil, b.askWhichNumber(fl, digits)
	}
	number, _ := jsontree.Parse([]byte(literal))
	fits := number != nil && fl.types&typeOf(number) != 0 && !zeroPadded.MatchString(typed.Visible(text))
	switch {
	case !fits && fl.types&tString != 0 && fl.takesText(typed.WithoutStrayMarks(text)):
		return jsontree.NewString(typed.WithoutStrayMarks(text)), ""
	case number == nil:
		return nil, b.rangeMessage(fl)
	}
	return number, ""
}

// postsPlainNumber is true where the browser writes the number, not the person.
func (fl *field) postsPlainNumber() bool { return fl.widget != "" }

func (fl *field) whole() bool { return fl.types&tFraction == 0 }

func isJSONNumber(text string) bool {
	v, _ := jsontree.Parse([]byte(text))
	return v.Is(jsontree.Number)
}

// askWhichNumber offers both readings of a text such as 1,234, each spelt so that it has only one.
func (b *binder) askWhichNumber(fl *field, text string) string {
	before, after, _ := strings.Cut(strings.ReplaceAll(typed.Plain(text), ",", "."), ".")
	if fl.whole() {
		return b.Locale.T("error.number.unclearWhole", "Whole", before+after)
	}
	return b.Locale.T("error.number.unclear", "Whole", before+after, "Fraction", b.Locale.Number(before+"."+after+"0"))
}
