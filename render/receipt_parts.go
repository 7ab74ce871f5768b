package render

import (
	"github.com/a-h/templ"

	"sayso/render/form"
)

// Answers draws a reviewed sheet as a receipt does, as the terms of a description list.
func Answers(f Frame, sheet *form.Sheet) templ.Component { return answers(f, sheet) }

// Edits does the same for someone's changes to what was prefilled.
func Edits(f Frame, list []form.Edit) templ.Component { return edits(f, list) }
