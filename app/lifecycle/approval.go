package lifecycle

import (
	"errors"
	"slices"

	"sayso/app/approval"
	"sayso/app/wire"
	"sayso/store"
)

// Approval is the model that the verdict comes from, with the rows that it was made of.
type Approval struct {
	approval.Approval
	// SeatRows are in the order of Seats.
	SeatRows []store.Seat
	// Action is the digest that the verdict is on, once there is one.
	Action approval.Digest

	// superseded is the revision that the key's policy has ended, until that is saved.
	superseded *store.Revision
}

func (r *Request) loadApproval() error {
	row, rowErr := r.tx.Approval(r.Seq)
	stages, stagesErr := r.tx.Stages(r.Seq)
	seats, seatsErr := r.tx.Seats(r.Seq)
	decisions, decisionsErr := r.tx.Decisions(r.Seq)
	if err := errors.Join(rowErr, stagesErr, seatsErr, decisionsErr); err != nil {
		return err
	}
	a := &Approval{SeatRows: seats, Action: approval.Digest(row.Action)}
	a.Terms = approval.Terms{Proof: approval.Proof(row.Proof), MinApprovals: row.MinApprovals}
	for _, stage := range stages {
		a.Stages = append(a.Stages, approval.Stage{Policy: wire.Policy(stage.Policy)})
	}
	for _, d := range decisions {
		a.Decisions = append(a.Decisions, approval.Decision{
			Seat: approval.SeatID(d.SeatSeq), Choice: wire.Decision(d.Choice), Evidence: approval.Evidence(d.Evidence), Action: approval.Digest(d.Action), At: d.At,
		})
	}
	r.Approval = a
	if err := r.fillActions(); err != nil {
		return err
	}
	a.readSeats()
	return nil
}

// fillActions works out the digests of seats that a migration made, since SQL cannot.
func (r *Request) fillActions() error {
	seats := r.Approval.SeatRows
	if r.Ended != "" || !slices.ContainsFunc(seats, func(s store.Seat) bool { return s.Action == "" && s.RecipientSeq != 0 }) {
		return nil
	}
	content, contentErr := r.tx.Content(r.Seq)
	people, peopleErr := r.tx.Recipients(r.Seq)
	actions := ActionsOf(content, people)
	for _, p := range people {
		r.Approval.seatOf(p.Seq).Action = string(actions[p.Prefill])
	}
	return errors.Join(contentErr, peopleErr)
}

// readSeats makes the model's seats from their rows.
func (a *Approval) readSeats() {
	a.Seats = a.Seats[:0]
	for _, s := range a.SeatRows {
		a.Seats = append(a.Seats, approval.Seat{
			ID: approval.SeatID(s.Seq), Stage: s.Stage, Address: s.Email, Action: approval.Digest(s.Action), StandInAfter: s.StandInAfter,
			PassedFrom: approval.SeatID(s.PassedFrom), Vacancy: wire.Vacancy(s.Vacancy), ErasedUnder: s.ErasedUnder, LockedOut: s.Lockouts >= lastLockout,
		})
	}
}

// seatOf returns the row of a recipient's seat. Every recipient of an approval has one.
func (a *Approval) seatOf(recipientSeq int64) *store.Seat {
	return &a.SeatRows[slices.IndexFunc(a.SeatRows, func(s store.Seat) bool { return s.RecipientSeq == recipientSeq })]
}

// SeatOf returns the seat that a recipient has.
func (a *Approval) SeatOf(p *store.Recipient) approval.SeatID {
	return approval.SeatID(a.seatOf(p.Seq).Seq)
}

// Policy returns how many must approve, as the request gave it.
func (a *Approval) Policy() wire.Policy { return a.Stages[0].Policy }

// Outcome judges an approval as it stands. Of one that has ended, the recorded verdict holds.
func (r *Request) Outcome() approval.Outcome { return r.judge(KeyPolicy(r.Key)) }

func (r *Request) judge(key approval.KeyPolicy) approval.Outcome {
	a := r.Approval.Approval
	a.AskedAt, a.ExpiresAt, a.Withdrawn = r.CreatedAt, r.ExpiresAt, r.withdrawn
	if r.Ended != "" {
		key = approval.KeyPolicy{} // what the key demands since is nothing to it
	}
	return approval.Judge(a, key, r.asOf)
}

// BeginApproval makes a new request one, with a single stage and no seats yet.
func (r *Request) BeginApproval(policy wire.Policy, terms approval.Terms) error {
	r.Approval = &Approval{Approval: approval.Approval{Terms: terms, Stages: []approval.Stage{{Policy: policy}}}}
	return errors.Join(r.saveApproval(), r.tx.InsertStage(r.Seq, store.Stage{Number: 1, Policy: string(policy)}))
}

func (r *Request) saveApproval() error {
	a := r.Approval
	if a.superseded != nil {
		if err := r.tx.InsertRevision(r.Seq, *a.superseded, revisionsKept); err != nil {
			return err
		}
		a.superseded = nil
	}
	return r.tx.SetApproval(store.Approval{RequestSeq: r.Seq, Proof: string(a.Proof), MinApprovals: a.MinApprovals, Action: string(a.Action)})
}
