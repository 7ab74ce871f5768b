package ask

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"mime"
	"path"
	"strings"
	"unicode"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

const chunkBytes = 256 << 10

// ErrNoRoom is for an upload past the operator's quotas.
var ErrNoRoom = fault.New(fault.TooLarge, "There is no room for this file: the limit of uploads.max_per_request or uploads.max_per_key is reached.")

// Upload is a file on its way in.
type Upload struct {
	Name, Type string
	Inline     bool // for a data-url field
	Content    io.Reader
}

// Limit returns the most bytes that the file may have.
func (u Upload) Limit() int64 {
	if u.Inline {
		return form.MaxInlineBytes
	}
	return form.MaxFileBytes
}

// Stage stores a file for a later answer to refer to. It takes a chunk at a
// time, so that neither memory nor the writer is held by a large or slow one.
func (s *Service) Stage(ctx context.Context, l *Link, u Upload) (wire.File, error) {
	if l.Refusal != nil {
		return wire.File{}, l.Refusal
	}
	f := store.File{
		ID: keyring.NewID("fil"), KeySeq: l.Request.KeySeq, RequestSeq: l.Request.Seq,
		Inline: u.Inline, Name: fileName(u.Name), Type: mediaType(u.Type), CreatedAt: s.now(),
	}
	if l.Recipient != nil {
		f.RecipientSeq = l.Recipient.Seq
	}
	err := s.receive(ctx, l, &f, u)
	if err != nil && f.Seq != 0 { // if this fails too, the sweep finds it
		_ = s.write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return tx.DeleteUnsentFile(f.Seq) })
	}
	return describeFile(f), err
}

func (s *Service) receive(ctx context.Context, l *Link, f *store.File, u Upload) error {
	sum := sha256.New()
	buffer := make([]byte, chunkBytes)
	content := &endAware{Reader: u.Content}
	for f.SHA256 == nil {
		n, err := io.ReadFull(content, buffer)
		if err != nil && !content.ended {
			return &fault.Error{Code: fault.Malformed, Detail: "The file did not arrive whole. Send it again."}
		}
		if f.Size+int64(n) > u.Limit() {
			return fault.New(fault.TooLarge, "The file is larger than the limit of %s.", form.SizeText(u.Limit()))
		}
		if sum.Write(buffer[:n]); content.ended {
			f.SHA256 = sum.Sum(nil)
		}
		if err := s.write(ctx, func(tx *store.Tx) error { return s.storeChunk(tx, l, f, buffer[:n]) }); err != nil {
			return err
		}
		f.Size += int64(n)
	}
	return nil
}

// endAware tells the end of a file from a cut connection, which io.ReadFull reports alike.
type endAware struct {
	io.Reader
	ended bool
}

func (r *endAware) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.ended = err == io.EOF // a wrapped EOF is a failure
	return n, err
}

func (s *Service) storeChunk(tx *store.Tx, l *Link, f *store.File, chunk []byte) error {
	r, _, err := s.reload(tx, l)
	if err != nil {
		return err
	}
	key, err := tx.Key(r.KeySeq)
	if err != nil {
		return err
	}
	if n, quota := int64(len(chunk)), s.config.Uploads; r.UploadBytes+n > quota.MaxPerRequest || key.UploadBytes+n > quota.MaxPerKey {
		return ErrNoRoom
	}
	if f.Seq == 0 {
		if err := tx.InsertFile(f); err != nil {
			return err
		}
	}
	return tx.AppendChunk(f.Seq, f.Size, chunk, f.SHA256)
}

// fileName drops folders, and the characters that could disguise an extension.
func fileName(given string) string {
	const longest = 200
	name := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(path.Base(strings.ReplaceAll(given, `\`, "/")), "")))
	return cmp.Or(strings.Trim(string(name[max(0, len(name)-longest):]), " ./"), "file")
}

func mediaType(given string) string {
	if parsed, _, err := mime.ParseMediaType(given); err == nil && strings.Contains(parsed, "/") && len(parsed) <= 127 {
		return parsed
	}
	return "application/octet-stream"
}

// Uploads returns the link's unsent files whose ids are among texts.
func (s *Service) Uploads(ctx context.Context, l *Link, texts []string) (map[string]form.Attachment, error) {
	uploads := map[string]form.Attachment{}
	looked := 0
	for _, id := range texts {
		if !strings.HasPrefix(id, "fil_") || looked > 2*form.MaxFiles {
			continue
		}
		looked++
		err := s.read(ctx, func(tx *store.Tx) error {
			f, err := tx.File(id)
			if err != nil || f.RequestSeq != l.Request.Seq || l.Recipient != nil && f.RecipientSeq != l.Recipient.Seq || !l.mayUse(f) {
				return ignoreMissing(err)
			}
			upload := form.Attachment{ID: f.ID, Name: f.Name, Type: f.Type, Size: f.Size}
			for err == nil && f.Inline && int64(len(upload.Content)) < f.Size {
				var chunk []byte
				chunk, err = tx.Chunk(f.Seq, int64(len(upload.Content)))
				upload.Content = append(upload.Content, chunk...)
			}
			uploads[id] = upload
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return uploads, nil
}

// mayUse lets a sent file through, for a page that is sent twice and for its
// receipt. Attaching it to another response fails.
func (l *Link) mayUse(f store.File) bool {
	return f.ResponseNumber == 0 || l.Now.Sub(f.CreatedAt) < unsentLife+showAnswerFor
}

// attachment is a file in an answer.
type attachment struct{ ID, Pointer string }

func attach(tx *store.Tx, response *store.Response, files []attachment) error {
	for _, file := range files {
		err := tx.AttachFile(file.ID, response, file.Pointer)
		if errors.Is(err, store.ErrNotFound) {
			return fault.At(fault.InvalidAnswer, file.Pointer, "This file is no longer there. Upload it again.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
