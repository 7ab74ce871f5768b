package schema

import (
	"net/url"
	"slices"

	"sayso/render/jsontree"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// validate returns a *jsonschema.ValidationError, errTooComplex or nil.
func validate(s *jsonschema.Schema, value any) (err error) {
	defer func() {
		if recover() != nil {
			err = errTooComplex
		}
	}()
	return s.Validate(value)
}

// Accepts reports whether v is valid under all of schemas.
func Accepts(schemas []*Schema, v *jsontree.Value) bool {
	value := v.Any()
	return !slices.ContainsFunc(schemas, func(s *Schema) bool { return validate(s.compiled, value) != nil })
}

// extension adds the step count, the patterns and the limits on times to a schema's validation.
type extension struct{ *Schema }

func (e extension) Validate(ctx jsonschema.ValidationContext, value any) error {
	if !e.budget.Take(1) {
		panic(errTooComplex)
	}
	switch v := value.(type) {
	case string:
		if e.Pattern != nil && !e.Pattern.Matches(v) {
			return ctx.Error("pattern", "no match")
		}
		for _, limit := range e.TimeLimits {
			if !limit.allows(v) {
				return ctx.Error(limit.Keyword, "out of range")
			}
		}
	case map[string]any:
		if len(e.Patterned) > 0 {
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
		for _, sub := range e.Undeclared(key) {
			ctx.EvaluatedProp(key)
			if sub.Never() {
				failures = append(failures, ctx.Error("additionalProperties", "not allowed"))
			} else if err := ctx.Validate(sub.compiled, "patternProperties", value, token); err != nil {
				failures = append(failures, err)
			}
		}
	}
	if len(failures) == 0 {
		return nil
	}
	return jsonschema.ValidationError{}.Group(ctx.Error("", ""), failures...)
}

// Undeclared returns what patternProperties and additionalProperties ask of a key.
func (s *Schema) Undeclared(key string) []*Schema {
	var list []*Schema
	for _, p := range s.Patterned {
		if p.pattern.Matches(key) {
			list = append(list, p.Schema)
		}
	}
	if list == nil && s.Others != nil && !s.HasProperty(key) {
		return []*Schema{s.Others}
	}
	return list
}
