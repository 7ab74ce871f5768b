package wire

import (
	"io"
	"log/slog"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"unicode"

	"sayso/app/fault"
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

// SendFile sends a stranger's file of a known size, so that no browser will show or run it.
func SendFile(w http.ResponseWriter, file File, copyTo func(io.Writer) error) {
	SetDownload(w, file.Name, "application/octet-stream")
	w.Header().Set("Content-Length", strconv.FormatInt(file.Size, 10))
	_ = copyTo(w) // a short body tells the client
}

// BreakOff ends a download of unknown size that has failed, and does not return.
// The status has gone out, so only a broken connection can tell the client that the file is not whole.
func BreakOff(w http.ResponseWriter, r *http.Request, log *slog.Logger, cause error) {
	clientIsThere := http.NewResponseController(w).Flush() == nil
	if clientIsThere {
		fault.Log(r.Context(), log, cause)
	}
	panic(http.ErrAbortHandler)
}
