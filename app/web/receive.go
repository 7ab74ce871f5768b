package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"sayso/app/ask"
	"sayso/app/fault"
	"sayso/app/guard"
	"sayso/app/wire"
	"sayso/render"
	"sayso/render/form"
)

// posting is a page that has been sent back.
type posting struct {
	*visit
	post url.Values
	form *form.Form
	env  form.Env
}

// receive answers a POST.
func (v *visit) receive() error {
	v.link, v.incoming = v.Ask.Expect(v.link)
	defer v.incoming.End()
	guard.WhenWhole(v.r, v.incoming.Arrive)
	if v.bodyType() == "application/json" {
		return v.receiveJSON()
	}
	post, err := v.readForm()
	if err != nil {
		return err
	}
	form.SpreadFiles(post)
	// A shared lookup may be of an earlier revision than the page, and a bot's post meets no write that would check it.
	if revisionIn(post) != v.link.Request.Revision || post.Get(render.InputHoneypot) != "" {
		if err := v.unshareLink(); err != nil {
			return err
		}
	}
	v.link = v.link.FromPage(post.Get(render.InputNonce))
	action := post.Get(form.ActionName)
	if action != "" { // the page may have been sent and the reply lost, or the link have ended while its files came
		if err := v.reread(); err != nil {
			return err
		}
	}
	p, err := v.newPosting(post)
	switch {
	case err != nil:
		return err
	case post.Has(render.InputConfirmation) && v.link.Approval != nil:
		return p.codeStep()
	case action != "":
		return p.act(action)
	case v.link.Refusal == nil && v.link.Request.Open && v.BotCheck != nil && post.Get(render.InputHoneypot) != "":
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("page.checkAgain"))
	case p.wouldDropFile():
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("approval.fileNotSent"))
	}
	return p.submit() // even if the link is refused: it may be the answer that was recorded, sent twice
}

// unshareLink gives the visit a lookup of its own, if it has shared one. If that fails, it is left without a link.
func (v *visit) unshareLink() error {
	if v.link == nil {
		return nil
	}
	own, err := v.Ask.Unshared(v.r.Context(), v.link)
	if err != nil {
		v.link = nil
		return err
	}
	if own != v.link {
		v.useLink(own)
	}
	return nil
}

// reread brings the visit's link up to date.
func (v *visit) reread() error {
	now, err := v.Ask.Reread(v.r.Context(), v.link)
	if err == nil {
		v.link = now
		v.announceSuccessor()
	}
	return err
}

func (v *visit) newPosting(post url.Values) (p *posting, err error) {
	v.useZone(post.Get(render.InputZone))
	p = &posting{visit: v, post: post, env: v.env()}
	if drawn := cmp.Or(post.Get(render.InputDrawnZone), "UTC"); post.Has(render.InputDrawnZone) && drawn != p.env.Zone.String() {
		p.env.DrawnZone, _ = v.Locales.Zone(drawn)
	}
	p.env.Uploads, err = v.Ask.Uploads(v.r.Context(), v.link, ask.UploadIDs(post))
	if err != nil {
		return nil, err
	}
	p.form, err = v.Ask.Form(v.link)
	return p, err
}

// act answers a button that does not send.
func (p *posting) act(action string) error {
	switch {
	case p.link.Response != nil:
		return p.showAnswered(nil)
	case p.link.Refusal != nil:
		return p.showEnded(p.link.Refusal)
	case action == render.ActionStart:
		return p.startAgain()
	case action == render.ActionSave:
		return p.save()
	case p.outdated():
		return p.showUpdated()
	}
	return p.redraw(http.StatusOK, "")
}

// startAgain keeps the nonce, as an answer from this page may still be on its way.
func (p *posting) startAgain() error {
	changed := p.outdated() && p.link.Approval != nil // they must still learn what has changed
	kept := []string{render.InputNonce, render.InputRevision, render.InputSaved, render.InputNewest}
	maps.DeleteFunc(p.post, func(name string, _ []string) bool { return !slices.Contains(kept, name) })
	if changed {
		return p.showChangesOverFreshForm()
	}
	return p.page(http.StatusOK, render.Form(p.formPage(p.form.Draw(p.env, nil))))
}

// revisionIn returns that of the page, or 0 if it did not say.
func revisionIn(post url.Values) int {
	revision, _ := strconv.Atoi(post.Get(render.InputRevision))
	return revision
}

func (p *posting) revision() int { return revisionIn(p.post) }

// outdated reports whether the request has been updated since the page was drawn.
func (p *posting) outdated() bool {
	return p.revision() != 0 && p.revision() != p.link.Request.Revision
}

func (p *posting) comment() string { return commentIn(p.post) }

func commentIn(post url.Values) string {
	return strings.ToValidUTF8(post.Get(render.InputComment), "\uFFFD")
}

// choiceIn returns the last one, since a button's follows that of the radio buttons.
func choiceIn(post url.Values) string {
	choices := post[render.InputDecision]
	if len(choices) == 0 {
		return ""
	}
	return choices[len(choices)-1]
}

func (p *posting) choice() string { return choiceIn(p.post) }

