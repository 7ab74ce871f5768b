package lifecycle

import (
	"errors"
	"slices"
	"time"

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

	// stage is the current one, or 0 until that has been worked out from the seats and decisions as they are.
	stage int
	// nextCall is when a stand-in is to be asked, or zero.
	nextCall time.Time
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
	a := &Approval{SeatRows: seats, Action: approval.Digest(row.Action), nextCall: row.NextCallAt}
	a.Terms = approval.Terms{Proof: approval.Proof(row.Proof), MinApprovals: row.MinApprovals}
	for _, stage := range stages {
		a.Stages = append(a.Stages, approval.Stage{Policy: wire.Policy(stage.Policy)})
	}
	for _, d := range decisions {
		a.Decisions = append(a.Decisions, approval.Decision{
			Seat: approval.SeatID(d.SeatSeq), Choice: wire.Decision(d.Choice), ChangesRequested: d.ChangesRequested,
			Evidence: approval.Evidence(d.Evidence), Action: approval.Digest(d.Action), At: d.At,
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

// ApprovalOfSeats returns an approval of which only the seats are known.
func ApprovalOfSeats(rows []store.Seat) *Approval {
	a := &Approval{SeatRows: rows}
	a.readSeats()
	return a
}

// readSeats makes the model's seats from their rows.
func (a *Approval) readSeats() {
	a.Seats, a.stage = a.Seats[:0], 0
	for _, s := range a.SeatRows {
		a.Seats = append(a.Seats, approval.Seat{
			ID: approval.SeatID(s.Seq), Turn: approval.Turn{Stage: s.Stage, StandInAfter: s.StandInAfter}, Asked: !s.AskedAt.IsZero(),
			Address: s.Email, Action: approval.Digest(s.Action), DelegatedBy: approval.Evidence(s.LeftBy),
			PassedFrom: approval.SeatID(s.PassedFrom), Vacancy: wire.Vacancy(s.Vacancy), ErasedUnder: s.ErasedUnder, LockedOut: s.Lockouts >= lastLockout,
		})
	}
}

// seatOf returns the row of a recipient's seat. Every recipient of an approval has one.
func (a *Approval) seatOf(recipientSeq int64) *store.Seat {
	return &a.SeatRows[slices.IndexFunc(a.SeatRows, func(s store.Seat) bool { return s.RecipientSeq == recipientSeq })]
}

// RowOf is seatOf, for reading.
func (a *Approval) RowOf(p *store.Recipient) *store.Seat { return a.seatOf(p.Seq) }

// Row returns that of a seat.
func (a *Approval) Row(id approval.SeatID) *store.Seat {
	return &a.SeatRows[slices.IndexFunc(a.SeatRows, func(s store.Seat) bool { return s.Seq == int64(id) })]
}

// SeatOf returns the seat that a recipient has.
func (a *Approval) SeatOf(p *store.Recipient) approval.SeatID {
	return approval.SeatID(a.seatOf(p.Seq).Seq)
}

// Policies returns how many must approve in each stage, as the request gave it.
func (a *Approval) Policies() (policies []wire.Policy) {
	for _, stage := range a.Stages {
		policies = append(policies, stage.Policy)
	}
	return policies
}

// ChangesRequested reports whether an approval was declined as it stands, and might pass with changes.
func (r *Request) ChangesRequested() bool {
	return wire.Verdict(r.Verdict) == wire.VerdictDeclined && r.Outcome().ChangesRequested
}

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

// BeginApproval makes a new request one, with a stage for each policy and no seats yet.
func (r *Request) BeginApproval(policies []wire.Policy, terms approval.Terms) error {
	r.Approval = &Approval{Approval: approval.Approval{Terms: terms}}
	for i, policy := range policies {
		r.Approval.Stages = append(r.Approval.Stages, approval.Stage{Policy: policy})
		if err := r.tx.InsertStage(r.Seq, store.Stage{Number: i + 1, Policy: string(policy)}); err != nil {
			return err
		}
	}
	return r.saveApproval()
}

func (r *Request) saveApproval() error {
	a := r.Approval
	if a.superseded != nil {
		if err := r.tx.InsertRevision(r.Seq, *a.superseded, revisionsKept); err != nil {
			return err
		}
		a.superseded = nil
	}
	return r.tx.SetApproval(store.Approval{RequestSeq: r.Seq, Proof: string(a.Proof), MinApprovals: a.MinApprovals, Action: string(a.Action), NextCallAt: a.nextCall})
}
