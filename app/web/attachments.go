package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"sayso/app/ask"
	"sayso/app/attachment"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
)

// The most text that a page shows of all its attachments. It is drawn again with each field that is checked.
const (
	mostShownBytes = 200_000
	mostShownLines = 4000
)

// sendAttachment answers a GET for an attachment. An img element draws an image although it comes as a download.
func (v *visit) sendAttachment() error {
	number, _ := strconv.Atoi(v.r.PathValue("number")) // 0 is no attachment's either
	a, content, err := v.Ask.OpenAttachment(v.r.Context(), v.link, number)
	if err != nil {
		return v.refuseAttachment(err)
	}
	wire.SetDownload(v.w, a.Name, attachment.DownloadType(a.Type))
	v.w.Header().Set("Content-Length", strconv.FormatInt(a.Size, 10))
	if v.r.Method != http.MethodHead {
		_, _ = io.Copy(v.w, content) // a short body tells the browser
	}
	return nil
}

// refuseAttachment draws the refusals that the link's own page does not know, and returns any other.
func (v *visit) refuseAttachment(err error) error {
	var page render.EndPage
	switch {
	case v.speaksJSON():
		return err
	case errors.Is(err, ask.ErrNoAttachment):
		page = v.endPage(render.Trouble, "noAttachment")
	case fault.Is(err, fault.AlreadyAnswered):
		page = v.endPage(render.Over, "attachmentOver")
	default:
		return err
	}
	page.DraftKey, page.Path = "", "" // what they typed is for the link's page to keep or to clear
	page.Link, page.LinkFor = v.path(), page.T("attachments.back")
	return v.page(fault.From(err).Code.Status(), render.End(page))
}

func (v *visit) attachmentPath(number int) string {
	return v.path() + "/attachments/" + strconv.Itoa(number)
}

// describeAttachments lists them for the link's JSON. A file's id is for the key alone.
func (v *visit) describeAttachments() []wire.Attachment {
	list := v.link.Attachments()
	for i := range list {
		list[i].FileID = ""
		list[i].URL = v.origin() + v.attachmentPath(i+1)
	}
	return list
}

// attachments returns them as the page shows them.
func (v *visit) attachments() []render.Attachment {
	var views []render.Attachment
	room := textRoom{mostShownBytes, mostShownLines}
	for i, a := range v.link.Attachments() {
		view := render.Attachment{Name: a.Name, Size: a.Size, URL: v.attachmentPath(i + 1)}
		switch {
		case attachment.IsDrawable(a.Width, a.Height):
			view.Width, view.Height = a.Width, a.Height
		case a.Type == attachment.TypeText:
			view.Text, view.TooLong = v.shownText(i+1, a.Size, &room)
		}
		views = append(views, view)
	}
	return views
}

// textRoom is how much more text a page can show.
type textRoom struct {
	bytes int64
	lines int
}

// shownText returns all of a text attachment if there is room for it, and otherwise none.
func (v *visit) shownText(number int, size int64, room *textRoom) (text string, tooLong bool) {
	if size > room.bytes {
		return "", true
	}
	text, err := v.readText(number)
	if err != nil { // the page still offers the download, and must be drawn, since it may hold what was typed
		fault.Log(v.r.Context(), v.Log, err)
		return "", false
	}
	lines := strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	if lines > room.lines {
		return "", true
	}
	room.bytes -= size
	room.lines -= lines
	return text, false
}

func (v *visit) readText(number int) (string, error) {
	ctx := context.WithoutCancel(v.r.Context()) // an open link's page is kept for others, also if this visitor has gone
	_, content, err := v.Ask.OpenAttachment(ctx, v.link, number)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(attachment.Text(content))
	return string(text), err
}
