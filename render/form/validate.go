package form

import (
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"sayso/render/jsontree"

	"github.com/dlclark/regexp2/v2"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// The validator cannot be cancelled, so it is made to count. These guard the
// processor, and so go by the real clock.
const (
	maxSteps     = 500_000
	maxWork      = 600 * time.Millisecond
	maxMatchTime = 150 * time.Millisecond
)

var errTooComplex = errors.New("the budget for validation is spent")

// budget is the work left for one use of a form.
type budget struct {
	steps    int
	deadline time.Time
	slow     []*pattern // those that timed out, whose verdicts are unknown
}

func newBudget() *budget {
	b := &budget{}
	b.reset()
	return b
}

func (b *budget) reset() { *b = budget{steps: maxSteps, deadline: time.Now().Add(maxWork)} }

func (b *budget) spent() bool { return b.steps <= 0 }

// take counts work, and reports whether it was affordable.
func (b *budget) take(steps int) bool {
	if b.steps -= steps; time.Now().After(b.deadline) {
		b.steps = 0
	}
	return !b.spent()
}

// validate returns a *jsonschema.ValidationError, errTooComplex or nil.
func validate(s *jsonschema.Schema, value any) (err error) {
	defer func() {
		if recover() != nil {
			err = errTooComplex
		}
	}()
	return s.Validate(value)
}

// accepts reports whether v is valid under all of schemas.
func accepts(schemas []*schema, v *jsontree.Value) bool {
	value := v.Any()
	return !slices.ContainsFunc(schemas, func(s *schema) bool { return validate(s.Schema, value) != nil })
}

// extension adds the step count and the patterns to a schema's validation.
type extension struct{ *schema }

func (e extension) Validate(ctx jsonschema.ValidationContext, value any) error {
	if !e.budget.take(1) {
		panic(errTooComplex)
	}
	switch v := value.(type) {
	case string:
		if e.pattern != nil && !e.pattern.matches(v) {
			return ctx.Error("pattern", "no match")
		}
	case map[string]any:
		if len(e.patterned) > 0 {
			return e.validatePatterned(ctx, v)
		}
	}
	return nil
}

func (e extension) validatePatterned(ctx jsonschema.ValidationContext, object map[string]any) error {
	var failures []error
	for key, value := range object {
		token := url.PathEscape(jsontree.Pointer("", key)[1:])
		if token == "" {
			token = "/" // with no path at all, the validator would take value for the object itself
		}
		for _, sub := range e.undeclared(key) {
			ctx.EvaluatedProp(key)
			if sub.never() {
				failures = append(failures, ctx.Error("additionalProperties", "not allowed"))
			} else if err := ctx.Validate(sub.Schema, "patternProperties", value, token); err != nil {
				failures = append(failures, err)
			}
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), failures...)
}

// undeclared returns what patternProperties and additionalProperties ask of a key.
func (s *schema) undeclared(key string) []*schema {
	var list []*schema
	for _, p := range s.patterned {
		if p.pattern.matches(key) {
			list = append(list, p.schema)
		}
	}
	if list == nil && s.others != nil && s.Properties[key] == nil {
		return []*schema{s.others}
	}
	return list
}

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

// formats returns the format checks that add to the validator's own, or replace them.
func formats() map[string]func(any) bool {
	ofString := func(check func(string) bool) func(any) bool {
		return func(v any) bool {
			s, ok := v.(string)
			return !ok || check(s)
		}
	}
	harmless := func(format string) func(any) bool {
		return ofString(func(s string) bool {
			return jsonschema.Formats[format](s) && !isScriptURL(s) && !strings.Contains(s, " ")
		})
	}
	return map[string]func(any) bool{
		"uri": harmless("uri"), "iri": harmless("iri"), "url": harmless("uri"),
		"uri-reference": harmless("uri-reference"), "iri-reference": harmless("iri-reference"),
		"idn-email":    ofString(isInternationalEmail),
		"idn-hostname": ofString(isInternationalHost),
		"data-url":     ofString(func(s string) bool { return strings.HasPrefix(s, "data:") && strings.Contains(s, ",") }),
		"regex": ofString(func(s string) bool {
			_, err := compilePattern(s, nil)
			return err == nil
		}),
	}
}

func isScriptURL(s string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(s), ":")
	return found && (scheme == "javascript" || scheme == "vbscript" || scheme == "data")
}

func isInternationalEmail(s string) bool {
	return jsonschema.Formats["email"](strings.Map(asLetter, s))
}

func isInternationalHost(s string) bool {
	return jsonschema.Formats["hostname"](strings.Map(asLetter, s))
}

// asLetter lets the checks for ASCII pass the letters of other scripts.
func asLetter(r rune) rune {
	if r > 0x7f {
		return 'a'
	}
	return r
}
