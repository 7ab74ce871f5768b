package schema

import (
	"regexp"
	"slices"

	"github.com/dlclark/regexp2/v2"
)

// Pattern is a regular expression as JavaScript reads it, lookahead included.
type Pattern struct {
	re     *regexp2.Regexp
	budget *Budget
}

// posixClass finds Go's and Rust's [[:alpha:]], which ECMAScript mode would read as a set of six characters and a bracket.
var posixClass = regexp.MustCompile(`\[[^\]]*\[:\^?(alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word|xdigit):\]`)

func compilePattern(source string, b *Budget) (*Pattern, error) {
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil || posixClass.MatchString(source) { // pydantic passes Python's syntax through, such as (?P<name>…)
		re, err = regexp2.Compile(source, regexp2.RE2)
	}
	if err != nil {
		return nil, err
	}
	re.MatchTimeout = maxMatchTime
	return &Pattern{re, b}, nil
}

// Matches reports whether the pattern is found in text. It is false if the budget cannot pay for the search.
func (p *Pattern) Matches(text string) bool {
	if p == nil || slices.Contains(p.budget.slow, p) || !p.budget.Take(1) {
		return false
	}
	ok, err := p.re.MatchString(text)
	if err != nil {
		p.budget.slow = append(p.budget.slow, p)
	}
	return ok
}
