package form

import (
	"strings"

	"sayso/render/typed"
)

// UnmatchedPrefix marks what a list posts when the text in its search box has picked no option.
// assets/static/search.js writes it, so that the text is in the draft and stops the answer.
const UnmatchedPrefix = "?"

// keepUnmatched notes such a text in a list that has its options, and reports whether there is one.
func (b *binder) keepUnmatched(n *Node, p position) bool {
	text, marked := strings.CutPrefix(b.post.Get(n.Name), UnmatchedPrefix)
	if !marked || p.fresh || n.Widget != Select || n.chosen() != nil {
		return false
	}
	n.Unmatched = typed.Tidy(validUTF8(text))
	n.problem, n.touched = b.Locale.T("error.unmatched"), true
	return true
}
