package sheet

import (
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/width"

	"sayso/app/wire"
	"sayso/render/typed"
)

// mailDomain is stricter than mail's own grammar, since in a list kim@examplecom is a slip.
var mailDomain = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`@(localhost|([\pL\pM\pN-]+\.)+[\pL\pM\pN-]+)$`) })

// readAddress reads a cell with one address, which may come with a name or as a mailto link.
func readAddress(text string) (name, address string, ok bool) {
	if !strings.ContainsAny(text, "@＠") {
		return "", "", false
	}
	text = strings.Trim(tidyName(width.Fold.String(typed.WithoutStrayMarks(text))), ",; ")
	if strings.HasPrefix(strings.ToLower(text), "mailto:") {
		text, _, _ = strings.Cut(text, "?")
	}
	name, address, ok = wire.ParseAddress(text)
	if strings.EqualFold(strings.Trim(name, "'"), address) {
		name = ""
	}
	hasSecondAddress := strings.Contains(name, "@")
	if !ok || hasSecondAddress || !mailDomain().MatchString(address) {
		return "", "", false
	}
	return name, address, true
}

func isAddress(text string) bool {
	_, _, ok := readAddress(text)
	return ok
}
