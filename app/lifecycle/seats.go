package lifecycle

import (
	"errors"
	"fmt"
	"strings"

	"sayso/app/approval"
	"sayso/app/wire"
	"sayso/store"
)

// The actions of an approval's entries in the audit log.
const (
	auditAsk     = "approval ask"
	auditUpdate  = "approval update"
	auditRemove  = "approval remove"
	auditHold    = "approval hold"
	auditDecide  = "approval decide"
	auditVerdict = "approval verdict"
)

// AuditPrefix begins each of those.
const AuditPrefix = "approval "

// audit writes an entry about an approval. It must hold no title, details or comment, since it outlasts them.
func (r *Request) audit(actor, action string, e store.AuditEntry) error {
	if r.Preview {
		return nil
	}
	e.At, e.Actor, e.Action, e.Target, e.KeySeq = r.Now, actor, action, r.ID, r.KeySeq
	e.EmailHash = r.core.Keyring.EmailHash(e.Email)
	return r.tx.InsertAuditEntry(e)
}

func entryAbout(seat *store.Seat) store.AuditEntry {
	return store.AuditEntry{RecipientID: seat.RecipientID, Email: seat.Email, ActionSHA256: seat.Action}
}

// AddSeats gives recipients their seats. Those whose turn is the first count as asked; Settle asks the others in time.
func (r *Request) AddSeats(people []store.Recipient, turns Turns, actions Actions, actor string) error {
	for _, p := range people {
		turn := turns[p.ID]
		seat := store.Seat{Stage: turn.Stage, StandInAfter: turn.StandInAfter, Action: string(actions[p.Prefill])}
		if err := r.addSeat(seat, p, turn.IsFirst(), actor); err != nil {
			return err
		}
	}
	r.seatsChanged()
	return nil
}

func (r *Request) addSeat(seat store.Seat, holder store.Recipient, asked bool, actor string) error {
	seat.RequestSeq, seat.RecipientID, seat.RecipientSeq, seat.Name, seat.Email = r.Seq, holder.ID, holder.Seq, holder.Name, holder.Email
	if asked {
		seat.AskedAt = r.Now
	}
	if err := r.tx.InsertSeat(&seat, r.core.Keyring.EmailHash(holder.Email)); err != nil {
		return err
	}
	r.Approval.SeatRows = append(r.Approval.SeatRows, seat)
	if !asked {
		return nil
	}
	return r.auditAsked(&seat, actor)
}

func (r *Request) auditAsked(seat *store.Seat, actor string) error {
	var as []string
	if len(r.Approval.Stages) > 1 {
		as = append(as, fmt.Sprint("stage ", seat.Stage))
	}
	if seat.StandInAfter > 0 {
		as = append(as, "stand-in")
	}
	if seat.PassedFrom != 0 {
		as = append(as, "in place of "+r.Approval.Row(approval.SeatID(seat.PassedFrom)).RecipientID)
	}
	entry := entryAbout(seat)
	entry.Cause = strings.Join(as, ", ")
	return r.audit(actor, auditAsk, entry)
}

// seatsChanged brings the model and the count of those asked up to date with the rows.
func (r *Request) seatsChanged() {
	r.Approval.readSeats()
	r.Asked = r.Approval.PeopleAsked()
}

// Vacate takes a recipient's seat from them. It stays in the receipt.
func (r *Request) Vacate(p *store.Recipient, why wire.Vacancy, actor string) error {
	seat := r.Approval.seatOf(p.Seq)
	seat.RecipientSeq, seat.Vacancy, seat.LeftAt = 0, string(why), r.Now
	r.seatsChanged()
	entry := entryAbout(seat)
	entry.Cause = string(why)
	if why == wire.SeatDelegated {
		evidence := approval.Evidence(seat.LeftBy)
		entry.Verified, entry.Unverified = string(evidence.Verification()), evidence == approval.BySharedLink
	}
	return errors.Join(r.tx.UpdateSeat(seat), r.audit(actor, auditRemove, entry))
}

// ChangeActions gives recipients' seats what they are asked now, where that is new.
func (r *Request) ChangeActions(people []store.Recipient, actions Actions, actor string) error {
	for _, p := range people {
		seat, action := r.Approval.seatOf(p.Seq), string(actions[p.Prefill])
		if seat.Action == action {
			continue
		}
		seat.Action = action
		if err := errors.Join(r.tx.UpdateSeat(seat), r.audit(actor, auditUpdate, entryAbout(seat))); err != nil {
			return err
		}
	}
	r.Approval.readSeats()
	return nil
}

// EraseSeats deletes an address, and the name and words with it, from every seat of its person. What was decided from them stands.
func (r *Request) EraseSeats(address string) error {
	theirs := map[string]bool{} // by recipient id, since they may have had a seat before they had the address
	for _, seat := range r.Approval.SeatRows {
		theirs[seat.RecipientID] = theirs[seat.RecipientID] || seat.Email == address
	}
	for i := range r.Approval.SeatRows {
		seat := &r.Approval.SeatRows[i]
		onlyNamed := seat.Email == "" && seat.Vacancy == string(wire.SeatReplaced) && theirs[seat.RecipientID]
		if seat.Email != address && !onlyNamed {
			continue
		}
		seat.Name, seat.Email, seat.Comment, seat.Locale, seat.TimeZone = "", "", "", "", ""
		seat.Issuer, seat.Subject = "", ""
		if seat.Vacancy == "" {
			seat.RecipientSeq, seat.Vacancy, seat.ErasedUnder = 0, string(wire.SeatErased), r.Key.AllowEdition
		}
		if err := r.tx.UpdateSeat(seat); err != nil {
			return err
		}
	}
	r.Approval.readSeats()
	return nil
}
