package render

import (
	"fmt"
	"strings"

	"rsc.io/qr"
)

const (
	// ActionSave stores the page on the server, to be finished later.
	ActionSave = "save"
	// InputSaved holds the id of the saved version that the page began from, or nothing.
	InputSaved = "saved"
	// InputNewest holds the id of the newest saved version that the page has told of.
	InputNewest = "newest"
)

// SavedBox tells a person of their saved draft.
type SavedBox struct {
	URL      string // the draft's own link
	At       Moment
	Delivery string // what became of the notice with that link, or "" if there is none
	// Others are its versions besides the one on the page.
	Others []SavedVersion
}

// SavedVersion is a version of a draft that can be opened.
type SavedVersion struct {
	URL string
	At  Moment
}

// qrMargin is the blank border that a QR code needs, in modules.
const qrMargin = 4

// qrPicture is a QR code as SVG: its viewBox, and a path with a stroke for each run of dark modules.
type qrPicture struct{ viewBox, path string }

// qrOf returns nil for a text that is too long for a QR code.
func qrOf(text string) *qrPicture {
	code, err := qr.Encode(text, qr.M)
	if err != nil {
		return nil
	}
	var path strings.Builder
	for y := range code.Size {
		for x := 0; x < code.Size; x++ {
			start := x
			for code.Black(x, y) {
				x++
			}
			if x > start {
				fmt.Fprintf(&path, "M%d %d.5H%d", qrMargin+start, qrMargin+y, qrMargin+x)
			}
		}
	}
	return &qrPicture{fmt.Sprintf("0 0 %[1]d %[1]d", code.Size+2*qrMargin), path.String()}
}
