package ask

import (
	"bytes"
	"context"
	"errors"
	"net/url"

	"sayso/app/fault"
	"sayso/render/form"
	"sayso/store"
)

// UploadIDs returns those of the values that a page posted which may name a file.
func UploadIDs(post url.Values) (ids []string) {
	for _, values := range post {
		for _, text := range values {
			if form.IsUploadID(text) {
				ids = append(ids, text)
			}
		}
	}
	return ids
}

// Uploads returns the link's unsent files whose ids are among texts, and those of an answer that it corrects.
func (s *Service) Uploads(ctx context.Context, l *Link, texts []string) (map[string]form.UploadedFile, error) {
	uploads := l.Correction.uploads()
	looked := 0
	for _, id := range texts {
		if !form.IsUploadID(id) || looked > 2*form.MaxFiles {
			continue
		}
		looked++
		err := s.core.Read(ctx, func(tx *store.Tx) error {
			f, err := tx.File(id)
			if err != nil || f.RequestSeq != l.Request.Seq || l.Recipient != nil && f.RecipientSeq != l.Recipient.Seq || !l.mayUse(tx, f) {
				return store.IgnoreMissing(err)
			}
			upload := form.UploadedFile{ID: f.ID, Name: f.Name, Type: f.Type, Size: f.Size}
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

// mayUse lets a sent file through to its sender, for a page that is sent twice and for
// its receipt. Adding it to another response fails.
func (l *Link) mayUse(tx *store.Tx, f store.File) bool {
	if f.ResponseNumber == 0 || l.Recipient != nil {
		return true
	}
	response, err := tx.Response(f.RequestSeq, f.ResponseNumber)
	return err == nil && l.ticket != nil && bytes.Equal(response.Ticket, l.ticket)
}

// answerFile is a file in an answer.
type answerFile struct{ ID, Pointer string }

func addAnswerFiles(tx *store.Tx, response *store.Response, files []answerFile) error {
	for _, file := range files {
		err := tx.AddFileToResponse(file.ID, response, file.Pointer)
		if errors.Is(err, store.ErrNotFound) {
			return fault.At(fault.InvalidAnswer, file.Pointer, "This file is no longer there. Upload it again.")
		}
		if err != nil {
			return err
		}
	}
	return nil
}
