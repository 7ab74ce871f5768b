package form

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"strconv"
	"strings"

	"sayso/render/jsontree"
)

// The limits on uploads.
const (
	MaxFileBytes   = 10_000_000
	MaxInlineBytes = 500_000 // in a data-url field
	MaxFiles       = 10
)

// A File node posts the id of its upload under its name. The file itself comes
// under the name and one of these, which tells the receiver which limit holds.
const (
	FileSuffix   = "--file"
	InlineSuffix = "--inline"
)

// keptFile is posted in place of an id where the field still holds its prefill.
const keptFile = "kept"

// UploadedFile is one that an answer may refer to.
type UploadedFile struct {
	ID, Name, Type string
	Size           int64
	Content        []byte // only if it was uploaded for a data-url field
	Pointer        string // of its field, once it is in an answer
}

// inline reports whether a file field holds the file itself, rather than its id.
func (fl *field) inline() bool { return fl.format == "data-url" }

func (b *binder) file(n *Node, p position) {
	n.attributes = &Attributes{FileName: n.Name + FileSuffix, MaxBytes: MaxFileBytes, Accept: annotation(n.field.parts, "contentMediaType").Str()}
	if n.field.inline() {
		n.attributes.FileName, n.attributes.MaxBytes = n.Name+InlineSuffix, MaxInlineBytes
	}
	limit := SizeText(n.attributes.MaxBytes)
	n.Note, n.Invalid = b.Locale.T("note.file", "Limit", limit), b.Locale.T("error.file.large", "Limit", limit)

	n.postedFile = b.fileID(n, p)
	loss, lostName := readLoss(n.postedFile)
	switch {
	case n.postedFile == "":
		return
	case n.postedFile == keptFile && n.field.inline() && p.start.Str() != "":
		n.Text, n.value, n.touched = cmp.Or(inlineName(p.start.Text), b.Locale.T("form.file")), p.start, p.prefilled
		n.oversized = inlineSize(p.start.Text) > MaxInlineBytes
	case loss != "":
		n.LostFile = lostName
		b.lose(n, loss)
	default:
		b.bindUpload(n, n.postedFile)
	}
	// A file that is too large can never be sent. Once Send has stopped to say so, it is forgotten.
	if b.exact || p.readOnly || b.sending && loss == LossLarge {
		return
	}
	n.Hidden = []Hidden{{n.Name, n.postedFile}}
	n.Add = &Button{Action: "detach:" + p.id, Label: b.Locale.T("form.remove"), Target: cmp.Or(n.Text, n.LostFile)}
}

// fileID returns the id of the upload that a field holds, a Loss's mark, keptFile or "".
func (b *binder) fileID(n *Node, p position) string {
	switch {
	case b.verb == "detach" && b.target == p.id && !p.readOnly:
		b.focus = p.id
		return ""
	case !p.fresh:
		return b.post.Get(n.Name)
	case n.field.inline() && p.start.Str() != "":
		return keptFile
	case b.exact, b.Correction != nil && p.prefilled:
		return p.start.Str()
	}
	return ""
}

func (b *binder) bindUpload(n *Node, id string) {
	upload, known := b.Uploads[id]
	n.touched = true
	switch {
	case !known && len(b.Uploads) > 2*MaxFiles: // so many that not all were looked up
		b.lose(n, LossMany)
	case !known:
		b.lose(n, lossGone)
	case !n.field.inline():
		n.Text, n.value, n.upload = upload.Name, jsontree.NewString(id), &upload
	case upload.Content == nil && upload.Size > 0:
		b.lose(n, LossLarge)
	default:
		header := "data:" + upload.Type + ";name=" + url.PathEscape(upload.Name) + ";base64,"
		n.Text, n.value = upload.Name, jsontree.NewString(header+base64.StdEncoding.EncodeToString(upload.Content))
	}
}

// inlineSize returns how many bytes a data URL stands for.
func inlineSize(dataURL string) int {
	header, content, _ := strings.Cut(dataURL, ",")
	if strings.HasSuffix(header, ";base64") {
		return base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(content, "=")))
	}
	return len(content) - 2*strings.Count(content, "%")
}

func inlineName(dataURL string) string {
	header, _, _ := strings.Cut(dataURL, ",")
	_, name, _ := strings.Cut(header, ";name=")
	name, _, _ = strings.Cut(name, ";")
	name, _ = url.PathUnescape(name)
	return name
}

// SizeText writes a number of bytes for a person.
func SizeText(bytes int64) string {
	if bytes >= 1e9 { // a whole gigabyte is too coarse for a quota
		return strings.TrimSuffix(strconv.FormatFloat(float64(bytes)/1e9, 'f', 1, 64), ".0") + " GB"
	}
	for _, unit := range []struct {
		name string
		size int64
	}{{"MB", 1e6}, {"KB", 1e3}} {
		if bytes >= unit.size {
			return strconv.FormatInt((bytes+unit.size/2)/unit.size, 10) + " " + unit.name
		}
	}
	return strconv.FormatInt(bytes, 10) + " B"
}
