package render

import (
	"slices"

	"github.com/a-h/templ"

	"sayso/render/jsontree"
)

// callMembers are those of a gate's details that toolCall draws.
var callMembers = []string{"tool", "toolDescription", "reason", "context", "arguments"}

// Call is Value for the details of a gate's approval, which it draws under headings.
func Call(f Frame, details *jsontree.Value) templ.Component {
	isUnknown := func(m jsontree.Member) bool { return !slices.Contains(callMembers, m.Key) }
	if slices.ContainsFunc(details.Members(), isUnknown) { // nothing that is approved may go unseen
		return Value(f, details)
	}
	return orDense(f, func() templ.Component { return toolCall(f, details) }, details)
}

// argumentHints knows that Codex passes a patch under the key "command", though no shell runs it.
func argumentHints(tool string) func(key string) keyHint {
	return func(key string) keyHint {
		hint := hintOf(key)
		hint.patch = hint.patch || tool == "apply_patch"
		return hint
	}
}
