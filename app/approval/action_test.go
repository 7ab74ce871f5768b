package approval

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"sayso/render/jsontree"
)

func TestTheDigestKeepsItsForm(t *testing.T) {
	action := Action{Title: "Pay", Details: jsontree.Stored(`{"b": 0.50, "a": 1.0}`), Schema: jsontree.Stored(`{}`)}
	const canonical = `{"details":{"a":1,"b":1/2},"schema":{},"title":"Pay"}`
	if got, want := action.Digest(), fmt.Sprintf("%x", sha256.Sum256([]byte(canonical))); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
