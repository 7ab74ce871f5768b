package form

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
