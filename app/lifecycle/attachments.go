package lifecycle

import (
	"time"

	"sayso/app/wire"
	"sayso/store"
)

// Attachments returns the files that a request shows its people, without URLs.
func Attachments(content store.Content) []wire.Attachment {
	return wire.StoredList[wire.Attachment](content.Attachments)
}

// AttachmentsOnRecord returns what an approval's action and its receipt hold of them.
func AttachmentsOnRecord(content store.Content) (list []wire.ReceiptAttachment) {
	for _, a := range Attachments(content) {
		list = append(list, wire.ReceiptAttachment{Name: a.Name, Size: a.Size, SHA256: a.SHA256})
	}
	return list
}

// Attach gives a new request one of its key's own files. A preview does not use the file up: it can still be attached afterwards.
func (r *Request) Attach(f store.File) error {
	if r.Preview {
		return r.tx.AttachUntil(r.Seq, f.Seq, r.DeleteAt)
	}
	return r.tx.Attach(r.Seq, f.Seq)
}

// RequestWith returns the newest request that has a file attached and does not count as deleted, or store.ErrNotFound.
// It is a preview only if no other has the file.
func RequestWith(tx *store.Tx, f store.File, now time.Time) (found store.Request, err error) {
	err = tx.EachRequestWith(f.Seq, func(r store.Request) bool {
		if !r.Gone(now) {
			found = r
		}
		return found.Seq == 0 || found.Preview
	})
	if err == nil && found.Seq == 0 {
		return found, store.ErrNotFound
	}
	return found, err
}
