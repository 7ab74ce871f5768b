package cli

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func FuzzParseSince(f *testing.F) {
	for _, seed := range []string{"", " ", "24h", "P7D", "24", "2026", "1e3", "NaN", "2027-03-01", "2027-03-01 09:30", "0001-01-01T00:00:00Z", "0001-01-01T01:00:00+01:00"} {
		f.Add(seed)
	}
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, text string) {
		since, err := parseSince(text, now)
		if err != nil {
			return
		}
		trimmed := strings.TrimSpace(text)
		if since.IsZero() != (trimmed == "") {
			t.Errorf("%q gave %v, but only an empty text means no time", text, since)
		}
		if _, err := strconv.ParseFloat(trimmed, 64); err == nil {
			t.Errorf("%q was taken without a unit", text)
		}
	})
}
