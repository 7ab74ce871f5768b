package keyring

import (
	"testing"
	"time"
)

func TestOrderedIDsSortByTimeAndAreAsLongAsOthers(t *testing.T) {
	at, last := time.Date(2005, 1, 1, 0, 0, 0, 0, time.UTC), ""
	for step := time.Millisecond; step < 200*365*24*time.Hour/2; step *= 2 {
		at = at.Add(step)
		id := NewOrderedID("evt", at)
		if id <= last || len(id) != len(NewID("evt")) || len(Stamp(at)) != StampLength {
			t.Fatalf("at %s, %s follows %s", at, id, last)
		}
		last = id
		if NewOrderedID("evt", at) == id {
			t.Fatalf("%s came twice", id)
		}
	}
}
