package cli

import (
	"strings"

	"rsc.io/qr"
)

// qrCode draws a text for a phone's camera, two rows to a line, black on white whatever the terminal's colours.
func qrCode(text string) string {
	const margin = 4
	code, err := qr.Encode(text, qr.L)
	if err != nil { // too long to be one
		return ""
	}
	var out strings.Builder
	for y := -margin; y < code.Size+margin; y += 2 {
		out.WriteString("\x1b[30;107m")
		for x := -margin; x < code.Size+margin; x++ {
			out.WriteRune(halfBlocks(code.Black(x, y), code.Black(x, y+1)))
		}
		out.WriteString("\x1b[0m\n")
	}
	return out.String()
}

func halfBlocks(upper, lower bool) rune {
	switch {
	case upper && lower:
		return '█'
	case upper:
		return '▀'
	case lower:
		return '▄'
	}
	return ' '
}
