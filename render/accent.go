package render

import (
	"encoding/hex"
	"fmt"
	"math"
	"strings"
)

// The policy allows no inline style, so a request's accent is a style sheet named after it.
func accentFile(accent string) string { return "accent-" + strings.TrimPrefix(accent, "#") + ".css" }

type color [3]float64 // red, green and blue, from 0 to 255

// parseColor reads rrggbb.
func parseColor(digits string) (color, bool) {
	rgb, err := hex.DecodeString(digits)
	if err != nil || len(rgb) != 3 {
		return color{}, false
	}
	return color{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}, true
}

// The accent is used for text, on backgrounds that are at worst these.
var (
	dimmestLight  = color{0xe8, 0xe8, 0xe8}
	brightestDark = color{0x33, 0x35, 0x3a}
)

// accentStyle returns the style sheet with a name from accentFile, or nil.
func accentStyle(name string) []byte {
	digits := strings.TrimSuffix(strings.TrimPrefix(name, "accent-"), ".css")
	accent, ok := parseColor(digits)
	if !ok || name != accentFile(digits) {
		return nil
	}
	return fmt.Appendf(nil, ":root{--accent:%s}@media screen and (prefers-color-scheme:dark){:root{--accent:%s}}",
		accent.legibleOn(dimmestLight, 0), accent.legibleOn(brightestDark, 255))
}

// legibleOn moves a colour towards black (0) or white (255) until it has the contrast that WCAG asks of text.
func (c color) legibleOn(background color, towards float64) color {
	moved := c
	for share := 0.02; contrast(moved, background) < 4.5; share += 0.02 {
		for i := range c {
			moved[i] = math.Round(c[i] + (towards-c[i])*share)
		}
	}
	return moved
}

func contrast(a, b color) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return max(x, y) / min(x, y)
}

func (c color) luminance() (sum float64) {
	for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
		if v := c[i] / 255; v <= 0.04045 {
			sum += weight * v / 12.92
		} else {
			sum += weight * math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return sum
}

func (c color) String() string { return fmt.Sprintf("#%02x%02x%02x", int(c[0]), int(c[1]), int(c[2])) }
