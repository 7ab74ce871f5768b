package render

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func fetch(a *Assets, path, encodings string) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	mux.Handle("GET /ask/assets/{version}/{name}", a)
	r, w := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	r.Header.Set("Accept-Encoding", encodings)
	mux.ServeHTTP(w, r)
	return w
}

func TestAssetsAreCompressedForThoseWhoAsk(t *testing.T) {
	a := NewAssets("/ask", Logo{})
	want := a.files["page.css"].content()
	for encodings, compressed := range map[string]bool{"": false, "br": false, "gzip;q=0, br": false, "gzip, br;q=0": true, "br, gzip;q=0.5": true} {
		w := fetch(a, a.url("page.css"), encodings)
		if got := w.Header().Get("Content-Encoding") == "gzip"; got != compressed || w.Header().Get("Vary") != "Accept-Encoding" {
			t.Fatalf("%q: got the headers %v", encodings, w.Header())
		}
		var body io.Reader = w.Body
		if compressed {
			body, _ = gzip.NewReader(body)
		}
		if got, err := io.ReadAll(body); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%q: got %d bytes and %v, want page.css", encodings, len(got), err)
		}
	}
}

func TestAssetsAreKeptOnlyUnderTheirOwnFingerprint(t *testing.T) {
	old, a := NewAssets("/ask", Logo{"image/png", []byte("old")}), NewAssets("/ask", Logo{"image/png", []byte("new")})
	for path, kept := range map[string]bool{a.url("logo"): true, old.url("logo"): false} {
		w := fetch(a, path, "gzip")
		if got := w.Header().Get("Cache-Control"); w.Body.String() != "new" || strings.Contains(got, "immutable") != kept {
			t.Errorf("%s: got %q with Cache-Control %q", path, w.Body, got)
		}
	}
}

func TestAssetTypes(t *testing.T) {
	a := NewAssets("/ask", Logo{})
	for name, want := range map[string]string{
		"form.js": "text/javascript", "icon.svg": "image/svg+xml", "accent-0b6bcb.css": "text/css",
		"logo": "", "0b6bcb": "", "accent-red.css": "", "..%2Fassets.go": "",
	} {
		w := fetch(a, a.url(name), "")
		if got := w.Header().Get("Content-Type"); (w.Code == http.StatusNotFound) != (want == "") || !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %d and %s, want %q", name, w.Code, got, want)
		}
	}
}

func TestOnlyWholeLinesOfCommentAreLeftOut(t *testing.T) {
	const code = "/** @type {A} */ (a).b(); /* c */\nconst d = \"https://e\"; // f\n"
	source := "// one\n/**\n * two\n */\n" + code + "  /* three */\n"
	if got := commentLines.ReplaceAllString(source, ""); got != code {
		t.Errorf("got %q", got)
	}
}
