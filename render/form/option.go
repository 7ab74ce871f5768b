package form

import (
	"cmp"
	"slices"

	"sayso/render/jsontree"
)

// option is one value of an enum.
type option struct {
	value              *jsontree.Value
	token              string
	title, description string
}

func newOption(value *jsontree.Value) option {
	return option{value: value, token: token(value.Canonical())}
}

// listOptions makes options of the values that s lists, once for all the fields that use it.
func (s *schema) listOptions() {
	values := s.constants()
	if values == nil {
		return
	}
	names := cmp.Or(s.raw.Get("enumNames"), s.raw.Get("x-enumNames"))
	options := make([]option, len(values))
	for i, value := range values {
		options[i] = newOption(value)
		options[i].title = names.At(i).Str()
	}
	s.options = s.sift(distinct(options))
}

// optionsOf returns the values that the parts allow, or nil if none lists any.
// The result may be shared, and must not be changed.
func optionsOf(parts []*schema) []option {
	first := slices.IndexFunc(parts, func(p *schema) bool { return p.options != nil })
	if first < 0 {
		return nil
	}
	return allowedOptions(parts[first].options, slices.Concat(parts[:first], parts[first+1:]))
}

// allowedOptions returns the options that no part refuses.
func allowedOptions(options []option, parts []*schema) []option {
	for _, p := range parts {
		if p.options == nil {
			options = p.sift(options)
			continue
		}
		listed := make(map[string]bool, len(p.options))
		for _, o := range p.options {
			listed[o.token] = true
		}
		options = keep(options, func(o option) bool { return listed[o.token] })
	}
	return options
}

// sift returns the options that meet the limits of s itself.
func (s *schema) sift(options []option) []option {
	if s.pattern == nil && s.raw.Is(jsontree.Object) && every(s.raw.Members(), setsNoLimit) {
		return options
	}
	// Without its lists, or a long enum would be walked once for each of its values.
	own := *s.Schema
	own.Enum, own.Ref, own.AllOf, own.AnyOf, own.OneOf = nil, nil, nil, nil, nil
	return keep(options, func(o option) bool { return validate(&own, o.value.Any()) == nil })
}

func setsNoLimit(keyword jsontree.Member) bool {
	return slices.Contains([]string{"$ref", "allOf", "anyOf", "oneOf", "title", "description", "default"}, keyword.Key)
}

func distinct(options []option) []option {
	seen := map[string]bool{}
	return keep(options, func(o option) bool {
		repeat := seen[o.token]
		seen[o.token] = true
		return !repeat
	})
}

// keep returns a new list, never nil, of the options that are wanted.
func keep(options []option, wanted func(option) bool) []option {
	kept := make([]option, 0, len(options))
	for _, o := range options {
		if wanted(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

func findOption(options []option, token string) *option {
	if i := slices.IndexFunc(options, func(o option) bool { return o.token == token }); i >= 0 {
		return &options[i]
	}
	return nil
}

// isConst tells a const from an enum of one, which is still offered as a choice.
func isConst(parts []*schema) bool {
	return slices.ContainsFunc(parts, func(p *schema) bool { return len(p.Constant) > 0 })
}

func hasOption(options []option, v *jsontree.Value) bool {
	return len(options) > 0 && findOption(options, newOption(v).token) != nil
}
