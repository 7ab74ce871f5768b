package web

import (
	"net/http"

	"sayso/render"
	"sayso/render/form"
	"sayso/store"
)

// showUpdated answers a post from an earlier revision of the form.
func (p *posting) showUpdated() error {
	page, err := p.updatedPage()
	if err != nil {
		return err
	}
	return p.page(http.StatusConflict, render.Form(page))
}

// showChangesOverFreshForm is showUpdated for an approver who starts again, and so has nothing to carry over.
func (p *posting) showChangesOverFreshForm() error {
	earlier, err := p.Ask.EarlierRevision(p.r.Context(), p.link, p.revision())
	if err != nil {
		return err
	}
	page := p.formPage(p.form.Draw(p.env, nil))
	page.Notice, page.Updates = page.T("approval.updated"), p.updatesSince(earlier)
	return p.page(http.StatusConflict, render.Form(page))
}

// updatedPage is the form with what was entered on an earlier revision of it. Nobody may approve
// what they have not seen, so on an approval their choice is cleared and the change is shown.
func (p *posting) updatedPage() (render.FormPage, error) {
	earlier, err := p.Ask.EarlierRevision(p.r.Context(), p.link, p.revision())
	if err != nil {
		return render.FormPage{}, err
	}
	unplaced, err := p.carryOver(earlier)
	if err != nil {
		return render.FormPage{}, err
	}
	if p.link.Approval != nil {
		p.post.Del(render.InputDecision)
	}
	page := p.redrawn()
	page.Asides = append(page.Asides, unplaced...)
	switch {
	case p.link.Approval != nil:
		page.Notice, page.Updates = page.T("approval.updated"), p.updatesSince(earlier)
		page.DroppedEdits = p.form.LockedEdits(p.env, p.post)
	case len(unplaced) > 0:
		page.Notice = page.T("page.updated.aside")
	case earlier == nil:
		page.Notice = page.T("page.updated.unsure")
	default:
		page.Notice = page.T("page.updated")
	}
	return page, nil
}

// carryOver makes the post one of today's form, and returns what has no place there.
// Where the earlier revision is no longer known, only the inputs' names can tell.
func (p *posting) carryOver(earlier *store.Revision) (unplaced []form.Aside, err error) {
	if earlier == nil {
		p.env.ResetUnposted = p.link.Approval != nil // a locked control posts nothing, which must not pass for its value having been cleared
		return p.form.Strays(p.env, p.post), nil
	}
	earlierForm, earlierEnv, err := p.formOf(earlier)
	if err != nil {
		return nil, err
	}
	if earlier.Schema == p.link.Content.Schema && !earlierEnv.LockPrefill {
		return nil, nil
	}
	p.env.DrawnZone = nil // the earlier form has taken care of it
	unlocked := p.env
	unlocked.LockPrefill = false // so that what the lock undoes is listed as such
	p.post, unplaced = p.form.Carry(unlocked, earlierForm, earlierEnv, p.post)
	return unplaced, nil
}

// formOf returns the form that a revision showed, and what that was drawn with.
func (p *posting) formOf(earlier *store.Revision) (*form.Form, form.Env, error) {
	link, env := *p.link, p.env
	link.Content.Schema, env.LockPrefill = earlier.Schema, earlier.Needed > 1 || p.link.Approval != nil && len(p.link.Approval.Stages) > 1
	f, err := p.Ask.Form(&link)
	return f, env, err
}

func (p *posting) updatesSince(earlier *store.Revision) (changes render.Changes) {
	if earlier == nil {
		return changes
	}
	was := p.link.Content // an update changes only these
	was.Title, was.Description, was.Reason = earlier.Title, earlier.Description, earlier.Reason
	was.Schema, was.Sections = earlier.Schema, earlier.Sections
	changes = p.changesSince(was)
	share := func(needed, people int) string { return p.locale.T("mail.share", "Number", needed, "Total", people) }
	changes.AddText(p.locale.T("approval.needed"), share(earlier.Needed, earlier.People), share(p.link.Approval.Needed, p.link.Approval.People))
	return changes
}
