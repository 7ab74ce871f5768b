package ask

import (
	"context"
	"errors"
	"io"

	"sayso/app/fault"
	"sayso/app/lifecycle"
	"sayso/app/results"
	"sayso/app/wire"
	"sayso/store"
)

// ErrNoAttachment is for a link that works, and a number that is none of its attachments'.
var ErrNoAttachment = fault.New(fault.NotFound, "This request has no such attachment. Use a url from the link's attachments.")

// Attachments returns the files that the link's page shows, without URLs.
func (l *Link) Attachments() []wire.Attachment { return lifecycle.Attachments(l.Content) }

// OpenAttachment returns one of a link's attachments, counting from 1, with its content.
// A link gives them for as long as it shows the rest of the request: until it is answered or ends.
func (s *Service) OpenAttachment(ctx context.Context, l *Link, number int) (wire.Attachment, io.Reader, error) {
	if err := l.attachmentRefusal(); err != nil {
		return wire.Attachment{}, nil, err
	}
	attachments := l.Attachments()
	if number < 1 || number > len(attachments) {
		return wire.Attachment{}, nil, ErrNoAttachment
	}
	a := attachments[number-1]
	var f store.File
	err := s.core.Read(ctx, func(tx *store.Tx) (err error) {
		f, err = tx.File(a.FileID)
		return err
	})
	if errors.Is(err, store.ErrNotFound) { // the request has been deleted since the link was read
		err = errNoLink
	}
	if err != nil {
		return wire.Attachment{}, nil, err
	}
	return a, results.ReadFile(ctx, s.core, f), nil
}

func (l *Link) attachmentRefusal() error {
	switch {
	case l.Response != nil:
		return fault.New(fault.AlreadyAnswered, "This link has been answered, and no longer gives the request's attachments.")
	case l.Refusal != nil:
		return l.Refusal
	case l.Approval != nil && !l.Approval.LockedUntil.IsZero():
		return fault.New(fault.Locked, "This link is locked after too many wrong codes, and gives no attachments meanwhile.")
	}
	return nil
}
