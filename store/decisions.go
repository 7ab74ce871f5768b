package store

import "time"

// Decision is what was sent from a seat. It is never changed, and goes only with its request.
type Decision struct {
	SeatSeq                  int64
	Choice, Evidence, Action string
	ChangesRequested         bool
	At                       time.Time
}

func (d *Decision) fields() []any {
	return []any{&d.SeatSeq, &d.Choice, &d.Evidence, &d.ChangesRequested, (*millis)(&d.At)}
}

func (d *Decision) secrets() secrets {
	return secrets{rowName("decisions", d.SeatSeq, d.Choice, d.Evidence), []any{&d.Action}}
}

// InsertDecision adds a decision to an approval.
func (tx *Tx) InsertDecision(requestSeq int64, d Decision) error {
	_, err := tx.insertSealed(d.secrets(), `INSERT INTO decisions (slot, sealed, seat_seq, choice, evidence, changes_requested, at, request_seq) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		append(d.fields(), requestSeq)...)
	return err
}

const decisionsOfRequest = `SELECT seat_seq, choice, evidence, changes_requested, at, ` + sealedColumns + ` FROM decisions WHERE request_seq = ? ORDER BY seq`

// Decisions returns an approval's decisions in the order that they were sent.
func (tx *Tx) Decisions(requestSeq int64) ([]Decision, error) {
	return all[Decision](tx, decisionsOfRequest, requestSeq)
}
