package listing

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

// sideOf returns the text of a difference without the lines of one kind. Its last line break counts only if it is shown.
func sideOf(l Listing, without Kind) string {
	var text strings.Builder
	hiddenEnd := ""
	for _, line := range l.Lines {
		if line.Kind == without {
			continue
		}
		text.WriteString(hiddenEnd + line.Text)
		hiddenEnd = line.End
		if line.ShowEnd {
			text.WriteString(line.End)
			hiddenEnd = ""
		}
	}
	return text.String()
}

func checkEdits(t *testing.T, l Listing) {
	t.Helper()
	for _, line := range l.Lines {
		done := 0
		for _, edit := range line.Edits {
			inOrder := done <= edit.Start && edit.Start < edit.End && edit.End <= len(line.Text)
			if !inOrder || utf8.ValidString(line.Text) && !utf8.ValidString(line.Text[edit.Start:edit.End]) {
				t.Fatalf("%q has the edits %v", line.Text, line.Edits)
			}
			done = edit.End
		}
	}
}

func checkCompare(t *testing.T, before, after string) {
	t.Helper()
	l := Compare(before, after)
	checkEdits(t, l)
	if gotBefore, gotAfter := sideOf(l, Added), sideOf(l, Removed); gotBefore != before || gotAfter != after {
		t.Fatalf("%q to %q reads as %q to %q", before, after, gotBefore, gotAfter)
	}
	if same := l.Count(Kept) == len(l.Lines); same != (before == after) {
		t.Fatalf("%q to %q: all lines are kept: %t", before, after, same)
	}
}

// FuzzOf holds that the lines of any text, with their signs put back, are that text.
func FuzzOf(f *testing.F) {
	f.Add("diff --git a/x b/x\r\n--- a/x\n+++ b/x\n@@ -1,2 +1 @@ f\n a\n\n-b é\n+b è\n\\ No newline at end of file\n--- y\n+++ y\n@@\n")
	f.Add("*** Begin Patch\n*** Add File: a\n+\xff\n*** End Patch")
	f.Fuzz(func(t *testing.T, text string) {
		l := Of(text)
		checkEdits(t, l)
		var got strings.Builder
		for _, line := range l.Lines {
			got.WriteString(map[Kind]string{Kept: " ", Removed: "-", Added: "+"}[line.Kind] + line.Text + line.End)
		}
		if got.String() != text {
			t.Fatalf("got %q", &got)
		}
	})
}

// FuzzCompare holds that both texts can be read from their difference.
func FuzzCompare(f *testing.F) {
	f.Add("a\r\nb c\n", "a\nb  d")
	f.Add("x\r\na", "x\r\na\r\n\r")
	f.Fuzz(checkCompare)
}

func TestEveryPairOfShortTextsCanBeReadFromItsDifference(t *testing.T) {
	texts := []string{""}
	for i := 0; len(texts[i]) < 5; i++ {
		texts = append(texts, texts[i]+"a", texts[i]+"\r", texts[i]+"\n")
	}
	for _, before := range texts {
		for _, after := range texts {
			checkCompare(t, before, after)
		}
	}
}

// Long texts of few different lines take the library past the depth to which it searches.
func TestLongTextsCanBeReadFromTheirDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1)) //nolint:gosec // seeded, so that a failure repeats
	text := func(kinds int) string {
		var lines strings.Builder
		for range random.IntN(600) {
			fmt.Fprintf(&lines, "x %d\n", random.IntN(kinds))
		}
		return lines.String()
	}
	for i := range 300 {
		checkCompare(t, text(2+i), text(2+i))
	}
}
