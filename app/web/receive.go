package web

import (
	"cmp"
	"encoding/hex"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"sayso/app/ask"
	"sayso/app/fault"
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
	if v.bodyType() == "application/json" {
		return v.receiveJSON()
	}
	post, refusedFiles, err := v.readForm()
	if err != nil {
		return err
	}
	p, err := v.newPosting(post, refusedFiles)
	if err != nil {
		return err
	}
	// An answer goes on even if the link is refused: it may be the one that was recorded, sent twice.
	refused := v.link.Refusal != nil
	switch action := p.post.Get(form.ActionName); {
	case p.post.Has(render.InputConfirmation) && v.link.Approval != nil:
		return p.codeStep()
	case refused && action != "":
		return p.refuse(v.link.Refusal)
	case !refused && p.revision() != 0 && p.revision() != v.link.Request.Revision && (action != render.ActionStart || v.link.Approval != nil):
		return p.refuse(ask.ErrUpdated)
	case action == render.ActionStart:
		p.post = nil
		return p.redraw(http.StatusOK, "")
	case action != "":
		return p.redraw(http.StatusOK, "")
	case !refused && v.link.Request.Open && v.BotCheck != nil && p.post.Get(render.InputHoneypot) != "":
		return p.redraw(http.StatusUnprocessableEntity, p.locale.T("page.checkAgain"))
	}
	return p.submit()
}

func (v *visit) newPosting(post url.Values, refusedFiles map[string]string) (p *posting, err error) {
	v.useZone(post.Get(render.InputZone))
	p = &posting{visit: v, post: post, env: v.env()}
	if drawn := cmp.Or(post.Get(render.InputDrawnZone), "UTC"); post.Has(render.InputDrawnZone) && drawn != p.env.Zone.String() {
		p.env.DrawnZone, _ = v.Locales.Zone(drawn)
	}
	p.env.Refused = refusedFiles
	p.env.Uploads, err = v.Ask.Uploads(v.r.Context(), v.link, ask.TextsOf(post))
	if err != nil {
		return nil, err
	}
	p.form, err = v.Ask.Form(v.link)
	return p, err
}

// revision returns that of the page, or 0 if it did not say.
func (p *posting) revision() int {
	revision, _ := strconv.Atoi(p.post.Get(render.InputRevision))
	return revision
}

func (p *posting) comment() string {
	return strings.ToValidUTF8(p.post.Get(render.InputComment), "\uFFFD")
}

func (p *posting) decision() wire.Decision { return wire.Decision(p.post.Get(render.InputDecision)) }

func (p *posting) declining() bool { return p.decision() == wire.DecisionDeclined }

func (p *posting) submit() error {
	sub := ask.Submission{
		Decision: wire.DecisionAnswered, Page: &ask.Page{Post: p.post, DrawnZone: p.env.DrawnZone, Refused: p.env.Refused},
		Locale: p.locale, Zone: p.env.Zone, NotSecret: p.post.Has(render.InputNotSecret),
		Nonce: cmp.Or(p.post.Get(render.InputNonce), p.link.NewNonce()), // an open link finds the receipt by it
	}
	if p.link.Approval != nil || p.declining() {
		sub.Decision, sub.Comment = p.decision(), p.comment()
	}
	if revision := p.revision(); revision != 0 {
		sub.Revision = &revision
	}
	p.prove(&sub, []byte(p.post.Get(render.InputSolution)))
	out, err := p.Ask.Submit(p.r.Context(), p.link, sub)
	switch {
	case fault.Is(err, fault.LooksLikeSecret), fault.Is(err, fault.InvalidAnswer):
		return p.reject(out.Sheet, fault.From(err))
	case err != nil:
		return p.refuse(err)
	case p.link.Request.Preview:
		return p.receipt(http.StatusOK, &out.Response, true)
	}
	query := url.Values{}
	if p.link.Recipient == nil {
		query.Set("sent", hex.EncodeToString(out.Response.Ticket))
	}
	return p.redirect(query)
}

// redirect sends the person on to the link's page, so that reloading sends nothing.
func (v *visit) redirect(query url.Values) error {
	if v.zone != nil && (v.link.Recipient == nil || v.link.Recipient.TimeZone != v.zoneName()) {
		query.Set(render.InputZone, v.zoneName())
	}
	page := url.URL{Path: v.path(), RawQuery: query.Encode()}
	v.w.Header().Set("Location", page.String())
	v.w.WriteHeader(http.StatusSeeOther)
	return nil
}
