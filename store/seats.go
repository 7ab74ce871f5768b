package store

import "time"

// Seat is the place that someone has, or had, in an approval.
type Seat struct {
	Seq, RequestSeq int64
	Stage           int
	RecipientID     string
	RecipientSeq    int64 // 0 once it is vacant
	Name, Email     string
	Action          string
	StandInAfter    time.Duration
	PassedFrom      int64
	Vacancy         string
	ErasedUnder     int

	Lockouts int // of its recipient; only read
}

const selectSeats = `SELECT seq, request_seq, stage, recipient_id, coalesce(recipient_seq, 0), name, email, action, stand_in_after, passed_from,
	vacancy, erased_under, coalesce((SELECT lockouts FROM confirmations c WHERE c.recipient_seq = seats.recipient_seq), 0) FROM seats `

func (s *Seat) fields() []any {
	return []any{
		&s.Seq, &s.RequestSeq, &s.Stage, &s.RecipientID, &s.RecipientSeq, &s.Name, &s.Email, &s.Action, &s.StandInAfter, &s.PassedFrom,
		&s.Vacancy, &s.ErasedUnder, &s.Lockouts,
	}
}

// InsertSeat adds a seat, and sets its Seq.
func (tx *Tx) InsertSeat(s *Seat, emailHash []byte) (err error) {
	s.Seq, err = tx.insert(`INSERT INTO seats (request_seq, stage, recipient_id, recipient_seq, name, email, email_hash, action, stand_in_after, passed_from)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.RequestSeq, s.Stage, s.RecipientID, s.RecipientSeq, s.Name, s.Email, emailHash, s.Action, s.StandInAfter, s.PassedFrom)
	return err
}

// UpdateSeat saves who holds a seat, and what they are asked.
func (tx *Tx) UpdateSeat(s *Seat) error {
	return tx.exec(`UPDATE seats SET recipient_seq = nullif(?, 0), action = ?, vacancy = ?, erased_under = ? WHERE seq = ?`,
		s.RecipientSeq, s.Action, s.Vacancy, s.ErasedUnder, s.Seq)
}

// BlankSeat deletes a seat's name and address.
func (tx *Tx) BlankSeat(seq int64) error {
	return tx.erase(`UPDATE seats SET name = '', email = '', email_hash = NULL WHERE seq = ?`, seq)
}

// Seats returns an approval's seats in the order that they were added.
func (tx *Tx) Seats(requestSeq int64) ([]Seat, error) {
	return all[Seat](tx, selectSeats+`WHERE request_seq = ? ORDER BY seq`, requestSeq)
}

// SeatsByEmail returns the seats of all approvals whose address has this hash.
func (tx *Tx) SeatsByEmail(hash []byte) ([]Seat, error) {
	return all[Seat](tx, selectSeats+`WHERE email_hash = ? ORDER BY seq`, hash)
}
