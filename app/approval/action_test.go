package approval

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

func TestTheDigestKeepsItsForm(t *testing.T) {
	action := Action{Title: "Pay", Details: jsontree.Stored(`{"b": 0.50, "a": 1.0}`), Schema: jsontree.Stored(`{}`)}
	const canonical = `{"details":{"a":1,"b":1/2},"schema":{},"title":"Pay"}`
	if got, want := action.Digest(), fmt.Sprintf("%x", sha256.Sum256([]byte(canonical))); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheDigestCoversAttachments(t *testing.T) {
	action := Action{Title: "Pay", Attachments: []wire.ReceiptAttachment{{Name: "a.pdf", Size: 12, SHA256: "ab"}}}
	const canonical = `{"attachments":[{"name":"a.pdf","sha256":"ab","size":12}],"title":"Pay"}`
	if got, want := action.Digest(), fmt.Sprintf("%x", sha256.Sum256([]byte(canonical))); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
