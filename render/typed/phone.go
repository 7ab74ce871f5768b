package typed

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	phoneLabel = regexp.MustCompile(`(?i)^tel[.:]*\s*`)
	extension  = regexp.MustCompile(`(?i)[ ,;(-]*` +
		`(?:x|ext|extn|extension|extensi[oó]n|anexo|ramal|poste|int|interno|dw|durchwahl|app|доб|内線|内线|分机|分機|转|轉|[#,;])` +
		`[ .:=]*\d{1,8}[#)]?$`)
	// dialled is digits and what people put between them, after an optional plus.
	dialled = regexp.MustCompile(`^[(\[ ]*(\+?)[ ()\[\]]*\d[\d ()\[\]./-]*$`)
	// North America's toll-free numbers are advertised in letters, as 1-800-FLOWERS is.
	lettered = regexp.MustCompile(`^(?:\+?1[ .-]?)?\(?8(?:00|33|44|55|66|77|88)\)?(?:[ .-]?[A-Z\d]){7}$`)
	e164     = regexp.MustCompile(`^\+[1-9]\d{6,14}$`)
)

const (
	fewestDigits = 3  // an emergency number
	mostDigits   = 18 // E.164's fifteen, after a prefix for calling abroad such as 011
)

// IsPhone reports whether a text is one phone number, however it is spaced, with an extension or without.
// It goes by the shape, not by any country's numbering plan.
func IsPhone(text string) bool {
	number, _ := splitPhone(plainPhone(text))
	if !dialled.MatchString(number) {
		return lettered.MatchString(number)
	}
	digits := compactPhone(number)
	if strings.HasPrefix(digits, "+") {
		return IsE164(digits)
	}
	return len(digits) >= fewestDigits && len(digits) <= mostDigits && strings.Trim(digits, "0") != ""
}

// IsE164 reports whether a text is a phone number as machines write it, such as +442079460000.
func IsE164(text string) bool { return e164.MatchString(text) }

// Phone returns the spellings of a phone number: as it was spaced, and with digits alone.
// It returns nil if the text is none.
func Phone(text string) []string {
	if !IsPhone(text) {
		return nil
	}
	spaced := plainPhone(text)
	number, extension := splitPhone(spaced)
	compact := compactPhone(number) + strings.ReplaceAll(extension, " ", "")
	if abroad, ok := strings.CutPrefix(compact, "00"); ok {
		return []string{spaced, compact, "+" + abroad}
	}
	return []string{spaced, compact}
}

// plainPhone writes every kind of space, dash and dot in ASCII.
func plainPhone(text string) string {
	plain := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Pd, r), r == '−', r == 'ー':
			return '-'
		case r == '·', r == '・', r == '•', r == '。':
			return '.'
		}
		return r
	}, Plain(text))
	return phoneLabel.ReplaceAllString(plain, "")
}

func splitPhone(text string) (number, ext string) {
	ext = extension.FindString(text)
	return strings.TrimSuffix(text, ext), ext
}

func compactPhone(number string) string {
	if start := strings.TrimLeft(number, "([ "); strings.HasPrefix(start, "+") || strings.HasPrefix(start, "00") {
		number = strings.Replace(number, "(0)", "", 1) // it is dialled only within the country
	}
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ()[]./-", r) {
			return -1
		}
		return r
	}, number)
}
