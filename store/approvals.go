package store

// Approval is what a request has for being one. Action is empty until its verdict.
type Approval struct {
	RequestSeq   int64
	Proof        string
	MinApprovals int
	Action       string
}

func (a *Approval) fields() []any { return []any{&a.RequestSeq, &a.Proof, &a.MinApprovals} }

func (a *Approval) secrets() secrets {
	return secrets{rowName("approvals", a.RequestSeq), []any{&a.Action}}
}

// SetApproval adds or saves a request's approval.
func (tx *Tx) SetApproval(a Approval) error {
	return tx.execSealed(a.secrets(), `INSERT INTO approvals (slot, sealed, request_seq, proof, min_approvals) VALUES (?1, ?2, ?3, ?4, ?5)
		ON CONFLICT (request_seq) DO UPDATE SET slot = ?1, sealed = ?2, proof = ?4, min_approvals = ?5`, a.fields()...)
}

// Approval returns a request's approval.
func (tx *Tx) Approval(requestSeq int64) (Approval, error) {
	return one[Approval](tx, `SELECT request_seq, proof, min_approvals, `+sealedColumns+` FROM approvals WHERE request_seq = ?`, requestSeq)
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

// Stages returns an approval's stages in order.
func (tx *Tx) Stages(requestSeq int64) ([]Stage, error) {
	return all[Stage](tx, `SELECT number, policy FROM stages WHERE request_seq = ? ORDER BY number`, requestSeq)
}
