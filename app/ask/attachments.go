package ask

import (
	"bytes"
	"context"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"sayso/app/identity"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// takeOverAttachments returns the input that gives a new request of the same key another's attachments. They outlast that one.
func takeOverAttachments(earlier store.Content) (inputs []wire.AttachmentInput) {
	for _, a := range lifecycle.Attachments(earlier) {
		inputs = append(inputs, wire.AttachmentInput{FileID: a.FileID, Name: a.Name})
	}
	return inputs
}

// attachmentsOutline has a line for each attachment.
func attachmentsOutline(attachments []newAttachment) string {
	var outline strings.Builder
	for _, a := range attachments {
		fmt.Fprintf(&outline, "Attachment: %q, %s, %d bytes, sha256 %s\n", a.Name, a.Type, a.Size, a.SHA256)
	}
	return outline.String()
}

// insertAttachments gives a request that has just been inserted its candidate's files.
func (s *Service) insertAttachments(act *identity.Act, r *lifecycle.Request, attachments []newAttachment) error {
	for _, a := range attachments {
		f, err := s.fileOf(act, a)
		if err != nil {
			return err
		}
		if err := r.Attach(f); err != nil {
			return err
		}
	}
	return nil
}

// fileOf finds an attachment's upload again, or stores the bytes that came in the input. Those are few enough for one write.
func (s *Service) fileOf(act *identity.Act, a newAttachment) (store.File, error) {
	if a.content == nil {
		return keyFile(act, a.pointer, a.FileID)
	}
	f := store.File{ID: a.FileID, Name: a.Name, CreatedAt: act.Now}
	err := receive(&f, Upload{Content: bytes.NewReader(a.content)}, func(chunk []byte) error {
		return s.storeKeyChunk(act, &f, chunk, act.Now)
	})
	return f, err
}

// withUploadsByContent returns an input as it is compared with an earlier call's: an upload counts by its name and bytes, not by its id.
// A caller that repeats itself from the start sends its files anew. An id that names nothing stays, for the review to refuse.
func (s *Service) withUploadsByContent(ctx context.Context, p identity.Principal, in wire.CreateInput) (wire.CreateInput, error) {
	if in.IdempotencyKey == "" || len(in.Attachments) == 0 {
		return in, nil
	}
	in.Attachments = slices.Clone(in.Attachments)
	err := identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) error {
		for i, given := range in.Attachments {
			f, err := act.Tx.File(given.FileID)
			if store.IgnoreMissing(err) != nil {
				return err
			}
			if err == nil && f.KeySeq == act.Key.Seq {
				in.Attachments[i].FileID = hex.EncodeToString(f.SHA256) + " " + f.Name
			}
		}
		return nil
	})
	return in, err
}
