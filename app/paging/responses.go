package paging

import (
	"encoding/base64"
	"encoding/binary"

	"sayso/app/fault"
)

// Place is how far a caller has read a request's responses. A restore gives out the numbers of
// lost responses again, so a number means something only with an epoch in which it was stored.
type Place struct {
	Number int
	Epoch  int64
}

// Cursor makes a place opaque. Without an epoch it is the Responses cursor of the number alone.
func (p Place) Cursor() string {
	raw := binary.AppendVarint([]byte{byte(Responses)}, int64(p.Number))
	if p.Epoch != 0 {
		raw = binary.AppendVarint(raw, p.Epoch)
	}
	return base64.RawURLEncoding.EncodeToString(raw)
}

// ReadPlace reads a cursor of responses, and returns the beginning for none.
func ReadPlace(faults *fault.List, cursor string) Place {
	place := decodePlace(cursor)
	if cursor != "" && (place.Number < 0 || place.Epoch < 0 || place.Cursor() != cursor) {
		refuse(faults, "cursor")
	}
	return place
}

// Shorten returns a cursor of responses that ends at an earlier number than the one given.
func Shorten(cursor string, number int) string {
	return Place{Number: number, Epoch: decodePlace(cursor).Epoch}.Cursor()
}

func decodePlace(cursor string) Place {
	raw, _ := base64.RawURLEncoding.DecodeString(cursor)
	raw = raw[min(1, len(raw)):]
	number, length := binary.Varint(raw)
	epoch, _ := binary.Varint(raw[max(0, length):])
	return Place{Number: int(number), Epoch: epoch}
}
