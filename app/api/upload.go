package api

import (
	"io"
	"mime/multipart"
	"net/http"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/identity"
	"sayso/app/wire"
)

var errNoUpload = fault.New(fault.Malformed, "Send one file with its name, as the only part of a multipart/form-data body: curl -F file=@invoice.pdf.")

func (d door) uploadEndpoint() endpoint {
	e := shaped[struct{}, wire.File](http.StatusCreated)
	e.serve = d.upload
	return e
}

func (d door) upload(w http.ResponseWriter, r *http.Request, p identity.Principal) error {
	parts, err := r.MultipartReader()
	if err != nil {
		return errNoUpload
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return fault.Or(err, errNoUpload)
	}
	content := lastPart{guard.Pass(r, part, ask.ChunkBytes), parts}
	file, err := d.Presenter.Ask.UploadAttachment(r.Context(), p, ask.Upload{Name: part.FileName(), Content: content})
	if err == nil {
		wire.Respond(w, http.StatusCreated, file)
	}
	return err
}

// lastPart is a part whose end is an error if another follows, so that a second file is not dropped unnoticed.
type lastPart struct {
	content io.Reader
	parts   *multipart.Reader
}

func (l lastPart) Read(p []byte) (int, error) {
	n, err := l.content.Read(p)
	if err != io.EOF {
		return n, err
	}
	_, err = l.parts.NextPart()
	if err == nil {
		return n, errNoUpload
	}
	return n, err
}
