package condition

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser/lexer"
)

const backslashAdvice = "write a backslash twice, or put the text in backticks"

// strayEscape finds what becomes of a backslash that was meant as itself, as in "\bdrop\b" or "C:\temp".
var strayEscape = regexp.MustCompile(`[\a\x08\f\v]|^[A-Za-z]:[\t\n\r]`)

// escapedName finds an escape that may be the start of a name, as in "CORP\root", "D:\2027" or "bin\x64". No name begins as \x00 to \x1f do.
var escapedName = regexp.MustCompile(`\\([nrt][\pL\d]|\d|x[^01])`)

// halfOfPair is how JSON writes a character beyond U+FFFF. The lexer replaces each half with U+FFFD.
var halfOfPair = regexp.MustCompile(`\\u[dD][89a-fA-F]`)

// nameInPattern is escapedName for a pattern, where \bdrop and \sdrop are sound. So it finds only
// the escape of a control character before a letter, as in CORP\root, and any escape that begins a Windows path's first name.
var nameInPattern = regexp.MustCompile(`\\[afnrtv]\pL|^(\(\?\w+\))?\^?[A-Za-z]:\\\w\w`)

// characterClass is where an escape is sure to be meant.
var characterClass = regexp.MustCompile(`\[[^]]+]`)

func mayHoldName(pattern string) bool {
	return nameInPattern.MatchString(characterClass.ReplaceAllString(withoutDoubledBackslashes(pattern), "."))
}

func withoutDoubledBackslashes(written string) string { return strings.ReplaceAll(written, `\\`, " ") }

// bareDate finds a date without quotes, which would be read as a subtraction or a division.
var bareDate = regexp.MustCompile(`^((19|20|99)\d\d(-\d\d?(-\d\d?)?|/\d\d?/\d\d?)|\d\d?[-/]\d\d?[-/]\d{4})\b`)

// refuseComments looks at what the lexer has passed over. YAML can fold several lines into one, and a // would then hide the later ones.
func (p *parser) refuseComments() {
	passedOver := slices.Clone(p.source)
	for _, token := range p.tokens[:len(p.tokens)-1] {
		clear(passedOver[token.From:token.To])
	}
	start := slices.Index(passedOver, '/')
	if start >= 0 {
		p.refuse(lexer.Token{Location: file.Location{From: start}}, "a comment")
	}
}

// quoted refuses a text whose escapes would keep it from matching what its writer meant.
func (p *parser) quoted(token lexer.Token) *node {
	if strayEscape.MatchString(token.Value) {
		return p.fail(token, "%q has a control character: %s", token.Value, backslashAdvice)
	}
	written := string(p.source[token.From:token.To])
	inBackticks := strings.HasPrefix(written, "`")
	if !inBackticks && escapedName.MatchString(withoutDoubledBackslashes(written)) {
		return p.fail(token, `%s can be read two ways. For a line break write \u000a, and for a tab \u0009. Otherwise %s`, written, backslashAdvice)
	}
	if strings.ContainsRune(token.Value, utf8.RuneError) && halfOfPair.MatchString(written) {
		return p.refuse(token, "a surrogate pair: write the character itself")
	}
	return literalOf(token.Value)
}

// number reads a number as exactly as one in the arguments.
func (p *parser) number(token lexer.Token) *node {
	end := min(token.From+len(time.DateOnly)+1, len(p.source))
	if date := bareDate.FindString(string(p.source[token.From:end])); date != "" {
		return p.fail(token, `%s would be arithmetic: put a date in quotes, as in "2027-01-31", or spaces around the signs`, date)
	}
	written, isNumber := parseNumber(token.Value)
	if !isNumber {
		return p.fail(token, "%s is no number, or too large", token.Value)
	}
	value := exactly(written)
	if value == (inexact{}) {
		return p.fail(token, "%s would have to be rounded: it has too many digits, or is beyond 2^53", token.Value)
	}
	return literalOf(value)
}

// parseNumber takes 0x, 0o and 0b for a base, but not a leading 0 alone.
func parseNumber(written string) (*big.Rat, bool) {
	digits := strings.ToLower(strings.ReplaceAll(written, "_", ""))
	if strings.ContainsAny(digits, "xob") {
		whole, err := strconv.ParseInt(digits, 0, 64)
		return big.NewRat(whole, 1), err == nil
	}
	if _, err := strconv.ParseFloat(digits, 64); err != nil {
		return nil, false
	}
	return new(big.Rat).SetString(digits)
}
