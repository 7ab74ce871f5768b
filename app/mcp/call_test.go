package mcp

import (
	"testing"

	"sayso/app/wire"
)

func TestNoToolHasAnArgumentThatHostsAdd(t *testing.T) {
	for _, input := range []*wire.Schema{
		wire.SchemaOf[wire.CreateInput](), wire.SchemaOf[wire.StatusInput](), wire.SchemaOf[wire.ListInput](), wire.SchemaOf[wire.RemindInput](),
		wire.SchemaOf[wire.UpdateInput](), wire.SchemaOf[wire.CloseInput](), wire.SchemaOf[wire.FeedbackInput](),
	} {
		for _, name := range hostArguments {
			if input.Properties[name] != nil {
				t.Errorf("a host's own %s would be taken for the tool's", name)
			}
		}
	}
}
