package inbox

import (
	"strconv"
	"time"

	"sayso/app/person"
	"sayso/app/wire"
	"sayso/render"
)

func (v *visit) list() error {
	in, err := v.Person.Inbox(v.r.Context(), v.cookie)
	if err != nil {
		return err
	}
	page := render.InboxPage{Frame: v.frame(), Path: v.root(), MoreWaiting: in.MoreWaiting, Absence: v.absenceView(in.Absence)}
	for _, waiting := range in.Waiting {
		page.Waiting = append(page.Waiting, v.waitingView(waiting))
	}
	if v.hasJustDone(doneAbsenceEnded) && in.Absence == nil {
		page.Notice = v.words.T("deputy.ended")
	}
	if err := v.addDealt(&page); err != nil {
		return err
	}
	return v.show(render.Inbox(page))
}

func (v *visit) addDealt(page *render.InboxPage) error {
	wanted, _ := strconv.Atoi(v.input("page"))
	number := min(max(wanted, 1), person.LastDealtPage)
	list, more, err := v.Person.Dealt(v.r.Context(), v.cookie, number)
	for _, dealt := range list {
		page.Dealt = append(page.Dealt, v.dealtView(dealt))
	}
	if number > 1 {
		page.NewerURL = v.dealtURL(number - 1)
	}
	if more {
		page.OlderURL = v.dealtURL(number + 1)
	}
	return err
}

func (v *visit) dealtURL(page int) string { return v.root() + "?page=" + strconv.Itoa(page) + "#dealt" }

func (v *visit) itemView(item person.Item, at time.Time) render.InboxItem {
	view := render.InboxItem{Title: item.Title, Requester: item.Requester, IsApproval: item.IsApproval, At: v.moment(at, item.Zone)}
	if item.Token != "" {
		view.URL = v.basePath() + "/r/" + item.Token
	}
	return view
}

func (v *visit) waitingView(w person.Waiting) render.InboxItem {
	view := v.itemView(w.Item, w.Deadline)
	if w.OnBehalfOf != "" {
		view.Notes = []string{v.words.T("decided.onBehalfOf", "Email", render.Isolate(w.OnBehalfOf))}
	}
	return view
}

func (v *visit) dealtView(d person.Dealt) render.InboxItem {
	view := v.itemView(d.Item, d.At)
	view.Notes = []string{v.ownPart(d)}
	// An outcome that is just their own decision goes without saying.
	if d.Verdict != "" && string(d.Verdict) != string(d.Decision) {
		view.Notes = append(view.Notes, v.words.T("approval.outcome")+v.words.T("page.colon")+" "+v.words.T("approval.outcome."+string(d.Verdict)))
	}
	return view
}

func (v *visit) ownPart(d person.Dealt) string {
	switch {
	case d.ChangesRequested:
		return v.words.T("end.changes")
	case d.Decision == wire.DecisionApproved:
		return v.words.T("end.approved")
	case d.Decision == wire.DecisionDeclined:
		return v.words.T("end.declined")
	case d.Decision == wire.DecisionDelegated && d.PassedTo != "":
		return v.words.T("inbox.passedTo", "Email", render.Isolate(d.PassedTo))
	case d.Decision == wire.DecisionDelegated:
		return v.words.T("end.delegated")
	}
	return v.words.T("inbox.answered")
}
