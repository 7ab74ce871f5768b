package form

import (
	"slices"

	"github.com/dlclark/regexp2/v2"
)

// pattern is a regular expression as JavaScript reads it, lookahead included.
type pattern struct {
	re     *regexp2.Regexp
	budget *budget
}

func compilePattern(source string, b *budget) (*pattern, error) {
	re, err := regexp2.Compile(source, regexp2.ECMAScript|regexp2.Unicode)
	if err != nil { // pydantic passes Python's syntax through, such as (?P<name>…)
		if re, err = regexp2.Compile(source, regexp2.RE2); err != nil {
			return nil, err
		}
	}
	re.MatchTimeout = maxMatchTime
	return &pattern{re, b}, nil
}

func (p *pattern) matches(text string) bool {
	if p == nil || slices.Contains(p.budget.slow, p) || !p.budget.take(1) {
		return false
	}
	ok, err := p.re.MatchString(text)
	if err != nil {
		p.budget.slow = append(p.budget.slow, p)
	}
	return ok
}
