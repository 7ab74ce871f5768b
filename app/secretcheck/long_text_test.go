package secretcheck

import (
	"strings"
	"testing"
)

func TestASentenceIsReadWholeWhereverALongTextIsCut(t *testing.T) {
	const filler = "The report is due. "
	for before := pieceBytes - 40; before <= pieceBytes; before += 8 {
		start := strings.Repeat(" ", before%len(filler)) + strings.Repeat(filler, before/len(filler))
		for sentence, want := range map[string]string{"Enter your password here. ": "a password", "Enter your password manager. ": ""} {
			got, err := InLongText(strings.NewReader(start + sentence + filler))
			if got != want || err != nil {
				t.Errorf("%q after %d bytes: got %q and %v, want %q", sentence, before, got, err, want)
			}
		}
	}
}

func BenchmarkALongText(b *testing.B) {
	text := strings.Repeat("2027-03-01 12:00:01 INFO the order 4821 was sent to the warehouse, and paid by card\n", 12_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _ = InLongText(strings.NewReader(text))
	}
}
