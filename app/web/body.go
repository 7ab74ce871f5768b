package web

import (
	"errors"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/wire"
	"sayso/render/form"
)

// formType is that of a post without files.
const formType = "application/x-www-form-urlencoded"

const (
	// Percent-encoding triples a text, and an answer past its limit should still be shown again.
	maxFormBytes = 4 * form.MaxAnswerBytes
	maxInputs    = 10_000 // as in url.ParseQuery
	// A file past its limit is read and thrown away up to here, to reach the fields that follow it.
	maxMultipartBytes = 3 * form.MaxFiles * form.MaxFileBytes
)

var (
	errUnreadable = fault.New(fault.Malformed, "The form did not arrive whole. Send it again.")
	errNoForm     = fault.New(fault.Malformed, "Send a form, or JSON with Content-Type: application/json.")
)

// readForm returns what a page posted, with its files staged. In the place of each is its id, or why it has none.
func (v *visit) readForm() (url.Values, error) {
	if v.bodyType() == "multipart/form-data" {
		return v.readMultipart()
	}
	body, err := wire.ReadBodyUpTo(v.w, v.r, maxFormBytes)
	if err != nil {
		return nil, err
	}
	if v.bodyType() != formType {
		return nil, errNoForm
	}
	v.r.PostForm, err = url.ParseQuery(string(body)) // ParseForm would copy the body and the values once more
	if err != nil {
		return nil, errUnreadable
	}
	if len(v.r.PostForm) == 1 && looksLikeJSON(v.r.PostForm) {
		return nil, errNoForm
	}
	return v.r.PostForm, nil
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
	parts, err := v.r.MultipartReader()
	if err != nil {
		return nil, fault.New(fault.Malformed, "Send the file as multipart/form-data.")
	}
	return parts, nil
}

func (v *visit) readMultipart() (url.Values, error) {
	parts, err := v.parts()
	if err != nil {
		return nil, err
	}
	post, files := url.Values{}, url.Values{}
	room, fileCount := int64(maxFormBytes), 0
	for range maxInputs {
		part, err := parts.NextPart()
		if err != nil {
			maps.Copy(post, files) // a new file replaces the mark of one that was lost
			v.r.PostForm = post
			return post, v.endMultipart(err, v.lostFiles)
		}
		room -= int64(len(part.FormName()) + len(part.FileName()))
		if room < 0 {
			break
		}
		if part.FileName() != "" {
			name, upload, content := v.uploadIn(part)
			fileCount++
			posted, staged := v.stage(upload, fileCount)
			files.Add(name, posted)
			v.lostFiles = v.lostFiles || !staged
			_ = content.Skip() // the next part fails in the same way
			continue
		}
		text, err := wire.ReadAll(io.LimitReader(part, room+1))
		room -= int64(len(text))
		if room < 0 {
			break
		}
		if err != nil {
			return nil, fault.Or(err, errUnreadable)
		}
		if !strings.HasSuffix(part.FormName(), form.FileSuffix) && !strings.HasSuffix(part.FormName(), form.InlineSuffix) {
			post.Add(part.FormName(), string(text))
		}
	}
	return nil, wire.ErrBodyTooLarge
}

// endMultipart says whether a post can be used, given why it had no further part. One whose
// file was too large even to skip is shown again as far as it came. One that was refused is not.
func (v *visit) endMultipart(why error, lostFile bool) error {
	if why == io.EOF { //nolint:errorlint // a wrapped EOF is a cut connection
		_, why = io.Copy(io.Discard, v.r.Body) // only at its end does a body get its turn to be parsed
	}
	if _, refused := errors.AsType[*fault.Error](why); why == nil || lostFile && !refused {
		return nil
	}
	return fault.Or(why, errUnreadable)
}

// stage stores the nth file of a post, and returns what its field is to hold.
func (v *visit) stage(upload ask.Upload, nth int) (posted string, staged bool) {
	if nth > form.MaxFiles {
		return form.LossMany.Mark(upload.Name), false
	}
	if v.link == nil { // it could not be looked up
		return form.LossFailed.Mark(upload.Name), false
	}
	if id := v.Ask.SentCopy(v.r.Context(), v.link, upload); id != "" {
		return id, true
	}
	file, err := v.Ask.Stage(v.r.Context(), v.link, upload)
	if err != nil {
		return v.lossOf(err).Mark(upload.Name), false
	}
	return file.FileID, true
}

// uploadIn returns the name of the field that a file is for, the file, and its content.
func (v *visit) uploadIn(part *multipart.Part) (string, ask.Upload, *guard.Passing) {
	content := guard.Pass(v.r, part, ask.ChunkBytes)
	name, inline := strings.CutSuffix(strings.TrimSuffix(part.FormName(), form.FileSuffix), form.InlineSuffix)
	return name, ask.Upload{Name: part.FileName(), Type: part.Header.Get("Content-Type"), Inline: inline, Content: content}, content
}

func (v *visit) lossOf(err error) form.Loss {
	switch e := fault.Explain(v.r.Context(), v.Log, err); {
	case errors.Is(err, ask.ErrNoRoom):
		return form.LossNoRoom
	case e.Code == fault.TooLarge:
		return form.LossLarge
	}
	return form.LossFailed
}

// uploadMessage says in the person's language why a file was not taken.
func (v *visit) uploadMessage(u ask.Upload, err error) string {
	switch fault.From(err).Code {
	case fault.AlreadyAnswered:
		return v.locale.T("end.already")
	case fault.Expired, fault.Closed, fault.Full, fault.Decided, fault.Forbidden, fault.NotFound:
		return v.refusalPage(err).Headline
	default:
		return v.lossOf(err).Message(v.locale, u.Limit())
	}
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
		return fault.Or(err, fault.New(fault.Malformed, "Send the file as the first part, with its file name."))
	}
	_, upload, _ := v.uploadIn(part)
	file, err := v.Ask.Stage(v.r.Context(), v.link, upload)
	if err != nil {
		refusal := *fault.From(err)
		refusal.Fields, refusal.Cause = []fault.Field{{Detail: v.uploadMessage(upload, err)}}, nil
		return &refusal
	}
	wire.Respond(v.w, http.StatusCreated, file)
	return nil
}
