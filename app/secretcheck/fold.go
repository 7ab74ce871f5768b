package secretcheck

import (
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mtibben/confusables"
	"golang.org/x/text/unicode/norm"
)

// gap is what separates a letter from the one before it.
type gap uint8

const (
	joined   gap = iota
	space        // also a hyphen, or a change of case or script
	comma        // also the start of a list item
	colon        // also a bracket or a dash
	fullStop     // the end of a sentence
)

// letter is a letter or digit without its disguises.
type letter struct {
	r       rune // in lower case
	gap     gap
	capital bool
}

// Pairs of a character and the one it is read as, where Unicode's table of
// confusables has no entry or stops short of a plain letter.
const (
	smallCapitals = "ᴀaʙbᴄcᴅdᴇeꜰfɢgʜhᴊjᴋkĸkʟlᴍmʍmɴnᴘpʀrᴛtᴜuꞓeωwшwπn"
	hanVariants   = "碼码號号驗验証证證证鑰钥記记詞词錢钱銀银認认動动態态輸输請请寫写復复録录錄录權权訪访問问機机簡简訊讯數数後后們们帳账賬账戶户郵邮設设確确別别會会為为麼么個个備备與与稱称長长訴诉貼贴發发員员"
)

// fold reduces a text to its letters and digits, and the gaps between them.
func fold(text string) []letter {
	runes := plainRunes(html.UnescapeString(text)) // Markdown shows &#112; as p
	letters := make([]letter, 0, len(runes))
	pending := fullStop
	for i, r := range runes {
		before, after := runeAt(runes, i-1), runeAt(runes, i+1)
		if !isWritten(r, before, after) {
			pending = max(pending, gapOf(r, before, after))
			continue
		}
		if r == 'l' && unicode.IsUpper(before) && !unicode.IsLower(after) && (unicode.IsUpper(after) || unicode.IsUpper(runeAt(runes, i-2))) {
			r, runes[i] = 'I', 'I' // as in PlN and APl
		}
		if startsWord(r, before, after) {
			pending = max(pending, space)
		}
		letters = append(letters, letter{unicode.ToLower(r), pending, unicode.IsUpper(r)})
		pending = joined
	}
	return letters
}

func runeAt(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return ' '
	}
	return runes[i]
}

// plainRunes drops accents and invisible characters, and replaces full-width,
// styled and look-alike letters.
func plainRunes(text string) []rune {
	runes := make([]rune, 0, len(text))
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r < utf8.RuneSelf:
			runes = append(runes, r)
		case isInvisible(r):
		case r == 'ß':
			runes = append(runes, 's', 's')
		case '🅐' <= r && r <= '🅩':
			runes = append(runes, r-'🅐'+'A')
		case '🅰' <= r && r <= '🆉':
			runes = append(runes, r-'🅰'+'A')
		case unicode.IsLetter(r):
			runes = append(runes, plainLetter(r))
		default:
			runes = append(runes, r)
		}
	}
	return runes
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point)
}

func plainLetter(r rune) rune {
	if 'ぁ' <= r && r <= 'ゖ' { // hiragana stays, or particles would be found inside loanwords
		return r
	}
	plain, _ := utf8.DecodeRuneInString(confusables.Skeleton(string(r)))
	switch {
	case isUnspaced(r) && !isUnspaced(plain): // ノ looks like a slash
		return r
	case isUnspaced(r):
		return substitute(hanVariants, plain)
	case plain == 'l' && unicode.IsUpper(r): // the table reads every capital I as l
		return 'I'
	}
	return substitute(smallCapitals, plain)
}

// substitute returns the partner of r if r is the first of one of the pairs.
func substitute(pairs string, r rune) rune {
	i := strings.IndexRune(pairs, r)
	if i < 0 || utf8.RuneCountInString(pairs[:i])%2 == 1 {
		return r
	}
	partner, _ := utf8.DecodeRuneInString(pairs[i+utf8.RuneLen(r):])
	return partner
}

// isUnspaced reports whether r is Chinese or Japanese, where a word may begin
// at any character.
func isUnspaced(r rune) bool { return '、' <= r && r <= '鿿' }

// isWritten reports whether r is part of a word. The enumeration comma is one:
// it means "or".
func isWritten(r, before, after rune) bool {
	switch r {
	case '、':
		return true
	case '@', '$':
		return unicode.IsLetter(before) || before == '@' || before == '$'
	case '!':
		return unicode.IsLetter(before) && unicode.IsLetter(after) && !isUnspaced(after)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

func gapOf(r, before, after rune) gap {
	switch r {
	case '.':
		if unicode.IsLetter(after) && !isUnspaced(after) || unicode.IsDigit(after) || unicode.IsDigit(before) {
			return space // card.number, or the 1. of a list
		}
		return fullStop
	case '!', '?', ';', '。':
		return fullStop
	case '\n':
		if unicode.IsUpper(after) || isUnspaced(after) || after == '#' {
			return fullStop
		}
		if unicode.IsLower(after) { // a wrapped line
			return space
		}
		return comma
	case ',':
		return comma
	case ':', '(', ')', '[', ']', '—', '–', '【', '】':
		return colon
	case '-':
		if before == ' ' && after == ' ' {
			return colon
		}
	}
	return space
}

func startsWord(r, before, after rune) bool {
	if isUnspaced(r) || isUnspaced(before) || unicode.IsDigit(r) != unicode.IsDigit(before) {
		return true
	}
	return unicode.IsUpper(r) && (unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(after))
}

// standsFor returns the letter that r replaces in p@ssw0rd, or zero.
func standsFor(r rune) rune {
	const signs, letters = "@4310!$57", "aaeioisst"
	if r > '@' {
		return 0
	}
	if i := strings.IndexRune(signs, r); i >= 0 {
		return rune(letters[i])
	}
	return 0
}
