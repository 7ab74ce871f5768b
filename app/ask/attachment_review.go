package ask

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/sync/semaphore"

	"sayso/app/attachment"
	"sayso/app/fault"
	"sayso/app/identity"
	"sayso/app/keyring"
	"sayso/app/results"
	"sayso/app/review"
	"sayso/app/secretcheck"
	"sayso/app/wire"
	"sayso/store"
)

// newAttachment is an attachment of a candidate.
type newAttachment struct {
	wire.Attachment
	// pointer is where the input has its content.
	pointer string
	// Its bytes came in the input, or else are in an upload.
	content []byte
	upload  store.File
}

// reviewAttachments gives a candidate the input's files. It reads them, so call it before the write. Its error is no fault of the input.
func (s *Service) reviewAttachments(ctx context.Context, p identity.Principal, v *requestReview, c *candidate, in wire.CreateInput) error {
	if len(in.Attachments) > attachment.Most {
		v.Faults.Add("/attachments", "There are %d attachments, and the limit is %d. Put some in one archive.", len(in.Attachments), attachment.Most)
		return nil
	}
	for i, given := range in.Attachments {
		at := "/attachments/" + strconv.Itoa(i)
		a, err := s.readAttachment(ctx, p, at, given)
		if fault.Is(err, fault.InvalidRequest) {
			flaw := fault.From(err).Fields[0]
			v.Faults.Add(flaw.Pointer, "%s", flaw.Detail)
			continue
		}
		if err != nil {
			return err
		}
		a.Name = v.attachmentName(at+"/name", cmp.Or(given.Name, a.Name))
		a.Width, a.Height = attachment.ImageSize(a.Type, s.contentOf(ctx, a))
		if a.Type == attachment.TypeText && !in.IsApproval() {
			if err := v.harmlessFile(ctx, a, s.contentOf(ctx, a)); err != nil {
				return err
			}
		}
		c.attachments = append(c.attachments, a)
	}
	return nil
}

// readAttachment finds an attachment's bytes, in whichever way the input gives them.
func (s *Service) readAttachment(ctx context.Context, p identity.Principal, at string, given wire.AttachmentInput) (newAttachment, error) {
	const ways = "its text, its bytes as base64, or a fileId from POST /v1/files"
	switch {
	case given.Text == "" && given.Base64 == "" && given.FileID == "":
		return newAttachment{}, fault.At(fault.InvalidRequest, at, "This attachment has no content. Give %s.", ways)
	case given.Base64 == "" && given.FileID == "":
		return inlineAttachment(at+"/text", []byte(given.Text)), nil
	case given.Text == "" && given.FileID == "":
		content, ok := attachment.DecodeBase64(given.Base64)
		if !ok || len(content) == 0 {
			return newAttachment{}, fault.At(fault.InvalidRequest, at+"/base64", "This is not the base64 of a file. Encode all of its bytes, or give plain text as text.")
		}
		return inlineAttachment(at+"/base64", content), nil
	case given.Text == "" && given.Base64 == "":
		return s.uploadedAttachment(ctx, p, at+"/fileId", strings.TrimSpace(given.FileID))
	}
	return newAttachment{}, fault.At(fault.InvalidRequest, at, "Give only one of %s.", ways)
}

func inlineAttachment(pointer string, content []byte) newAttachment {
	return newAttachment{pointer: pointer, content: content, Attachment: wire.Attachment{
		FileID: keyring.NewID("fil"), Type: attachment.TypeOf(content[:min(len(content), ChunkBytes)]),
		Size: int64(len(content)), SHA256: fmt.Sprintf("%x", sha256.Sum256(content)),
	}}
}

func (s *Service) uploadedAttachment(ctx context.Context, p identity.Principal, pointer, id string) (newAttachment, error) {
	var f store.File
	err := identity.Do(ctx, s.core, p, identity.RequestsDraft, func(act *identity.Act) (err error) {
		f, err = keyFile(act, pointer, id)
		return err
	})
	return newAttachment{pointer: pointer, upload: f, Attachment: wire.Attachment{
		FileID: f.ID, Name: f.Name, Type: f.Type, Size: f.Size, SHA256: fmt.Sprintf("%x", f.SHA256),
	}}, err
}

func (s *Service) contentOf(ctx context.Context, a newAttachment) io.Reader {
	if a.content != nil {
		return bytes.NewReader(a.content)
	}
	return results.ReadFile(ctx, s.core, a.upload)
}

func (v *requestReview) attachmentName(pointer, given string) string {
	name := v.Line(pointer, attachment.Name(given), review.MaxName)
	if name == "" {
		v.Faults.Add(pointer, "Give the attachment a file name, such as invoice.pdf.")
	}
	return v.harmlessValue(pointer, name)
}

// longTextTurn is held while a long text is checked. That takes seconds, and a short call can name ten such files again and again.
var longTextTurn = semaphore.NewWeighted(1)

// harmlessFile is harmless for a text attachment.
func (v *requestReview) harmlessFile(ctx context.Context, a newAttachment, content io.Reader) error {
	if a.Size > ChunkBytes {
		if err := longTextTurn.Acquire(ctx, 1); err != nil {
			return err
		}
		defer longTextTurn.Release(1)
	}
	kind, line, err := secretcheck.InLongText(attachment.Text(content))
	if kind != "" {
		v.Faults.AddAs(fault.AsksForSecret, a.pointer, "See line %d of the file. "+secretAdvice, line, kind)
	}
	return err
}

// storedAttachments returns them as a request's content lists them.
func storedAttachments(attachments []newAttachment) string {
	if len(attachments) == 0 {
		return ""
	}
	var list []wire.Attachment
	for _, a := range attachments {
		list = append(list, a.Attachment)
	}
	return string(wire.Encode(list))
}
