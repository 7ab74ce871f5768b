package web

import (
	"sayso/render"
	"sayso/render/form"
	"sayso/store"
)

// updatedPage is the form for someone who posted an earlier revision of it. Nobody may approve
// what they have not seen, so on an approval their choice is cleared and the change is shown.
func (p *posting) updatedPage() (render.FormPage, error) {
	if p.link.Approval == nil {
		page := p.redrawn()
		page.Notice = page.T("page.updated")
		return page, nil
	}
	earlier, err := p.Ask.EarlierRevision(p.r.Context(), p.link, p.revision())
	if err != nil {
		return render.FormPage{}, err
	}
	p.post.Del(render.InputDecision)
	// A locked control posts nothing, which must not pass for its value having been cleared.
	p.env.ResetPrefill = earlier != nil && earlier.Needed > 1
	p.env.ResetUnposted = earlier == nil || earlier.Schema != p.link.Content.Schema
	page := p.redrawn()
	page.Notice = page.T("approval.updated")
	if earlier != nil {
		page.Updates = p.updatesSince(earlier)
	}
	page.DroppedEdits, err = p.droppedEdits(earlier)
	return page, err
}

func (p *posting) updatesSince(earlier *store.Revision) (updates []render.Update) {
	t, now := p.locale.T, p.link.Content
	share := func(needed, people int) string { return t("mail.share", "Number", needed, "Total", people) }
	for _, u := range []render.Update{
		{Label: t("approval.update.title"), From: earlier.Title, To: now.Title},
		{Label: t("approval.update.description"), From: earlier.Description, To: now.Description},
		{Label: t("approval.update.reason"), From: earlier.Reason, To: now.Reason},
		{Label: t("approval.needed"), From: share(earlier.Needed, earlier.People), To: share(p.link.Approval.Needed, p.link.Request.Asked)},
	} {
		if u.From != u.To {
			updates = append(updates, u)
		}
	}
	if earlier.Schema != now.Schema || earlier.Sections != now.Sections {
		updates = append(updates, render.Update{Label: t("approval.update.questions")})
	}
	return updates
}

// droppedEdits returns what the person had entered that the form no longer takes.
// Where the earlier revision is not known, today's form without its lock stands in for it.
func (p *posting) droppedEdits(earlier *store.Revision) ([]form.Edit, error) {
	link, env := *p.link, p.env
	env.LockPrefill = false
	if earlier != nil {
		link.Content.Schema = earlier.Schema
		env.LockPrefill, env.ResetUnposted = earlier.Needed > 1, false
	}
	earlierForm, err := p.Ask.Form(&link)
	if err != nil {
		return nil, err
	}
	return p.form.LostEdits(p.env, earlierForm, env, p.post), nil
}
