package paging

import (
	"testing"

	"sayso/app/fault"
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
