package locale

import "sayso/render/typed"

// Number writes a JSON number with the person's decimal mark.
func (l *Locale) Number(literal string) string { return typed.ShowNumber(literal, l.Marks) }
