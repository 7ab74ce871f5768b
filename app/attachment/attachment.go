// Package attachment tells what a file is from its bytes, and reads the ways in which agents write one. It knows no store.
package attachment

import (
	"bytes"
	"image"
	_ "image/gif" // each of these lets image read a format's header
	_ "image/jpeg"
	_ "image/png"
	"io"
	"net/http"
	"path"
	"strings"
	"unicode/utf8"

	_ "golang.org/x/image/webp" // as does this
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Most is how many attachments a request may have.
const Most = 10

// TypeText is the type of all text, HTML and SVG included.
const TypeText = "text/plain"

const typePDF = "application/pdf"

// TypeOf returns the media type of a file that begins with head.
func TypeOf(head []byte) string {
	sniffed, _, _ := strings.Cut(http.DetectContentType(head), ";")
	switch {
	case isImage(sniffed), sniffed == typePDF:
		return sniffed
	// Some signatures are ordinary letters: a list that begins with "BMW" is no bitmap.
	case strings.HasPrefix(sniffed, "text/"), utf8.Valid(wholeRunes(head)) && bytes.IndexByte(head, 0) < 0:
		return TypeText
	}
	return sniffed
}

// isImage reports whether every browser draws a type, and none can run anything in it.
func isImage(mediaType string) bool {
	return mediaType == "image/png" || mediaType == "image/jpeg" || mediaType == "image/gif" || mediaType == "image/webp"
}

// DownloadType returns the type under which to send a file of some type. It helps a phone to open an image or a PDF, and says nothing of any other.
func DownloadType(mediaType string) string {
	if isImage(mediaType) || mediaType == typePDF {
		return mediaType
	}
	return "application/octet-stream"
}

// wholeRunes drops the start of a character that the end of head has cut.
func wholeRunes(head []byte) []byte {
	for i := len(head) - 1; i >= max(0, len(head)-utf8.UTFMax); i-- {
		if utf8.RuneStart(head[i]) && !utf8.FullRune(head[i:]) {
			return head[:i]
		}
	}
	return head
}

// ImageSize reads an image's size in pixels from its header. It is zero for other types, and for a damaged image.
func ImageSize(mediaType string, content io.Reader) (width, height int) {
	if !isImage(mediaType) {
		return 0, 0
	}
	header, _, err := image.DecodeConfig(content)
	if err != nil {
		return 0, 0
	}
	return header.Width, header.Height
}

// IsDrawable reports whether an image has a size that a phone can draw. A file of a few kilobytes can unpack to gigabytes,
// or be so tall that nobody could scroll past it.
func IsDrawable(width, height int) bool {
	const mostPixels, longestSide = 64_000_000, 30_000
	return min(width, height) > 0 && max(width, height) <= longestSide && width*height <= mostPixels
}

// Text reads a text file as UTF-8, also where it has a byte order mark or is UTF-16, as Windows saves it.
// A byte that is part of no character stays, for the page to mark.
func Text(content io.Reader) io.Reader {
	return transform.NewReader(content, unicode.BOMOverride(transform.Nop))
}

// Name returns a file's name without its folders, or "" if that leaves none. Deceptive characters stay, for the page to mark.
func Name(given string) string {
	name := strings.TrimSpace(path.Base(strings.ReplaceAll(strings.ToValidUTF8(given, "\ufffd"), `\`, "/")))
	if strings.Trim(name, "./") == "" {
		return ""
	}
	return name
}
