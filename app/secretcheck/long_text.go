package secretcheck

import (
	"bytes"
	"errors"
	"io"
)

const (
	pieceBytes = 64 << 10
	// overlapBytes of a piece are read again with the next, so that a sentence is whole in one of them.
	overlapBytes = 2 << 10
)

// InLongText is InText for a file, of which it holds one piece at a time.
func InLongText(text io.Reader) (kind string, err error) {
	piece := make([]byte, 0, pieceBytes)
	for {
		n, err := io.ReadFull(text, piece[len(piece):pieceBytes])
		piece = piece[:len(piece)+n]
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return InText(string(piece)), nil
		}
		if err != nil {
			return "", err
		}
		end := breakBefore(piece, len(piece))
		if kind := InText(string(piece[:end])); kind != "" {
			return kind, nil
		}
		piece = append(piece[:0], piece[breakBefore(piece, end-overlapBytes):]...)
	}
}

// breakBefore returns a place shortly before limit at which to cut a text. Half a sentence can say the opposite of the whole.
func breakBefore(text []byte, limit int) int {
	from := limit - overlapBytes
	for _, separator := range []string{"\n\n", ". ", ".\n", "。", "\n", " "} {
		if i := bytes.LastIndex(text[from:limit], []byte(separator)); i >= 0 {
			return from + i + len(separator)
		}
	}
	return limit
}
