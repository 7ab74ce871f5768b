package form

import (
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

// optionsOf returns the values that the parts allow, if they list them, and
// whether that list is a const.
func optionsOf(parts []*schema) (options []option, tied bool) {
	first := slices.IndexFunc(parts, func(p *schema) bool { return p.constants() != nil })
	if first < 0 {
		return nil, false
	}
	names := parts[first].raw.Get("enumNames")
	if names == nil {
		names = parts[first].raw.Get("x-enumNames")
	}
	for i, value := range parts[first].constants() {
		o := newOption(value)
		o.title = names.At(i).Str()
		options = append(options, o)
	}
	return allowedOptions(options, parts), slices.ContainsFunc(parts, func(p *schema) bool { return len(p.Constant) > 0 })
}

// allowedOptions drops repeats, and options that some part refuses. It never returns nil.
func allowedOptions(options []option, parts []*schema) []option {
	for _, p := range parts {
		var listed map[string]bool
		if values := p.constants(); values != nil {
			listed = make(map[string]bool, len(values))
			for _, v := range values {
				listed[token(v.Canonical())] = true
			}
		}
		// Without its lists, or a long enum would be walked once for each of its values.
		own := *p.Schema
		own.Enum, own.Constant, own.Ref, own.AllOf, own.AnyOf, own.OneOf = nil, nil, nil, nil, nil, nil
		options = slices.DeleteFunc(options, func(o option) bool {
			return listed != nil && !listed[o.token] || validate(&own, o.value.Any()) != nil
		})
	}
	unique, seen := []option{}, map[string]bool{}
	for _, o := range options {
		if !seen[o.token] {
			seen[o.token] = true
			unique = append(unique, o)
		}
	}
	return unique
}

func findOption(options []option, token string) *option {
	if i := slices.IndexFunc(options, func(o option) bool { return o.token == token }); i >= 0 {
		return &options[i]
	}
	return nil
}

func (o option) isTrue() bool { return o.value.True() }
