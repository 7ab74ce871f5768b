package render

import "github.com/a-h/templ"

// Prose draws an agent's Markdown for an admin, with unseen characters named as an approver sees them.
func Prose(text string) templ.Component { return revealed(markdown(text)) }

// Revealed names the unseen characters in an approval's words, where they are not on its page.
func Revealed(text string) string { return reveal(text) }
