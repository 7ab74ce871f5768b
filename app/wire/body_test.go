package wire

import (
	"bytes"
	"crypto/rand"
	"errors"
	"io"
	"testing"
	"testing/iotest"
)

func TestReadAllReturnsABodyWholeOrNotAtAll(t *testing.T) {
	var wanted, got [][]byte
	for _, size := range []int{0, 1, len(piece{}), len(piece{}) + 1, 100_000} {
		body := make([]byte, size)
		_, _ = rand.Read(body)
		read, err := ReadAll(iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(body))))
		if err != nil {
			t.Fatal(err)
		}
		wanted, got = append(wanted, body), append(got, read)

		read, err = ReadAll(io.MultiReader(bytes.NewReader(body), iotest.ErrReader(io.ErrUnexpectedEOF)))
		if read != nil || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("a body that was cut at %d gave %d bytes and %v", size, len(read), err)
		}
	}
	for i := range wanted { // only now, so that a piece that was used again would show
		if !bytes.Equal(got[i], wanted[i]) {
			t.Errorf("a body of %d bytes came out changed", len(wanted[i]))
		}
	}
}
