package ask

import (
	"slices"

	"sayso/app/approval"
	"sayso/app/lifecycle"
	"sayso/app/wire"
	"sayso/store"
)

// A revision asks the people who were meant, and not their deputies: they may be back, and otherwise their seats go on again.

// findAbsentees notes each recipient who is a deputy, under the name and address of the one who was away.
func (from *predecessor) findAbsentees() {
	a := from.Approval
	if a == nil {
		return
	}
	for _, p := range from.people {
		meant := a.BeforeAbsences(a.RowOf(&p))
		_, hasOwnSeat := a.SeatOfMailbox(meant.Email)
		if meant.Email == "" || hasOwnSeat || from.isAbsentee(meant.Email) {
			continue
		}
		p.Name, p.Email, p.Locale, p.TimeZone = meant.Name, meant.Email, meant.Locale, meant.TimeZone
		from.absentees = append(from.absentees, p)
	}
}

func (from *predecessor) isAbsentee(address string) bool {
	return slices.ContainsFunc(from.absentees, func(p store.Recipient) bool { return wire.Mailbox(p.Email) == wire.Mailbox(address) })
}

// asMeant returns a recipient or, for a deputy, the one who was away.
func (from *predecessor) asMeant(p store.Recipient) store.Recipient {
	i := slices.IndexFunc(from.absentees, func(absent store.Recipient) bool { return absent.Seq == p.Seq })
	if i < 0 {
		return p
	}
	return from.absentees[i]
}

// promotedStandIns returns the entries of the deputies who gave up a stand-in's seat for that of someone who was away.
func (from *predecessor) promotedStandIns() (entries []wire.Recipient) {
	for _, p := range from.people {
		if from.asMeant(p).Email == p.Email {
			continue
		}
		i := slices.IndexFunc(from.Approval.Seats, func(s approval.Seat) bool {
			return s.IsStandIn() && s.Vacancy == wire.SeatReplaced && wire.Mailbox(s.Address) == wire.Mailbox(p.Email)
		})
		if i >= 0 {
			entry := from.entryOf(p)
			entry.After = wire.Duration(from.Approval.Seats[i].StandInAfter)
			entries = append(entries, entry)
		}
	}
	return entries
}

// leadDeputiesOn lets the earlier link of a deputy who is asked again lead to their new one.
func (from *predecessor) leadDeputiesOn(tx *store.Tx, r *lifecycle.Request) error {
	for _, deputy := range r.Deputies {
		seat, _ := r.Approval.SeatOfMailbox(deputy.Email)
		before := slices.IndexFunc(from.people, func(p store.Recipient) bool { return p.Email == deputy.Email })
		if before < 0 || seat.ID == 0 { // they are new, or are away too
			continue
		}
		if err := tx.InsertCarryover(store.Carryover{RecipientSeq: deputy.Seq, Follows: from.people[before].Seq}); err != nil {
			return err
		}
	}
	return nil
}
