package schema

import (
	"cmp"
	"encoding/base32"
	"hash/fnv"
	"slices"

	"sayso/render/jsontree"
)

// Option is one value of an enum.
type Option struct {
	Value              *jsontree.Value
	Token              string
	Title, Description string
}

// NewOption returns the option for a value, with no title.
func NewOption(value *jsontree.Value) Option {
	return Option{Value: value, Token: Token(value.Canonical())}
}

// listOptions makes options of the values that s lists, once for all the fields that use it.
func (s *Schema) listOptions() {
	values := s.Constants()
	if values == nil {
		return
	}
	names := cmp.Or(s.Raw.Get("enumNames"), s.Raw.Get("x-enumNames"))
	options := make([]Option, len(values))
	for i, value := range values {
		options[i] = NewOption(value)
		options[i].Title = names.At(i).Str()
	}
	s.Options = s.withinLimits(Distinct(options))
}

// OptionsOf returns the values that the parts allow, or nil if none lists any.
// The result may be shared, and must not be changed.
func OptionsOf(parts []*Schema) []Option {
	first := slices.IndexFunc(parts, func(p *Schema) bool { return p.Options != nil })
	if first < 0 {
		return nil
	}
	return AllowedOptions(parts[first].Options, slices.Concat(parts[:first], parts[first+1:]))
}

// AllowedOptions returns the options that no part refuses.
func AllowedOptions(options []Option, parts []*Schema) []Option {
	for _, p := range parts {
		if p.Options == nil {
			options = p.withinLimits(options)
			continue
		}
		listed := make(map[string]bool, len(p.Options))
		for _, o := range p.Options {
			listed[o.Token] = true
		}
		options = keep(options, func(o Option) bool { return listed[o.Token] })
	}
	return options
}

// withinLimits returns the options that meet the limits of s itself.
func (s *Schema) withinLimits(options []Option) []Option {
	if s.Pattern == nil && s.Raw.Is(jsontree.Object) && !slices.ContainsFunc(s.Raw.Members(), maySetLimit) {
		return options
	}
	// Without its lists, or a long enum would be walked once for each of its values.
	own := *s.compiled
	own.Enum, own.Ref, own.AllOf, own.AnyOf, own.OneOf = nil, nil, nil, nil, nil
	return keep(options, func(o Option) bool { return validate(&own, o.Value.Any()) == nil })
}

func maySetLimit(keyword jsontree.Member) bool {
	return !slices.Contains([]string{"enum", "$ref", "allOf", "anyOf", "oneOf", "title", "description", "default"}, keyword.Key)
}

// Distinct returns the first option for each value.
func Distinct(options []Option) []Option {
	seen := map[string]bool{}
	return keep(options, func(o Option) bool {
		repeat := seen[o.Token]
		seen[o.Token] = true
		return !repeat
	})
}

// keep returns a new list, never nil, of the options that are wanted.
func keep(options []Option, wanted func(Option) bool) []Option {
	kept := make([]Option, 0, len(options))
	for _, o := range options {
		if wanted(o) {
			kept = append(kept, o)
		}
	}
	return kept
}

var tokens = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// Token stands for a key or a value in input names and options. A position
// would do as well, until the request is updated under a page that is open:
// then what was typed would move to other fields.
func Token(text string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text))
	return tokens.EncodeToString(h.Sum(nil)[2:])
}
