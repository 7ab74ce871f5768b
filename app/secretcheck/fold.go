package secretcheck

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// gap is what separates a word from the one before it.
type gap uint8

const (
	space    gap = iota // also a hyphen, or a change of case or script
	comma               // also the start of a list item
	colon               // also a bracket or a dash
	fullStop            // the end of a sentence
)

// word is a run of letters or of digits without its disguises. In a script
// without spaces, each character is one.
type word struct {
	text     string // in lower case
	gap      gap
	capital  bool // it begins with one
	capitals bool // and ends with one
}

// Pairs of a character and the one it is read as, where Unicode's table of
// confusables has no entry or stops short of a plain letter.
const (
	smallCapitals = "ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhᴊjᴋkĸkʟlᴍmʍmɴnᴘpʀrᴛtᴜuꞓeωwшwπn"
	hanVariants   = "碼码號号驗验証证證证鑰钥記记詞词錢钱銀银認认動动態态輸输請请寫写復复録录錄录權权訪访問问機机簡简訊讯數数後后們们帳账賬账戶户郵邮設设確确別别會会為为麼么個个備备與与稱称長长訴诉貼贴發发員员"
	persianForms  = "یيىيکك"
)

// fold reduces a text to its words, and the gaps between them.
func fold(text string) []word {
	text = html.UnescapeString(text) // Markdown shows &#112; as p
	runes := []rune(plainLetters(text))
	words := make([]word, 0, len(runes)/4+1)
	var lower strings.Builder // the words' texts are parts of it
	lower.Grow(len(text))
	pending := fullStop
	for i := 0; i < len(runes); {
		if !isWritten(runes, i) {
			pending = max(pending, gapOf(runes, i))
			i++
			continue
		}
		start, textStart := i, lower.Len()
		for ; isWritten(runes, i) && (i == start || !startsWord(runes, i)); i++ {
			if passesForCapitalI(runes, i) {
				runes[i] = 'I'
			}
			lower.WriteRune(unicode.ToLower(runes[i]))
		}
		capital := unicode.IsUpper(runes[start])
		words = append(words, word{lower.String()[textStart:], pending, capital, capital && unicode.IsUpper(runes[i-1])})
		pending = space
	}
	return words
}

func plainLetters(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	// Decomposing sets the accents apart. Composing puts Korean syllables together again.
	return norm.NFC.String(strings.Map(plainRune, norm.NFKD.String(text)))
}

// plainRune drops an accent or an invisible character, and replaces a styled or
// look-alike letter.
func plainRune(r rune) rune {
	const vietnameseHook = '\u0309' // all that tells "số thẻ" from "so the"
	switch {
	case r < utf8.RuneSelf, r == vietnameseHook:
		return r
	case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point), r == 'ـ':
		return -1
	case '🅐' <= r && r <= '🅩':
		return r - '🅐' + 'A'
	case '🅰' <= r && r <= '🆉':
		return r - '🅰' + 'A'
	case !unicode.IsLetter(r), unicode.In(r, unicode.Hiragana, unicode.Hangul, unicode.Thai, unicode.Arabic, unicode.Hebrew):
		return substitute(persianForms, r)
	case isUnspaced(r) && isUnspaced(lookalike(r)): // not ノ, which looks like a slash
		return substitute(hanVariants, lookalike(r))
	case isUnspaced(r):
		return r
	}
	return latinLetter(r)
}

// latinLetter returns the Latin letter that r passes for, or else r. It tries
// both cases, so that "Пароль" and "пароль" stay one word.
func latinLetter(r rune) rune {
	for _, form := range []rune{r, unicode.ToUpper(r), unicode.ToLower(unicode.ToUpper(r))} {
		latin := substitute(smallCapitals, lookalike(form))
		if latin == 'l' && unicode.IsUpper(form) { // the table reads every capital I as l
			latin = 'I'
		}
		switch {
		case latin >= utf8.RuneSelf || !unicode.IsLetter(latin):
		case unicode.IsUpper(r):
			return unicode.ToUpper(latin)
		default:
			return unicode.ToLower(latin)
		}
	}
	return r
}

func lookalike(r rune) rune {
	first, _ := utf8.DecodeRuneInString(confusables.Skeleton(string(r)))
	return first
}

// substitute returns the partner of r if r is the first of one of the pairs.
func substitute(pairs string, r rune) rune {
	before, after, found := strings.Cut(pairs, string(r))
	if !found || utf8.RuneCountInString(before)%2 == 1 {
		return r
	}
	partner, _ := utf8.DecodeRuneInString(after)
	return partner
}

// isUnspaced reports whether r is Chinese, Japanese, Korean or Thai, where a
// word may begin at any character.
func isUnspaced(r rune) bool {
	return '、' <= r && r <= '鿿' || '가' <= r && r <= '힣' || 'ก' <= r && r <= '๛'
}

func runeAt(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return ' '
	}
	return runes[i]
}

// isWritten reports whether runes[i] is part of a word.
func isWritten(runes []rune, i int) bool {
	r := runeAt(runes, i)
	switch r {
	case '、': // it means "or"
		return true
	case '@', '$':
		before := runeAt(runes, i-1)
		return unicode.IsLetter(before) || before == '@' || before == '$'
	case '!':
		before, after := runeAt(runes, i-1), runeAt(runes, i+1)
		return unicode.IsLetter(before) && unicode.IsLetter(after) && !isUnspaced(after)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func startsWord(runes []rune, i int) bool {
	before, r, after := runes[i-1], runes[i], runeAt(runes, i+1)
	if isUnspaced(r) || isUnspaced(before) || unicode.IsDigit(r) != unicode.IsDigit(before) {
		return true
	}
	return unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after))
}

// passesForCapitalI finds the l of "PlN" and "APl".
func passesForCapitalI(runes []rune, i int) bool {
	isUpper := func(offset int) bool { return unicode.IsUpper(runeAt(runes, i+offset)) }
	return runes[i] == 'l' && isUpper(-1) && !unicode.IsLower(runeAt(runes, i+1)) && (isUpper(1) || isUpper(-2))
}

func gapOf(runes []rune, i int) gap {
	before, r, after := runeAt(runes, i-1), runes[i], runeAt(runes, i+1)
	switch {
	case r == '.' && (unicode.IsLetter(after) && !isUnspaced(after) || unicode.IsDigit(after) || unicode.IsDigit(before)):
		return space // card.number, or the 1. of a list
	case r == '.' && unicode.IsLetter(before) && runeAt(runes, i-2) == '.':
		return space // e.g.
	case strings.ContainsRune(".!?;。؟؛।", r), r == '\n' && (unicode.IsUpper(after) || isUnspaced(after) || after == '#'):
		return fullStop
	case r == ',', r == '،', r == '\n' && !unicode.IsLower(after): // before a small letter, a line is only wrapped
		return comma
	case strings.ContainsRune(":()[]—–【】", r), r == '-' && before == ' ' && after == ' ':
		return colon
	}
	return space
}
