package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"sayso/app/ask"
	"sayso/app/client"
	"sayso/app/config"
	"sayso/app/identity"
	"sayso/app/present"
	"sayso/app/wire"
)

// backend is where a request lives: in the data directory, or on a server.
type backend interface {
	Upload(ctx context.Context, name string, content []byte) (wire.File, error)
	Create(context.Context, wire.CreateInput) (wire.Created, error)
	Status(context.Context, wire.StatusInput) (wire.Status, error)
	List(context.Context, wire.ListInput) (wire.List, error)
	Remind(context.Context, wire.RemindInput) (wire.Reminded, error)
	Close(context.Context, wire.CloseInput) (wire.Status, error)
	OpenExport(context.Context, wire.ExportInput) (copyExport, error)
	// NoteReading audits that a request's answers are about to be shown to an admin.
	NoteReading(ctx context.Context, requestID string) error
}

// copyExport writes an export. advance may be nil.
type copyExport func(w io.Writer, advance func(done, total int64)) error

type local struct {
	presenter present.Presenter
	principal identity.Principal
}

func (l local) Upload(ctx context.Context, name string, content []byte) (wire.File, error) {
	return l.presenter.Ask.UploadAttachment(ctx, l.principal, ask.Upload{Name: name, Content: bytes.NewReader(content)})
}

func (l local) Create(ctx context.Context, in wire.CreateInput) (wire.Created, error) {
	return l.presenter.Create(ctx, l.principal, in)
}

func (l local) Status(ctx context.Context, in wire.StatusInput) (wire.Status, error) {
	return l.presenter.Status(ctx, l.principal, in)
}

func (l local) List(ctx context.Context, in wire.ListInput) (wire.List, error) {
	return l.presenter.List(ctx, l.principal, in)
}

func (l local) Remind(ctx context.Context, in wire.RemindInput) (wire.Reminded, error) {
	return l.presenter.Remind(ctx, l.principal, in)
}

func (l local) Close(ctx context.Context, in wire.CloseInput) (wire.Status, error) {
	return l.presenter.Close(ctx, l.principal, in)
}

func (l local) OpenExport(ctx context.Context, in wire.ExportInput) (copyExport, error) {
	export, err := l.presenter.Results.Export(ctx, l.principal, in)
	if err != nil {
		return nil, err
	}
	return export.Copy, nil
}

func (l local) NoteReading(ctx context.Context, requestID string) error {
	return l.presenter.Results.NoteReading(ctx, l.principal, requestID)
}

type remote struct{ *client.Client }

// NoteReading has nothing to do, since a key reads only the answers that it asked for.
func (remote) NoteReading(context.Context, string) error { return nil }

func (r remote) OpenExport(ctx context.Context, in wire.ExportInput) (copyExport, error) {
	return func(w io.Writer, _ func(done, total int64)) error { return r.Export(ctx, in, w) }, nil
}

// clientFor returns a client of the server that --url names.
func (p *program) clientFor(url string) (*client.Client, error) {
	baseURL, err := config.ParseBaseURL(url)
	if err != nil {
		return nil, fmt.Errorf("--url: %w", err)
	}
	key := strings.TrimSpace(p.env["SAYSO_API_KEY"])
	if key == "" {
		return nil, errors.New("--url needs an API key in SAYSO_API_KEY; the server's operator makes one with sayso keys create NAME")
	}
	return client.New(baseURL, key), nil
}

// wholeStatus returns a status with all the pages of its responses and of its people.
func wholeStatus(ctx context.Context, b backend, id string) (wire.Status, error) {
	var responses []wire.Response
	in := wire.StatusInput{Target: wire.Target{RequestID: id}}
	for {
		status, err := b.Status(ctx, in)
		if err != nil {
			return status, err
		}
		responses = append(responses, status.Responses...)
		if !status.More {
			status.Responses = responses
			return withAllPeople(ctx, b, status)
		}
		in.Cursor = status.Cursor
	}
}

// statusOfPeople returns a status with everyone who has not responded, and with none of its responses.
func statusOfPeople(ctx context.Context, b backend, id string) (wire.Status, error) {
	status, err := b.Status(ctx, wire.StatusInput{Target: wire.Target{RequestID: id}, Limit: new(1)})
	if err != nil {
		return status, err
	}
	status.Responses = nil
	return withAllPeople(ctx, b, status)
}

func withAllPeople(ctx context.Context, b backend, status wire.Status) (wire.Status, error) {
	for status.PendingCursor != "" {
		page, err := b.Status(ctx, wire.StatusInput{Target: wire.Target{RequestID: status.RequestID}, PendingCursor: status.PendingCursor, Limit: new(1)})
		if err != nil {
			return status, err
		}
		status.Pending, status.Upcoming = append(status.Pending, page.Pending...), append(status.Upcoming, page.Upcoming...)
		status.PendingCursor = page.PendingCursor
	}
	return withoutPendingCursor(status), nil
}

func withoutPendingCursor(status wire.Status) wire.Status {
	status.PendingCursor, status.Next = "", strings.Replace(status.Next, present.NextForMorePeople, "", 1)
	return status
}
