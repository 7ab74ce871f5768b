package form

import (
	"errors"
	"net/mail"
	"regexp"
	"strings"
	"unicode"

	"sayso/render/jsontree"
	"sayso/render/locale"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/width"
)

// isPadding is true of what surrounds a pasted text unseen.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\u200e' || r == '\u200f' || r >= '\u202a' && r <= '\u202e'
}

var phonePunctuation = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", ".", "", "(0)", "", "(", "", ")", "", "/", "")

// readText returns what a text of some kind may mean, the likeliest reading first.
func readText(kind, text string, patterned bool) []string {
	narrow := width.Fold.String(text)
	readings := []string{text}
	switch kind {
	case "email", "idn-email":
		if address, err := mail.ParseAddress(strings.TrimPrefix(narrow, "mailto:")); err == nil {
			readings = []string{address.Address, narrow}
		}
	case "uri", "url", "iri":
		if host, _, _ := strings.Cut(narrow, "/"); strings.Contains(host, ".") && !strings.Contains(narrow, "://") && !strings.Contains(host, "@") {
			readings = []string{"https://" + narrow}
		}
		readings = append(readings, narrow)
	case "tel", "phone", "e164":
		readings = []string{narrow, phonePunctuation.Replace(narrow)}
	case "uuid", "hostname", "ipv4", "ipv6":
		readings = []string{narrow, strings.ToLower(narrow)}
	case "postal-code":
		readings = []string{narrow}
	}
	if patterned {
		readings = append(readings, narrow, strings.ToUpper(narrow))
	}
	return readings
}

var hexColor = regexp.MustCompile(`^#?([0-9a-f]{3}|[0-9a-f]{6})$`)

func readColor(text string) []string {
	found := hexColor.FindStringSubmatch(strings.ToLower(width.Fold.String(text)))
	if found == nil {
		return nil
	}
	hex := found[1]
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	return []string{"#" + hex, "#" + strings.ToUpper(hex)}
}

var zeroPadded = regexp.MustCompile(`^0\d+$`)

func (b *binder) readNumber(fl *field, text string) (*jsontree.Value, string) {
	digits := text
	if fl.currency != "" {
		digits = strings.TrimFunc(strings.ReplaceAll(strings.ToUpper(text), fl.currency, ""), func(r rune) bool {
			return unicode.Is(unicode.Sc, r) || unicode.IsSpace(r)
		})
	}
	literal, err := b.Locale.ParseNumber(digits, fl.types&tFraction == 0)
	if plain, _ := jsontree.Parse([]byte(text)); fl.postsPlainNumber() && plain.Is(jsontree.Number) {
		literal, err = plain.Text, nil
	}
	if errors.Is(err, locale.ErrAmbiguous) {
		before, after, _ := strings.Cut(strings.ReplaceAll(width.Fold.String(digits), ",", "."), ".")
		if fl.types&tFraction == 0 {
			return nil, b.Locale.T("error.number.unclearWhole", "Whole", before+after)
		}
		return nil, b.Locale.T("error.number.unclear", "Whole", before+after, "Fraction", b.Locale.Number(before+"."+after+"0"))
	}
	number, _ := jsontree.Parse([]byte(literal))
	if fl.types&tString != 0 && (number == nil || zeroPadded.MatchString(text) || fl.types&typeOf(number) == 0) && fl.takesText(text) {
		return jsontree.NewString(text), ""
	}
	if number == nil {
		return nil, b.rangeMessage(fl)
	}
	return number, ""
}

// showJSON leaves the quotes off a text that would be read back without them.
func showJSON(v *jsontree.Value) string {
	if plain := tidy(v.Str()); plain != "" && plain == v.Text && !looksLikeJSON(plain) {
		return plain
	}
	out := jsontext.Value(v.JSON())
	_ = out.Indent(jsontext.WithIndent("  ")) // it is valid
	return string(out)
}

func looksLikeJSON(text string) bool {
	return strings.ContainsAny(text[:1], `{["`) || jsontext.Value(text).IsValid()
}

func (b *binder) readJSON(text string) (*jsontree.Value, string) {
	if !looksLikeJSON(text) {
		return jsontree.NewString(text), ""
	}
	v, err := jsontree.Parse([]byte(text))
	if err != nil {
		return nil, b.Locale.T("error.json")
	}
	return v, ""
}
