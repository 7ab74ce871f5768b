package web

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"sayso/app/operator"
	"sayso/app/wire"
	"sayso/render"
)

// reportFrame leaves the draft alone, since the person may go back to the form.
func (v *visit) reportFrame() render.Frame {
	frame := v.frame()
	frame.DraftKey, frame.ReportURL = "", ""
	return frame
}

func (v *visit) showReport() error {
	page := render.ReportPage{Frame: v.reportFrame(), Path: v.path() + "/report", FormURL: v.path(), Reasons: wire.ReportReasons(), DrawnAt: v.link.Now}
	if revision := v.reportedRevision(); revision != nil {
		page.Path += "?revision=" + strconv.Itoa(*revision)
	}
	return v.page(http.StatusOK, render.Report(page))
}

// reportedRevision returns that of the form which the reporter had before them, or nil. Its agent may have changed it since.
func (v *visit) reportedRevision() *int {
	revision, err := strconv.Atoi(v.r.URL.Query().Get("revision"))
	if err != nil {
		return nil
	}
	return &revision
}

// receiveReport redirects, so that reloading the thanks sends nothing.
func (v *visit) receiveReport() error {
	if err := v.Limits.Failures.Take(v.Clients.Address(v.r)); err != nil {
		return err
	}
	if err := wire.ParseForm(v.w, v.r, wire.MaxBodyBytes); err != nil {
		return err
	}
	complaint := operator.Complaint{
		Reason:   v.r.PostFormValue(render.InputReason),
		Comment:  strings.ToValidUTF8(v.r.PostFormValue(render.InputComment), "\uFFFD"),
		Revision: v.reportedRevision(),
	}
	if millis, err := strconv.ParseInt(v.r.PostFormValue(render.InputDrawnAt), 10, 64); err == nil {
		complaint.DrawnAt = time.UnixMilli(millis)
	}
	if err := v.Operator.Report(v.r.Context(), v.link, complaint); err != nil {
		return err
	}
	return v.seeOther(v.path() + "/report/sent")
}

func (v *visit) showReported() error {
	page := v.endPage(render.Done, "reported")
	page.Frame, page.Title = v.reportFrame(), ""
	page.Link, page.LinkFor = v.path(), page.T("page.back")
	return v.page(http.StatusOK, render.End(page))
}
