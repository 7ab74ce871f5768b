package render

import (
	"encoding/hex"
	"math"
	"regexp"
	"testing"
)

func TestContrastIsWCAGs(t *testing.T) {
	white := color{255, 255, 255}
	for c, want := range map[color]float64{{}: 21, {0x76, 0x76, 0x76}: 4.54, {255, 0, 0}: 4, white: 1} {
		if got := contrast(c, white); math.Abs(got-want) > 0.01 {
			t.Errorf("%s on white: got %.2f, want %.2f", c, got, want)
		}
	}
}

var accentInStyle = regexp.MustCompile(`--accent:#([0-9a-f]{6})\}`)

// drawnAs returns the colours that an accent's style sheet has for light and for dark.
func drawnAs(accent color) (colors [2]color) {
	for i, match := range accentInStyle.FindAllSubmatch(accentStyle(accentFile(accent.String())), 2) {
		rgb, _ := hex.DecodeString(string(match[1]))
		colors[i] = color{float64(rgb[0]), float64(rgb[1]), float64(rgb[2])}
	}
	return colors
}

func TestAnAccentIsAdjustedOnlyWhereContrastNeedsIt(t *testing.T) {
	for i := range 16 * 16 * 16 {
		accent := color{float64(i / 256 * 17), float64(i / 16 % 16 * 17), float64(i % 16 * 17)}
		drawn := drawnAs(accent)
		for scheme, background := range []color{dimmestLight, brightestDark} {
			if got := drawn[scheme]; contrast(got, background) < 4.5 || contrast(accent, background) >= 4.5 && got != accent {
				t.Fatalf("%s on %s is drawn as %s, at %.2f:1", accent, background, got, contrast(got, background))
			}
		}
	}
}
