package render

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"sayso/assets"
)

// Assets are the files that pages load. They share a folder whose name changes
// with their content, so browsers may keep them, and scripts can import each
// other by plain names.
type Assets struct {
	version string
	folder  string
	files   map[string]*asset
}

type asset struct {
	mediaType  string
	content    func() []byte
	compressed func() []byte
}

var mediaTypes = map[string]string{
	".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml", ".json": "application/json",
}

// commentLines matches the comments that have their lines to themselves. They would be an eighth of a first load.
var commentLines = regexp.MustCompile(`(?m)^ *(//.*|/\*([^*]|\*+[^*/])*\*+/)\n`)

func withoutComments(source []byte) []byte { return commentLines.ReplaceAll(source, nil) }

// Logo is the organisation's picture.
type Logo struct {
	MediaType string
	Content   []byte
}

// NewAssets returns the assets of a site at basePath. The logo may be empty.
func NewAssets(basePath string, logo Logo) *Assets {
	a := &Assets{files: map[string]*asset{}}
	sum := sha256.New()
	add := func(name, mediaType string, source []byte, prepare func([]byte) []byte) {
		sum.Write(source)
		content := sync.OnceValue(func() []byte { return prepare(source) })
		a.files[name] = &asset{mediaType, content, sync.OnceValue(func() []byte { return compress(content()) })}
	}
	names, _ := fs.Glob(assets.Static, "static/*.*") // fails only on a bad pattern
	for _, name := range names {
		content, _ := assets.Static.ReadFile(name) // it was just listed
		add(path.Base(name), mediaTypes[path.Ext(name)], content, withoutComments)
	}
	if logo.Content != nil {
		add("logo", logo.MediaType, logo.Content, bytes.Clone)
	}
	a.version = hex.EncodeToString(sum.Sum(nil)[:6])
	a.folder = basePath + "/assets/" + a.version + "/"
	return a
}

func (a *Assets) url(name string) string { return a.folder + name }

// URL returns where a file is served, or "" if there is none of that name.
func (a *Assets) URL(name string) string {
	if a.files[name] == nil {
		return ""
	}
	return a.url(name)
}

// importsOf names what a page's script imports, so that the page can ask for all of it in one round trip.
func importsOf(script string) []string {
	if script == "form.js" {
		return []string{"check.js", "device.js", "draft.js", "morph.js", "server.js"}
	}
	return []string{"device.js"}
}

func (a *Assets) hasLogo() bool { return a.files["logo"] != nil }

// ServeHTTP serves GET /assets/{version}/{name}.
func (a *Assets) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	file := a.files[name]
	if style := accentStyle(name); style != nil {
		file = &asset{mediaType: mediaTypes[".css"], content: func() []byte { return style }}
	}
	if file == nil {
		http.NotFound(w, r)
		return
	}
	h, body := w.Header(), file.content()
	if r.PathValue("version") == a.version { // a page from before an upgrade gets today's file, once
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	h.Set("Content-Type", file.mediaType)
	h.Set("Vary", "Accept-Encoding")
	if file.compressed != nil && AcceptsGzip(r) && len(file.compressed()) < len(body) {
		h.Set("Content-Encoding", "gzip")
		body = file.compressed()
	}
	h.Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the browser has gone
}

// AcceptsGzip reports whether a response may be compressed.
func AcceptsGzip(r *http.Request) bool {
	_, rest, listed := strings.Cut(r.Header.Get("Accept-Encoding"), "gzip")
	rest, _, _ = strings.Cut(rest, ",")
	_, weight, weighted := strings.Cut(rest, "q=")
	return listed && (!weighted || strings.Trim(weight, "0. ") != "")
}

func compress(content []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression) // the level is valid, and a Buffer takes all
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}
