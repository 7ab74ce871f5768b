package render

import (
	"fmt"
	"strings"

	"rsc.io/qr"
)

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
