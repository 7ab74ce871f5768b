package store

import "time"

// Approval is what a request has for being one. Action is empty until its verdict.
type Approval struct {
	RequestSeq   int64
	Proof        string
	MinApprovals int
	Action       string
	// NextCallAt is when a stand-in is to be asked, or zero.
	NextCallAt time.Time
}

const selectApprovals = `SELECT request_seq, proof, min_approvals, next_call_at, ` + sealedColumns + ` FROM approvals `

func (a *Approval) fields() []any {
	return []any{&a.RequestSeq, &a.Proof, &a.MinApprovals, (*millis)(&a.NextCallAt)}
}

func (a *Approval) secrets() secrets {
	return secrets{rowName("approvals", a.RequestSeq), []any{&a.Action}}
}

// SetApproval adds or saves a request's approval.
func (tx *Tx) SetApproval(a Approval) error {
	if !a.NextCallAt.IsZero() {
		tx.touch(DeadlinesTopic())
	}
	return tx.execSealed(a.secrets(), `INSERT INTO approvals (slot, sealed, request_seq, proof, min_approvals, next_call_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
		ON CONFLICT (request_seq) DO UPDATE SET slot = ?1, sealed = ?2, proof = ?4, min_approvals = ?5, next_call_at = ?6`, a.fields()...)
}

const approvalOfRequest = selectApprovals + `WHERE request_seq = ?`

// Approval returns a request's approval.
func (tx *Tx) Approval(requestSeq int64) (Approval, error) {
	return one[Approval](tx, approvalOfRequest, requestSeq)
}

// NextToCall returns the approval whose stand-in is to be asked first.
func (tx *Tx) NextToCall() (Approval, error) {
	return one[Approval](tx, selectApprovals+`WHERE next_call_at IS NOT NULL ORDER BY next_call_at LIMIT 1`)
}

// Stage is a round of an approval.
type Stage struct {
	Number int // from 1
	Policy string
}

func (s *Stage) fields() []any { return []any{&s.Number, &s.Policy} }

// InsertStage adds a stage to an approval.
func (tx *Tx) InsertStage(requestSeq int64, s Stage) error {
	return tx.exec(`INSERT INTO stages (request_seq, number, policy) VALUES (?, ?, ?)`, requestSeq, s.Number, s.Policy)
}

const stagesOfRequest = `SELECT number, policy FROM stages WHERE request_seq = ? ORDER BY number`

// Stages returns an approval's stages in order.
func (tx *Tx) Stages(requestSeq int64) ([]Stage, error) {
	return all[Stage](tx, stagesOfRequest, requestSeq)
}
