package typed

import (
	"errors"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/number"
	"golang.org/x/text/unicode/norm"
)

// ErrAmbiguous is for a number such as 1,234 that could be read two ways.
var ErrAmbiguous = errors.New("ambiguous number")

var errNotNumber = errors.New("not a number")

var (
	scientific = regexp.MustCompile(`^\d+([.,]\d+)?[eE][-+]?\d+$`)
	ungrouped  = regexp.MustCompile(`^\d*$`)
	grouped    = regexp.MustCompile(`^[1-9]\d{0,2}((_\d{3})*|(_\d{2})+)_\d{3}$`) // in thousands, or in lakhs
	oneMark    = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
)

// Marks are what a person puts before a fraction and between thousands. Both are empty where their habit is unknown.
type Marks struct{ Decimal, Grouping string }

// MarksOf asks CLDR how a language writes 1234567.5.
func MarksOf(tag language.Tag) Marks {
	sample := strings.Map(asciiNumber, Visible(message.NewPrinter(tag).Sprint(number.Decimal(1234567.5))))
	marks := strings.FieldsFunc(sample, unicode.IsDigit)
	if len(marks) < 2 {
		return Marks{Decimal: "."}
	}
	return Marks{Decimal: marks[len(marks)-1], Grouping: marks[0]}
}

// ShowNumber writes a JSON number with the person's decimal mark.
func ShowNumber(literal string, marks Marks) string {
	if marks.Decimal == "," {
		return strings.Replace(literal, ".", ",", 1)
	}
	return literal
}

// Number reads a number as people type it, and returns it as a JSON
// literal with every digit kept. With whole, a fraction is not expected.
func Number(text string, marks Marks, whole bool) (string, error) {
	if isPlainInteger(text) {
		return text, nil
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.No, r) }) {
		return "", errNotNumber // normalising would turn 10² into 102
	}
	text = strings.Trim(strings.Map(asciiNumber, norm.NFKC.String(Visible(text))), "_")
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	text = strings.TrimLeft(text, "_")

	var exponent string
	if i := strings.IndexAny(text, "eE"); i >= 0 && scientific.MatchString(text) {
		text, exponent = strings.Replace(text[:i], ",", ".", 1), text[i:]
	}
	mark := "."
	if exponent == "" {
		var err error
		mark, err = marks.decimalMark(text, whole)
		if err != nil {
			return "", err
		}
	}
	integer, fraction := text, ""
	if mark != "" {
		integer, fraction, _ = strings.Cut(text, mark)
	}
	integer = strings.ReplaceAll(strings.ReplaceAll(integer, ".", "_"), ",", "_")
	if integer+fraction == "" || !ungrouped.MatchString(fraction) || !ungrouped.MatchString(integer) && !grouped.MatchString(integer) {
		return "", errNotNumber
	}

	literal := strings.TrimLeft(strings.ReplaceAll(integer, "_", ""), "0")
	if literal == "" {
		literal = "0"
	}
	if fraction != "" && (!whole || strings.Trim(fraction, "0") != "") {
		literal += "." + fraction
	}
	if negative && strings.Trim(literal, "0.") != "" {
		literal = "-" + literal
	}
	return literal + exponent, nil
}

// isPlainInteger reports whether a text is nothing but ASCII digits, with no zero in front.
func isPlainInteger(text string) bool {
	return text != "" && text[0] != '0' && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// decimalMark returns the mark that starts the fraction, or "" if none does.
func (m Marks) decimalMark(text string, whole bool) (string, error) {
	last := strings.LastIndexAny(text, ".,")
	if last < 0 || strings.Count(text, text[last:last+1]) > 1 {
		return "", nil
	}
	mark := text[last : last+1]
	switch {
	case !oneMark.MatchString(text):
		return mark, nil
	case mark == m.Grouping:
		return "", nil
	case mark == m.Decimal, m.Decimal == "" && mark == ".":
		if whole { // 12,000 from a German browser is hardly meant as 12
			return "", ErrAmbiguous
		}
		return mark, nil
	case whole:
		return "", nil
	}
	return "", ErrAmbiguous
}

// asciiNumber maps what keyboards offer to ASCII, and each kind of gap
// between digits to an underscore.
func asciiNumber(r rune) rune {
	switch {
	case r == '−', r == '–', r == 'ー':
		return '-'
	case r == '٫', r == '。':
		return '.'
	case r == '、':
		return ','
	case unicode.IsSpace(r), r == '\'', r == '’', r == '٬':
		return '_'
	}
	return asciiDigit(r)
}
