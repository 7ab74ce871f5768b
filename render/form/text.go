package form

import (
	"net/mail"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// isPadding is true of what surrounds a pasted text unseen.
func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' || r == '\u200e' || r == '\u200f' || r >= '\u202a' && r <= '\u202e'
}

var phonePunctuation = strings.NewReplacer(" ", "", "\u00a0", "", "-", "", ".", "", "(0)", "", "(", "", ")", "", "/", "")

// readText returns what a text of some kind may mean, the likeliest reading first.
func readText(kind, text string, mismatched bool) []string {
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
	if mismatched { // a pattern may want narrow characters, or capitals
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
