package render

import (
	"regexp"
	"strings"
)

// These match the Markdown renderer's own HTML, in which an agent's < and & are escaped.
var (
	tableElement = regexp.MustCompile(`(?s)<table>.*?</table>`)
	// A figure is an amount, a date, a range or a phone number. Tags and entities are matched so as to pass over them.
	markupOrFigure = regexp.MustCompile(`<[^>]*>|&[^;]*;|(?:\p{Sc} ?)?\d+(?:[\p{Zs}.,:/–-]\d+)*(?: ?[\p{Sc}%])?`)
)

// fitTables lets a table that is too wide for a phone scroll sideways, by keyboard
// too, rather than break the figures in it.
func fitTables(html string) string {
	return tableElement.ReplaceAllStringFunc(html, func(table string) string {
		return `<div class="table" tabindex="0">` + markupOrFigure.ReplaceAllStringFunc(table, keepTogether) + `</div>`
	})
}

func keepTogether(match string) string {
	isMarkup := match[0] == '<' || match[0] == '&'
	cannotBreak := strings.Trim(match, "0123456789.,:") == ""
	if isMarkup || cannotBreak {
		return match
	}
	return `<span class="figure">` + match + `</span>`
}
