package ask

import (
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/outbox"
	"sayso/app/paging"
	"sayso/app/wire"
	"sayso/store"
)

// pendingPerPage is enough for every approval's people.
const pendingPerPage = wire.MaxApprovers

// listSilent gives a status the page of silent people that follows a position.
func (s *Service) listSilent(tx *store.Tx, site store.Site, r *lifecycle.Request, after int64, out *wire.Status) error {
	if r.Open || r.Responses() == r.Asked && r.Stage() == 0 {
		return nil
	}
	page, more, err := tx.SilentRecipientsAfter(r.Seq, after, pendingPerPage)
	if err != nil {
		return err
	}
	out.Pending, out.Upcoming, err = s.silentPeople(tx, site, r, page, out.Ended())
	if err != nil || !more {
		return err
	}
	last := page[len(page)-1].Seq
	out.PendingCursor = paging.Pending.Cursor(last)
	if !out.Ended() {
		out.Unreached, err = s.someUnreached(tx, site, r, last)
	}
	return err
}

// someUnreached returns a few of the silent people beyond a page for each way in which an invitation fails or is put off.
// It finds them by their jobs, so some may have been reached otherwise or since.
func (s *Service) someUnreached(tx *store.Tx, site store.Site, r *lifecycle.Request, after int64) (unreached []wire.Pending, err error) {
	const few = 25
	ways := []store.SilentSubjects{
		{State: store.JobFailed},
		{State: store.JobSkipped},
		{State: store.JobWaiting, DueFrom: r.Now},
		{State: store.JobWaiting, DueFrom: r.ExpiresAt},
	}
	for _, kind := range store.ChannelKinds() {
		for _, query := range ways {
			query.RequestSeq, query.AfterSeq, query.Kind, query.Purpose = r.Seq, after, kind, outbox.Invitation
			people, err := tx.SomeSilentSubjects(query, few)
			if err != nil {
				return nil, err
			}
			for _, p := range people {
				entry, err := s.describeSilent(tx, site, r, &p, false)
				if err != nil {
					return nil, err
				}
				unreached = append(unreached, entry)
			}
		}
	}
	return unreached, nil
}

// silentPeople sorts those who have not responded into who has been asked, and the approvers whose turn is still to come.
// While an approval is open, those of a stage that has passed are neither.
func (s *Service) silentPeople(tx *store.Tx, site store.Site, r *lifecycle.Request, recipients []store.Recipient, ended bool) (pending, upcoming []wire.Pending, err error) {
	stage := r.Stage()
	remindersDue, err := notify.RemindersDue(s.core, tx, site, r, recipients)
	if err != nil {
		return nil, nil, err
	}
	calls := r.Calls()
	for _, p := range recipients {
		entry, err := s.describeSilent(tx, site, r, &p, ended)
		if err != nil {
			return nil, nil, err
		}
		entry.RemindersDue, entry.AskAt = remindersDue[p.Seq], calls[p.Seq]
		if stage > 0 {
			turn := r.Approval.TurnOf(&p)
			entry.Stage, entry.After = turn.Stage, wire.Duration(turn.StandInAfter)
		}
		switch stillWanted := !ended && entry.Stage >= stage; {
		case r.IsUpcoming(&p) && stillWanted:
			upcoming = append(upcoming, entry)
		case !r.IsUpcoming(&p) && (stillWanted || ended):
			pending = append(pending, entry)
		}
	}
	return pending, upcoming, nil
}
