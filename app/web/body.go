package web

import (
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"time"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render/form"
)

const (
	// Percent-encoding triples a text, and an answer past its limit should still be shown again.
	maxFormBytes   = 4 * form.MaxAnswerBytes
	uploadPatience = 10 * time.Minute // for a slow phone
	maxInputs      = 10_000           // as in url.ParseQuery
	// A file past its limit is read and thrown away up to here, to reach the fields that follow it.
	maxMultipartBytes = 3 * form.MaxFiles * form.MaxFileBytes
)

var errUnreadable = fault.New(fault.Malformed, "The form did not arrive whole. Send it again.")

// readForm returns what a page posted, with its files staged and their ids in
// their place. Why a file was refused is given by the name of its field.
func (v *visit) readForm() (post url.Values, refused map[string]string, err error) {
	if v.bodyType() == "multipart/form-data" {
		return v.readMultipart()
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
	if err := v.r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, nil, wire.ErrBodyTooLarge
		}
		return nil, nil, errUnreadable
	}
	if v.bodyType() != "application/x-www-form-urlencoded" || len(v.r.PostForm) == 1 && looksLikeJSON(v.r.PostForm) {
		return nil, nil, fault.New(fault.Malformed, "Send a form, or JSON with Content-Type: application/json.")
	}
	return v.r.PostForm, nil, nil
}

// looksLikeJSON catches curl -d without a content type.
func looksLikeJSON(post url.Values) bool {
	for name := range post {
		return strings.HasPrefix(name, "{")
	}
	return false
}

func (v *visit) parts() (*multipart.Reader, error) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxMultipartBytes)
	_ = http.NewResponseController(v.w).SetReadDeadline(time.Now().Add(uploadPatience)) // without it the server's own holds
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, fault.New(fault.Malformed, "Send the file as multipart/form-data.")
	}
	return parts, nil
}

func (v *visit) readMultipart() (url.Values, map[string]string, error) {
	parts, err := v.parts()
	if err != nil {
		return nil, nil, err
	}
	post, refused := url.Values{}, map[string]string{}
	room, files := int64(maxFormBytes), 0
	for range maxInputs {
		part, err := parts.NextPart()
		switch {
		case err == io.EOF, err != nil && len(refused) > 0: //nolint:errorlint // a wrapped EOF is a cut connection
			return post, refused, nil
		case err != nil:
			return nil, nil, errUnreadable
		case part.FileName() != "":
			name, upload := uploadIn(part)
			files++
			if files > form.MaxFiles {
				refused[name] = v.locale.T("error.file.many", "Number", form.MaxFiles)
			} else if file, err := v.Ask.Stage(v.r.Context(), v.link, upload); err != nil {
				refused[name] = v.uploadMessage(upload, err)
			} else {
				post.Set(name, file.FileID)
			}
			continue
		}
		text, err := io.ReadAll(io.LimitReader(part, room+1))
		room -= int64(len(text) + len(part.FormName()))
		if room < 0 {
			break
		}
		if err != nil {
			return nil, nil, errUnreadable
		}
		if !strings.HasSuffix(part.FormName(), form.FileSuffix) && !strings.HasSuffix(part.FormName(), form.InlineSuffix) {
			post.Add(part.FormName(), string(text))
		}
	}
	return nil, nil, wire.ErrBodyTooLarge
}

// uploadIn returns a file, and the name of the field that it is for.
func uploadIn(part *multipart.Part) (string, ask.Upload) {
	name, inline := strings.CutSuffix(strings.TrimSuffix(part.FormName(), form.FileSuffix), form.InlineSuffix)
	return name, ask.Upload{Name: part.FileName(), Type: part.Header.Get("Content-Type"), Inline: inline, Content: part}
}

func (v *visit) uploadMessage(u ask.Upload, err error) string {
	switch e := fault.Explain(v.r.Context(), v.Log, err); {
	case errors.Is(err, ask.ErrNoRoom):
		return v.locale.T("error.file.noRoom")
	case e.Code == fault.TooLarge:
		return v.locale.T("error.file.large", "Limit", form.SizeText(u.Limit()))
	}
	return v.locale.T("error.file.failed")
}

// upload takes one file ahead of the answer, from the script or a custom interface.
func (v *visit) upload() error {
	v.r.Header.Set("Accept", "application/json")
	parts, err := v.parts()
	if err != nil {
		return err
	}
	part, err := parts.NextPart()
	if err != nil || part.FileName() == "" {
		return fault.New(fault.Malformed, "Send the file as the first part, with its file name.")
	}
	_, upload := uploadIn(part)
	file, err := v.Ask.Stage(v.r.Context(), v.link, upload)
	if err != nil {
		refusal := *fault.From(err)
		refusal.Fields, refusal.Cause = []fault.Field{{Detail: v.uploadMessage(upload, err)}}, nil
		return &refusal
	}
	wire.Respond(v.w, http.StatusCreated, file)
	return nil
}
