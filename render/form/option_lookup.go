package form

import (
	"slices"

	"sayso/render/jsontree"
	"sayso/render/schema"
)

func findOption(options []schema.Option, token string) *schema.Option {
	if i := slices.IndexFunc(options, func(o schema.Option) bool { return o.Token == token }); i >= 0 {
		return &options[i]
	}
	return nil
}

// isConst tells a const from an enum of one, which is still offered as a choice.
func isConst(parts []*schema.Schema) bool {
	return slices.ContainsFunc(parts, func(p *schema.Schema) bool { return p.IsConst() })
}

func hasOption(options []schema.Option, v *jsontree.Value) bool {
	return len(options) > 0 && findOption(options, schema.NewOption(v).Token) != nil
}
