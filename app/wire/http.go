package wire

import (
	"math"
	"net/http"
	"strconv"
	"strings"

	"sayso/app/fault"
)

// Respond sends v as JSON.
func Respond(w http.ResponseWriter, status int, v any) { respond(w, status, "application/json", v) }

// RespondProblem sends an error as RFC 9457 has it.
func RespondProblem(w http.ResponseWriter, e *fault.Error) {
	SetRetryAfter(w, e)
	if e.Code == fault.Unauthorized && w.Header().Get("WWW-Authenticate") == "" {
		w.Header().Set("WWW-Authenticate", `Bearer realm="sayso"`)
	}
	respond(w, e.Code.Status(), "application/problem+json", e.Problem())
}

// SetRetryAfter says when to try again, if the error knows.
func SetRetryAfter(w http.ResponseWriter, e *fault.Error) {
	if e.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(e.RetryAfter.Seconds()))))
	}
}

func respond(w http.ResponseWriter, status int, mediaType string, v any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(append(Encode(v), '\n')) // the caller has gone
}

// IdempotencyKey returns the header of that name, which may come in quotes.
func IdempotencyKey(r *http.Request) string {
	return strings.Trim(r.Header.Get("Idempotency-Key"), `"`)
}
