package web

import (
	"net/http"
	"net/url"
	"strings"

	"sayso/app/fault"
	"sayso/render"
)

// showAway is for a visit that the database has failed. Not even its link may be known, so the page holds the post as it came.
func (v *visit) showAway(e *fault.Error) error {
	page := render.AwayPage{Frame: v.frame(), Uncertain: e.Uncertain, Post: v.postToKeep()}
	page.DraftKey, page.ReportURL = "", "" // so the script keeps its form, and the device its draft
	page.Typed, page.LostFiles = v.typedIn(page.Post), v.lostFiles
	return v.page(e.Code.Status(), render.Away(page))
}

// postToKeep returns what one of our pages has posted, or nil. Another site must not get its post behind a button of ours.
func (v *visit) postToKeep() url.Values {
	if v.r.Method != http.MethodPost || v.origins.Check(v.r) != nil || strings.HasSuffix(v.r.Pattern, "/files") {
		return nil
	}
	if v.r.PostForm != nil {
		return v.r.PostForm
	}
	post, err := v.readForm()
	if err != nil {
		return nil
	}
	return post
}