func (p *posting) decision() wire.Decision {
	if p.requestsChanges() {
		return wire.DecisionDeclined
	}
	return wire.Decision(p.choice())
}

func (p *posting) requestsChanges() bool {
	return p.link.Approval != nil && p.choice() == render.ChoiceChanges
}

func (p *posting) declining() bool { return p.decision() == wire.DecisionDeclined }

// commentWithEdits words what was typed in the fields too. Only an approval records those, yet beside a request for changes they say what is wanted.
func (p *posting) commentWithEdits() string {
	lines := []string{ask.TidyComment(p.comment())}
	edits, _ := p.form.Unrecorded(p.env, p.post, nil)
	for _, edit := range edits {
		lines = append(lines, edit.Label+p.locale.T("page.colon")+" "+edit.Text)
	}
	return ask.TidyComment(strings.Join(lines, "\n"))
}

// wordsEdits reports whether the post's comment is to be commentWithEdits.
func (p *posting) wordsEdits() bool {
	return p.requestsChanges() || p.link.Approval != nil && p.decision() == wire.DecisionDelegated
}

// wouldDropFile reports whether the post has a file, of which a comment could carry only the name.
func (p *posting) wouldDropFile() bool {
	return p.wordsEdits() && p.link.Refusal == nil && !p.outdated() && p.form.HoldsNewFile(p.env, p.post)
}

func (p *posting) submit() error {
	sub := ask.Submission{
		Decision: wire.DecisionAnswered, Page: &ask.Page{Post: p.post, DrawnZone: p.env.DrawnZone},
		Locale: p.locale, Zone: p.zone, NotSecret: p.vouches(), Nonce: p.post.Get(render.InputNonce),
	}
	if p.link.Approval != nil || p.declining() {
		sub.Decision, sub.Comment = p.decision(), p.comment()
	}
	if p.link.Approval != nil {
		sub.ChangesRequested, sub.DelegateTo = p.requestsChanges(), delegateIn(p.post)
	}
	if p.wordsEdits() {
		sub.Comment = p.commentWithEdits()
	}
	if revision := p.revision(); revision != 0 {
		sub.Revision = &revision
	}
	p.prove(&sub, []byte(p.post.Get(render.InputSolution)))
	out, err := p.Ask.Submit(p.r.Context(), p.link, sub)
	if err != nil {
		return p.refuse(err, out.Sheet)
	}
	p.leaveDraft()
	if p.link.Request.Preview || p.link.Request.Open { // an address of its own would show the receipt to whomever it is shared with
		return p.receipt(&out.Response, true)
	}
	return p.redirect(url.Values{})
}

// refuse shows why a post was not taken, with its sheet if one was read. Where sending again may work, it keeps the input.
func (p *posting) refuse(err error, sheet *form.Sheet) error {
	if newer, found := errors.AsType[*ask.NewerDraftError](err); found {
		return p.showNewerDraft(newer)
	}
	e := fault.From(err)
	wire.SetRetryAfter(p.w, e)
	if e.Uncertain {
		return p.redraw(fault.Explain(p.r.Context(), p.Log, err).Code.Status(), p.locale.T("page.uncertain"))
	}
	if e.Code == fault.Unavailable || e.Code == fault.Internal {
		if _, gone := p.Ask.Unshared(p.r.Context(), p.link); fault.Is(gone, fault.NotFound) {
			return gone
		}
		return p.redraw(fault.Explain(p.r.Context(), p.Log, err).Code.Status(), p.locale.T("page.unavailable"))
	}
	notPassedOn, _ := errors.AsType[*ask.PassError](err)
	now, rereadErr := p.current()
	switch {
	case rereadErr != nil:
		return rereadErr
	case now.link.Response != nil:
		return now.showAnswered(err)
	case now.link.Refusal != nil: // whatever else is wrong, sending again cannot work
		return now.showEnded(now.link.Refusal)
	case now.outdated(), e.Code == fault.Updated:
		return now.showUpdated()
	case errors.Is(err, ask.ErrOtherPerson), errors.Is(err, ask.ErrNeedsSSO):
		return now.refuseSignIn(err)
	case notPassedOn != nil:
		return p.refuseDelegate(notPassedOn)
	case e.Code == fault.LooksLikeSecret, e.Code == fault.InvalidAnswer:
		return p.reject(sheet, e)
	case e.Code == fault.RateLimited:
		return p.redraw(e.Code.Status(), p.locale.T("page.later", "Count", minutes(e)))
	}
	return now.showEnded(err)
}

// current returns the posting with the link as it is now.
func (p *posting) current() (*posting, error) {
	now := *p.visit
	if err := now.reread(); err != nil {
		return nil, err
	}
	return now.newPosting(p.post)
}

// redirect sends the person on to the link's page, so that reloading sends nothing.
func (v *visit) redirect(query url.Values) error {
	if v.zone != nil && (v.link.Recipient == nil || v.link.Recipient.TimeZone != v.zoneName()) {
		query.Set(render.InputZone, v.zoneName())
	}
	page := url.URL{Path: v.path(), RawQuery: query.Encode()}
	return v.seeOther(page.String())
}

func (v *visit) seeOther(path string) error {
	v.w.Header().Set("Location", path)
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}
