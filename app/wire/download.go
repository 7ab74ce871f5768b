package wire

import (
	"mime"
	"net/http"
	"strings"
	"unicode"
)

// SetDownload makes a response a file to save, which no browser will show or run.
func SetDownload(w http.ResponseWriter, name, mediaType string) {
	h := w.Header()
	h.Set("Content-Type", mediaType)
	h.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": strings.Map(undisguise, name)}))
	h.Set("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'")
}

// undisguise replaces a character with which a file's name could show another extension than it has.
func undisguise(r rune) rune {
	if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
		return '_'
	}
	return r
}
