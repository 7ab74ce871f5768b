package rpc

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestLinesAreTheSameHoweverTheyArrive(t *testing.T) {
	const text = "a long one\r\n\n b\nc\nthe last"
	for _, r := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
		var lines []string
		for line := range Lines(r) {
			lines = append(lines, string(line))
		}
		if !slices.Equal(lines, []string{"a long one", "b", "c", "the last"}) {
			t.Fatalf("got %q", lines)
		}
	}
}
