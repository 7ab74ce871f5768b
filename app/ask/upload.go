package ask

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"io"
	"mime"
	"path"
	"strings"
	"unicode"

	"sayso/app/fault"
	"sayso/app/keyring"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/render/form"
	"sayso/store"
)

// ChunkBytes is the most of a file that Stage holds at a time.
const ChunkBytes = 256 << 10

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
	asked, err := s.formForFiles(l)
	if err != nil {
		return wire.File{}, err
	}
	f := store.File{
		ID: keyring.NewID("fil"), KeySeq: l.Request.KeySeq, RequestSeq: l.Request.Seq,
		Inline: u.Inline && asked.TakesDataURLs(), Name: fileName(u.Name), Type: mediaType(u.Type), CreatedAt: s.core.Now(),
	}
	if l.Recipient != nil {
		f.RecipientSeq = l.Recipient.Seq
	}
	err = receive(&f, u, func(chunk []byte) error {
		return s.writeWithRoom(ctx, func(tx *store.Tx) error { return s.storeChunk(tx, l, &f, chunk) })
	})
	if err != nil {
		s.discard(ctx, f)
	}
	return results.DescribeFile(f), err
}

// discard deletes what was stored of a file that was not taken. If that fails too, the sweep finds it.
func (s *Service) discard(ctx context.Context, f store.File) {
	if f.Seq != 0 {
		_ = s.core.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error { return tx.DeleteUnsentFile(f.Seq) })
	}
}

func (s *Service) formForFiles(l *Link) (*form.Form, error) {
	if l.Refusal != nil {
		return nil, l.Refusal
	}
	f, err := s.Form(l)
	if err == nil && !f.TakesFiles() {
		return nil, fault.New(fault.Conflict, "This form has no file field, so its link takes no uploads.")
	}
	return f, err
}

// SentCopy returns the id of the file in the link's response that is just like an upload, or "".
// A browser without the script posts its files anew with each tap on Send.
func (s *Service) SentCopy(ctx context.Context, l *Link, u Upload) (id string) {
	if l.Response == nil || l.Recipient == nil {
		return ""
	}
	sum := sha256.New()
	_, _ = io.CopyN(sum, u.Content, u.Limit()+1)    // a part of it is like no file
	_ = s.core.Read(ctx, func(tx *store.Tx) error { // a failure only leaves it looking new
		files, err := tx.SentFiles(l.Request.Seq, l.Response.Number, l.Response.Number)
		for _, f := range files {
			if f.Name == fileName(u.Name) && bytes.Equal(f.SHA256, sum.Sum(nil)) {
				id = f.ID
			}
		}
		return err
	})
	return id
}

// receive hands an upload to keep, a chunk at a time. By then f has the size of those before it and, at the last, its hash.
func receive(f *store.File, u Upload, keep func(chunk []byte) error) error {
	sum := sha256.New()
	var chunk []byte
	for f.SHA256 == nil {
		var err error
		chunk, err = readChunk(u.Content, chunk[:0])
		ended := err == io.EOF //nolint:errorlint // a wrapped EOF is a cut connection
		if err != nil && !ended {
			return fault.Or(err, fault.New(fault.Malformed, "The file did not arrive whole. Send it again."))
		}
		if f.Size+int64(len(chunk)) > u.Limit() {
			return fault.New(fault.TooLarge, "The file is larger than the limit of %s.", form.SizeText(u.Limit()))
		}
		sum.Write(chunk)
		if ended {
			f.SHA256 = sum.Sum(nil)
		}
		if err := keep(chunk); err != nil {
			return err
		}
		f.Size += int64(len(chunk))
	}
	return nil
}

// readChunk fills a chunk, which grows only as the bytes come: an upload that sends nothing holds nothing.
func readChunk(content io.Reader, chunk []byte) ([]byte, error) {
	for len(chunk) < ChunkBytes {
		if len(chunk) == cap(chunk) {
			chunk = append(make([]byte, 0, max(4096, min(2*len(chunk), ChunkBytes))), chunk...)
		}
		n, err := content.Read(chunk[len(chunk):cap(chunk)])
		chunk = chunk[:len(chunk)+n]
		if err != nil {
			return chunk, err
		}
	}
	return chunk, nil
}

func (s *Service) storeChunk(tx *store.Tx, l *Link, f *store.File, chunk []byte) error {
	r, p, err := l.reload(s.core, tx, l.post.arrived())
	if err != nil {
		return err
	}
	if err := refusal(r, p); err != nil { // nothing would delete a file that was finished after the link's end
		return err
	}
	if err := s.makeRoom(tx, addition{request: r, recipient: p, bytes: int64(len(chunk)), stored: f.Size, beginsFile: f.Seq == 0}); err != nil {
		return err
	}
	if f.Seq == 0 {
		if err := tx.InsertFile(f, f.CreatedAt.Add(lifecycle.UploadGrace)); err != nil {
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
