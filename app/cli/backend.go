package cli

import (
	"bytes"
	"context"

	"sayso/app/ask"
	"sayso/app/identity"
	"sayso/app/present"
	"sayso/app/wire"
)

// backend is where a request lives: in the data directory, or on a server.
type backend interface {
	Upload(ctx context.Context, name string, content []byte) (wire.File, error)
	Create(context.Context, wire.CreateInput) (wire.Created, error)
	Status(context.Context, wire.StatusInput) (wire.Status, error)
	Close(context.Context, wire.CloseInput) (wire.Status, error)
}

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

func (l local) Close(ctx context.Context, in wire.CloseInput) (wire.Status, error) {
	return l.presenter.Close(ctx, l.principal, in)
}

// wholeStatus returns a status with all the pages of its responses.
func wholeStatus(ctx context.Context, b backend, id string) (wire.Status, error) {
	var responses []wire.Response
	in := wire.StatusInput{Target: wire.Target{RequestID: id}}
	for {
		status, err := b.Status(ctx, in)
		responses = append(responses, status.Responses...)
		if err != nil || !status.More {
			status.Responses = responses
			return status, err
		}
		in.Cursor = status.Cursor
	}
}
