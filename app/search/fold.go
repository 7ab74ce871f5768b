package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// plainLetters has what Unicode does not take apart, but people type without its stroke or with the sign that their keyboard has.
var plainLetters = strings.NewReplacer(
	"ı", "i", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "æ", "ae", "œ", "oe", "þ", "th",
	"’", "'", "‘", "'", "ʼ", "'", "‐", "-", "–", "-", "—", "-",
)

// folder brings texts to a form in which case, accents, width and Unicode form make no difference.
// It remembers what each character came to, since working that out takes far longer than reading a request.
type folder map[rune]string

// fold also leaves one space at most between words, and none between those of a script that is written without.
func (f folder) fold(text string) string {
	if isPlain(text) {
		return strings.ToLower(text)
	}
	var out strings.Builder
	out.Grow(len(text))
	var last rune
	spaced := false
	for _, r := range text {
		if ' ' < r && r < utf8.RuneSelf && !spaced { // most characters of most texts
			last = unicode.ToLower(r)
			out.WriteRune(last)
			continue
		}
		for _, folded := range f.character(r) {
			if folded == ' ' {
				spaced = true
				continue
			}
			if spaced && (!isCJK(last) || !isCJK(folded)) {
				out.WriteByte(' ')
			}
			out.WriteRune(folded)
			last, spaced = folded, false
		}
	}
	return norm.NFC.String(out.String()) // か and its mark are が, and no longer have か in them
}

// isPlain reports whether a text is printable ASCII with single spaces.
func isPlain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return !strings.Contains(text, "  ")
}

func (f folder) character(r rune) string {
	folded, known := f[r]
	if !known {
		folded = foldCharacter(r)
		f[r] = folded
	}
	return folded
}

func foldCharacter(r rune) string {
	if unicode.IsSpace(r) {
		return " "
	}
	// Taking apart comes first as well as last: ℌ has a case only as H, and İ gets its dot from the folding.
	apart := norm.NFKD.String(cases.Fold().String(norm.NFKD.String(string(r))))
	bare := strings.Map(func(r rune) rune {
		if isOptional(r) {
			return -1
		}
		return r
	}, apart)
	return norm.NFC.String(plainLetters.Replace(bare))
}

// isOptional reports whether people leave a character out: an accent, a vowel point, or one that cannot be seen.
// The marks that are letters in their own right stay, as in Devanagari, Thai and kana.
func isOptional(r rune) bool {
	const voiced, semiVoiced = '\u3099', '\u309a'
	isAccent := unicode.Is(unicode.Mn, r) && unicode.In(r, unicode.Inherited, unicode.Hebrew, unicode.Arabic)
	return isAccent && r != voiced && r != semiVoiced || unicode.Is(unicode.Cf, r)
}

func isCJK(r rune) bool {
	const first, longVowel = '\u1100', 'ー'
	return r >= first && (r == longVowel || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}
