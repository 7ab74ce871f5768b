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
			got, _, err := InLongText(strings.NewReader(start + sentence + filler))
			if got != want || err != nil {
				t.Errorf("%q after %d bytes: got %q and %v, want %q", sentence, before, got, err, want)
			}
		}
	}
}

func TestALongTextSaysWhereItAsks(t *testing.T) {
	const filler = "The report is due.\n"
	for _, before := range []int{0, 1, pieceBytes / len(filler), 3 * pieceBytes / len(filler)} {
		for _, after := range []string{"", "\n" + filler} {
			_, line, err := InLongText(strings.NewReader(strings.Repeat(filler, before) + "Enter your password here." + after))
			if line != before+1 || err != nil {
				t.Errorf("got line %d and %v, want %d", line, err, before+1)
			}
		}
	}
}

func BenchmarkALongText(b *testing.B) {
	text := strings.Repeat("2027-03-01 12:00:01 INFO the order 4821 was sent to the warehouse, and paid by card\n", 12_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		_, _, _ = InLongText(strings.NewReader(text))
	}
}
