package wire

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"sayso/app/fault"
)

// ReadBody returns a request's body, within the limit.
func ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	return ReadBodyUpTo(w, r, MaxBodyBytes)
}

// ReadAhead reads a body of at most so many bytes, and leaves it in r for a parser that would not say why it could not.
func ReadAhead(w http.ResponseWriter, r *http.Request, most int64) error {
	body, err := ReadBodyUpTo(w, r, most)
	r.Body = io.NopCloser(bytes.NewReader(body))
	return err
}

// ReadBodyUpTo is ReadBody with another limit.
func ReadBodyUpTo(w http.ResponseWriter, r *http.Request, most int64) ([]byte, error) {
	body, err := ReadAll(http.MaxBytesReader(w, r.Body, most))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, ErrBodyTooLarge
	}
	if err != nil {
		return nil, fault.Or(err, fault.New(fault.Malformed, "The body did not arrive whole. Send it again."))
	}
	return body, nil
}

// ParseForm reads a form of at most so many bytes. PostFormValue alone would take one that was cut short for one with empty fields.
func ParseForm(w http.ResponseWriter, r *http.Request, most int64) error {
	err := ReadAhead(w, r, most)
	if errors.Is(err, ErrBodyTooLarge) || err == nil && r.ParseForm() != nil {
		return fault.New(fault.Malformed, "The form cannot be read, or is larger than %s. Nothing was changed.", humanize.SI(float64(most), "B"))
	}
	return err
}

type piece [8 << 10]byte

var pieces = sync.Pool{New: func() any { return new(piece) }}

// ReadAll is io.ReadAll, but returns nothing of a read that fails and leaves no garbage of it.
// Otherwise a flood of bodies that are refused halfway would outrun the collector.
func ReadAll(r io.Reader) ([]byte, error) {
	var read [][]byte
	defer func() {
		for _, part := range read {
			pieces.Put((*piece)(part[:cap(part)]))
		}
	}()
	for {
		if len(read) == 0 || len(read[len(read)-1]) == len(piece{}) {
			read = append(read, pieces.Get().(*piece)[:0])
		}
		last := read[len(read)-1]
		n, err := r.Read(last[len(last):cap(last)])
		read[len(read)-1] = last[:len(last)+n]
		if err == io.EOF { // a wrapped EOF is a cut connection
			return bytes.Join(read, nil), nil
		}
		if err != nil {
			return nil, err
		}
	}
}

// FormText returns a value of a request's form or query, trimmed and as valid UTF-8.
func FormText(r *http.Request, name string) string {
	return strings.TrimSpace(strings.ToValidUTF8(r.FormValue(name), "\uFFFD"))
}
