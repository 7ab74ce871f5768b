package approval

import (
	"crypto/sha256"
	"fmt"

	"sayso/app/wire"
	"sayso/render/jsontree"
)

// Action is what one person is asked to approve and, with Changes, what they did approve.
type Action struct {
	Title, Description, Reason                  string
	Details, Schema, Sections, Prefill, Changes *jsontree.Value
	Attachments                                 []wire.ReceiptAttachment
}

// Digest is an Action's SHA-256, in hexadecimal.
type Digest string

// Digest hashes the action as one canonical JSON object, without its empty members.
// The audit log keeps these for years, so the form must not change.
func (a Action) Digest() Digest {
	object := jsontree.NewObject()
	for name, text := range map[string]string{"title": a.Title, "description": a.Description, "reason": a.Reason} {
		if text != "" {
			object.Set(name, jsontree.NewString(text))
		}
	}
	values := map[string]*jsontree.Value{"details": a.Details, "schema": a.Schema, "sections": a.Sections, "prefill": a.Prefill, "changes": a.Changes}
	for name, value := range values {
		if value != nil {
			object.Set(name, value)
		}
	}
	if len(a.Attachments) > 0 {
		object.Set("attachments", jsontree.Stored(string(wire.Encode(a.Attachments))))
	}
	return Digest(fmt.Sprintf("%x", sha256.Sum256([]byte(object.Canonical()))))
}
