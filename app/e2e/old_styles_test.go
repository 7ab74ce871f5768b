package e2e

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// TestWithoutNewCSSEveryChoiceStillShows misspells what Firefox 115 or the Safari of iOS 15 lacks, so that Chromium drops it as they do.
func TestWithoutNewCSSEveryChoiceStillShows(t *testing.T) {
	t.Parallel()
	unknown := strings.NewReplacer(":has(", ":lacks(", "color-mix(", "color-lacks(", "field-sizing", "field-lacks", " of ", " lacks ")
	s := serveBehind(t, "", func(w http.ResponseWriter, r *http.Request, pass http.Handler) {
		if !strings.HasSuffix(r.URL.Path, ".css") {
			pass.ServeHTTP(w, r)
			return
		}
		r.Header.Del("Accept-Encoding")
		style := httptest.NewRecorder()
		pass.ServeHTTP(style, r)
		w.Header().Set("Content-Type", "text/css")
		_, _ = unknown.WriteString(w, style.Body.String()) // the browser has gone
	})
	p := device{Width: 320}.open(t, s.create(filledIn).Link)

	want(p, "", `[...document.querySelectorAll("[type=radio], [type=checkbox]")]
		.filter((input) => !input.checkVisibility({opacityProperty: true})).map((input) => input.outerHTML).join()`)
	p.tap("Send")
	p.wantError("Name", "Fill in this field")
	want(p, "rgb(179, 38, 30)", `getComputedStyle(person.control("Name")).borderColor`)
	p.photograph("old-styles")
	p.tap("Send") // the pointer stays on it
	want(p, false, `["#send", "#offline"].some((id) => getComputedStyle(document.querySelector(id)).backgroundColor === "rgba(0, 0, 0, 0)")`)
	p.wantToFit()
	p.wantLargeTargets()
}
