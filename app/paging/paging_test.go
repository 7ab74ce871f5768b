package paging

import (
	"testing"

	"sayso/app/fault"
	"sayso/store"
)

// FuzzCursor holds that each position has one cursor, which no other list takes.
func FuzzCursor(f *testing.F) {
	f.Add(int64(300), "cgI")
	f.Fuzz(func(t *testing.T, position int64, text string) {
		read := func(list List, cursor string) (int64, bool) {
			var faults fault.List
			position := list.Position(&faults, cursor)
			return position, faults.Err() == nil
		}
		cursor := Responses.Cursor(position)
		if got, ok := read(Responses, cursor); ok != (position >= 0) || ok && got != position {
			t.Fatalf("got %d, %v", got, ok)
		}
		if _, ok := read(Pending, cursor); ok {
			t.Fatal("another list takes it")
		}
		if got, ok := read(Responses, text); ok && text != "" && (got < 0 || Responses.Cursor(got) != text) {
			t.Fatalf("%q is taken as %d", text, got)
		}
	})
}

// FuzzPlace holds that each place has one cursor, and that before any restore it is the one that release 1 gave.
func FuzzPlace(f *testing.F) {
	f.Add(int64(300), int64(1_800_000_000_000_000), "cgIA")
	f.Add(int64(1), int64(0), "cv____________________8")
	f.Fuzz(func(t *testing.T, number, epoch int64, text string) {
		read := func(cursor string) (Place, bool) {
			var faults fault.List
			place := Responses.Place(&faults, cursor)
			return place, faults.Err() == nil
		}
		place := Place{number, store.Branch{Epoch: epoch, From: epoch / 3, FromEpoch: epoch / 2}}
		if got, ok := read(Responses.PlaceCursor(place)); ok != (number >= 0 && epoch >= 0) || ok && got != place {
			t.Fatalf("got %v, %v", got, ok)
		}
		if Responses.PlaceCursor(Place{Number: number}) != Responses.Cursor(number) {
			t.Fatal("the cursor has changed")
		}
		if got, ok := read(text); ok && text != "" && Responses.PlaceCursor(got) != text {
			t.Fatalf("%q is taken as %v", text, got)
		}
	})
}
