package secretcheck

import (
	"bytes"
	"errors"
	"io"
	"sort"
)

const (
	pieceBytes = 64 << 10
	// overlapBytes of a piece are read again with the next, so that a sentence is whole in one of them.
	overlapBytes = 2 << 10
)

// InLongText is InText for a file, of which it holds one piece at a time. It also returns the line by which the text has asked, counting from 1.
func InLongText(text io.Reader) (kind string, line int, err error) {
	piece := make([]byte, 0, pieceBytes)
	linesBefore := 0
	for {
		n, err := io.ReadFull(text, piece[len(piece):pieceBytes])
		piece = piece[:len(piece)+n]
		last := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		if err != nil && !last {
			return "", 0, err
		}
		end := len(piece)
		if !last {
			end = breakBefore(piece, end)
		}
		kind := InText(string(piece[:end]))
		if kind != "" {
			return kind, linesBefore + askingLine(piece[:end]), nil
		}
		if last {
			return "", 0, nil
		}
		next := breakBefore(piece, end-overlapBytes)
		linesBefore += bytes.Count(piece[:next], []byte("\n"))
		piece = append(piece[:0], piece[next:]...)
	}
}

// askingLine returns how many lines of a text that asks for a secret it takes to do so.
func askingLine(text []byte) int {
	lines := bytes.SplitAfter(text, []byte("\n"))
	return 1 + sort.Search(len(lines)-1, func(i int) bool { return InText(string(bytes.Join(lines[:i+1], nil))) != "" })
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
