package ask

import (
	"sayso/app/lifecycle"
	"sayso/app/notify"
	"sayso/app/wire"
	"sayso/store"
)

// silentPeople returns who has been asked and has not responded, and the approvers whose turn is still to come.
// While an approval is open, those of a stage that has passed are neither.
func (s *Service) silentPeople(tx *store.Tx, site store.Site, r *lifecycle.Request, ended bool) (pending, upcoming []wire.Pending, err error) {
	stage := r.Stage()
	if r.Open || r.Responses() == r.Asked && stage == 0 {
		return nil, nil, nil
	}
	recipients, err := tx.Recipients(r.Seq)
	if err != nil {
		return nil, nil, err
	}
	remindersDue, err := notify.RemindersDue(s.core, tx, site, r, recipients)
	if err != nil {
		return nil, nil, err
	}
	calls := r.Calls()
	for _, p := range recipients {
		if p.Responded {
			continue
		}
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
