package web

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
	"sayso/store"
)

// versionParam picks a version of a draft other than its newest.
const versionParam = "version"

// save stores the page as a draft, and sends the person on to that draft's link.
func (p *posting) save() error {
	page := ask.UnsentPage{Post: p.post, NotSecret: p.vouches(), Locale: p.locale.Lang, TimeZone: p.zoneName()}
	if r := p.link.Request; r.Open { // as many as answers without the bot check, or a flood could fill the quota
		page.Allow = func() error { return p.Limits.Unsolved.Take("draft " + r.ID + " " + p.Clients.Address(p.r)) }
	}
	token, err := p.Ask.SaveDraft(p.r.Context(), p.link, page)
	if err != nil {
		return p.refuseSave(err)
	}
	p.token = token
	return p.seeOther(p.path())
}

// refuseSave says why a page was not saved, over all that it held.
func (p *posting) refuseSave(err error) error {
	if secrets, found := errors.AsType[*ask.SecretsError](err); found {
		page := p.formPage(p.sheet())
		p.offerNotSecret(&page, true)
		page.Notice = page.T("saved.not.secret")
		markInputs(append([]*form.Node{page.Sheet.Root}, page.Extras...), secrets.Inputs, page.T("secret.found"))
		if page.Decline != nil && slices.Contains(secrets.Inputs, render.InputComment) {
			page.Decline.Error = page.T("secret.found")
		}
		return p.page(http.StatusUnprocessableEntity, render.Form(page))
	}
	switch code := fault.From(err).Code; {
	case errors.Is(err, ask.ErrPreviewDraft):
		return p.redraw(http.StatusOK, p.locale.T("saved.not.preview"))
	case errors.Is(err, ask.ErrNoRoom):
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("saved.not.room"))
	case errors.Is(err, ask.ErrTooManyDrafts):
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("saved.not.many"))
	case fault.From(err).Uncertain: // its page offers to save again, and not to send
		return err
	case code == fault.RateLimited, code == fault.Unavailable, code == fault.Internal:
		wire.SetRetryAfter(p.w, fault.From(err))
		return p.redraw(fault.Explain(p.r.Context(), p.Log, err).Code.Status(), p.locale.T("saved.not.now"))
	}
	return p.refuse(err, nil)
}

// showNewerDraft lets the person choose between their page and a version that was saved since.
func (p *posting) showNewerDraft(newer *ask.NewerDraftError) error {
	page := p.redrawn()
	page.Notice, page.NewestVersion, page.NewerDraftURL = page.T("saved.newer"), newer.VersionID, p.linkPath(newer.Token)
	return p.page(http.StatusUnprocessableEntity, render.Form(page))
}

// markInputs gives an error to the nodes that post under some names.
func markInputs(nodes []*form.Node, names []string, message string) {
	for _, n := range nodes {
		if slices.Contains(names, n.Name) {
			n.Error = message
		}
		markInputs(n.Children, names, message)
	}
}

// opensDraft reports whether the visit is to be shown a saved draft. A decision that
// was sent from the newest version, and is held for its code, is newer still.
func (v *visit) opensDraft() bool {
	draft, seat := v.link.Draft, v.link.Approval
	switch {
	case draft == nil || len(draft.Versions) == 0:
		return false
	case seat == nil || seat.Held == nil || v.r.URL.Query().Has(versionParam):
		return true
	}
	return heldPost(v.link).Get(render.InputSaved) != draft.Versions[0].ID
}

// showDraft draws the form as it was saved.
func (v *visit) showDraft() error {
	post, err := v.Ask.SavedPost(v.r.Context(), v.link, v.r.URL.Query().Get(versionParam))
	if err != nil {
		return err
	}
	if post == nil { // it was sent, or its request ended, this very moment
		return v.redirect(url.Values{})
	}
	post.Set(render.InputNewest, v.link.Draft.Versions[0].ID)
	// Whoever else holds the link may have saved it, and no code page will follow to show what it changes.
	skipsCodePage := v.link.Approval != nil && v.link.IsOwn()
	if skipsCodePage {
		post.Del(render.InputDecision)
	}
	p, err := v.newPosting(post)
	if err != nil {
		return err
	}
	var page render.FormPage
	if p.outdated() {
		page, err = p.updatedPage()
	} else {
		page = p.redrawn()
	}
	if err != nil {
		return err
	}
	if skipsCodePage {
		page.DraftEntries, _, err = p.unrecorded(nil)
	}
	if err != nil {
		return err
	}
	page.Fresh = true
	return v.page(http.StatusOK, render.Form(page))
}

// addSaved gives a page the version that it began from and, at a draft's link, the box that tells of that draft.
func (p *posting) addSaved(page *render.FormPage) {
	page.SavedVersion, page.NewestVersion = p.post.Get(render.InputSaved), p.post.Get(render.InputNewest)
	draft := p.link.Draft
	if draft == nil || len(draft.Versions) == 0 {
		return
	}
	shown := max(0, slices.IndexFunc(draft.Versions, func(v store.DraftVersion) bool { return v.ID == page.SavedVersion }))
	box := &render.SavedBox{URL: p.origin() + p.path(), At: p.moment(draft.Versions[shown].SavedAt)}
	for i, v := range draft.Versions {
		if i != shown {
			box.Others = append(box.Others, render.SavedVersion{URL: p.path() + "?" + versionParam + "=" + v.ID, At: p.moment(v.SavedAt)})
		}
	}
	message := map[wire.EmailStatus]string{
		wire.EmailSent: "saved.mail.sent", wire.EmailQueued: "saved.mail.waiting", wire.EmailLimit: "saved.mail.waiting", wire.EmailFailed: "saved.mail.failed",
	}[draft.EmailStatus]
	if message != "" {
		box.Delivery = p.channels.Word(p.locale, message, "Email", render.Isolate(p.link.Recipient.Email))
	}
	page.Saved = box
}

// showLapsedDraft is for the link of a draft whose form was answered without it.
func (v *visit) showLapsedDraft() error {
	page, err := v.receiptPage(v.link.Response, "already")
	if err != nil {
		return err
	}
	page.Notice = page.T("saved.lapsed")
	return v.page(http.StatusOK, render.End(page))
}

// leaveDraft makes the rest of a visit to a draft's link one to the request's link, where a receipt or a code belongs.
func (v *visit) leaveDraft() {
	if v.link.Draft != nil {
		v.token = v.link.Draft.OriginToken
	}
}
