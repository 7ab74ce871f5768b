package render

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"sayso/render/listing"
)

// Attachment is a file that comes with a request. Each can be downloaded, and an image or a text is shown as well.
type Attachment struct {
	Name, URL string
	Size      int64
	// Width and Height are zero unless it is an image to show.
	Width, Height int
	// Text is all of it, or empty. TooLong says that it is a text for which the page has no room.
	Text    string
	TooLong bool
}

// patchExtensions are those of files that nobody runs.
var patchExtensions = []string{".diff", ".patch", ".txt"}

func (a Attachment) view() textView {
	return textView{Listing: listing.Of(a.Text), MayRun: !slices.Contains(patchExtensions, strings.ToLower(path.Ext(a.Name)))}
}

// isLong is true of a text that fills several screens of a phone.
func (a Attachment) isLong() bool {
	const manyLines, manyBytes = 60, 3000
	return len(a.Text) > manyBytes || strings.Count(a.Text, "\n") > manyLines
}

// attachmentEnd is the id of the place after the attachment with an index.
func attachmentEnd(i int) string { return "attachment-" + strconv.Itoa(i+1) + "-end" }

// FileName returns a file's name with the characters spelt out that could disguise it.
func FileName(name string) string { return visible(name) }
