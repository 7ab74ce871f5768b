package paging

import (
	"encoding/base64"
	"encoding/binary"

	"sayso/app/fault"
	"sayso/store"
)

// Place is how far a caller has read a request's responses, or a key's events. Each restore
// begins another history, so a number means something only with the branch on which it was stored.
type Place struct {
	Number int64
	store.Branch
}

// PlaceCursor makes a place opaque. Before any restore it is the Cursor of the number alone.
func (l List) PlaceCursor(p Place) string {
	raw := binary.AppendVarint([]byte{byte(l)}, p.Number)
	if p.Epoch != 0 {
		for _, part := range []int64{p.Epoch, p.From, p.FromEpoch, p.Root} {
			raw = binary.AppendVarint(raw, part)
		}
	}
	return base64.RawURLEncoding.EncodeToString(raw)
}

// Place reads such a cursor, and returns the beginning for none.
func (l List) Place(faults *fault.List, cursor string) Place {
	p := decodePlace(cursor)
	if cursor != "" && (min(p.Number, p.Epoch, p.From, p.FromEpoch, p.Root) < 0 || l.PlaceCursor(p) != cursor) {
		refuse(faults, "cursor")
	}
	return p
}

// Shorten returns a cursor of responses that ends at an earlier number than the one given.
func Shorten(cursor string, number int) string {
	return Responses.PlaceCursor(Place{int64(number), decodePlace(cursor).Branch})
}

func decodePlace(cursor string) (p Place) {
	raw, _ := base64.RawURLEncoding.DecodeString(cursor)
	raw = raw[min(1, len(raw)):]
	for _, part := range []*int64{&p.Number, &p.Epoch, &p.From, &p.FromEpoch, &p.Root} {
		var length int
		*part, length = binary.Varint(raw)
		raw = raw[max(0, length):]
	}
	return p
}

// Within returns the last place up to which the data has the same history as the caller has read. That is an earlier
// one if the cursor is from a restored copy that was given up. Where it cannot tell just where the two parted, it errs towards repeating.
func (p Place) Within(tx *store.Tx) (Place, error) {
	parted := Place{min(p.Number, p.From), store.Branch{Epoch: p.FromEpoch}}
	for _, place := range []Place{p, parted} {
		if shared, err := tx.HasBeenThrough(place.Epoch); err != nil || shared {
			return place, err
		}
	}
	return Place{Number: min(p.Number, p.Root)}, nil
}
