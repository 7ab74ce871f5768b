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
	// AskedAt is zero until their turn.
	AskedAt, LeftAt time.Time
	// Of a seat that its holder delegated: the evidence that it was they, their words, and how to write to them should it come back.
	LeftBy, Comment  string
	Locale, TimeZone string
	// DeputyNamedAt is set where it was their absence that delegated it.
	DeputyNamedAt time.Time
	// Issuer and Subject are set where its holder decided or delegated while signed in at the provider.
	Issuer, Subject string

	Lockouts int // of its recipient; only read
}

const selectSeats = `SELECT seq, request_seq, stage, recipient_id, coalesce(recipient_seq, 0), stand_in_after, passed_from, vacancy, erased_under,
	asked_at, left_at, left_by, deputy_named_at,
	coalesce((SELECT lockouts FROM confirmations c WHERE c.recipient_seq = seats.recipient_seq), 0), ` + sealedColumns + ` FROM seats `

func (s *Seat) fields() []any {
	return []any{
		&s.Seq, &s.RequestSeq, &s.Stage, &s.RecipientID, &s.RecipientSeq, &s.StandInAfter, &s.PassedFrom, &s.Vacancy, &s.ErasedUnder,
		(*millis)(&s.AskedAt), (*millis)(&s.LeftAt), &s.LeftBy, (*millis)(&s.DeputyNamedAt), &s.Lockouts,
	}
}

func (s *Seat) secrets() secrets {
	return secrets{rowName("seats", s.RequestSeq, s.RecipientID), []any{&s.Name, &s.Email, &s.Action, &s.Comment, &s.Locale, &s.TimeZone, &s.Issuer, &s.Subject}}
}

// InsertSeat adds a seat, and sets its Seq.
func (tx *Tx) InsertSeat(s *Seat, emailHash []byte) (err error) {
	s.Seq, err = tx.insertSealed(s.secrets(), `INSERT INTO seats (slot, sealed, request_seq, stage, recipient_id, recipient_seq, email_hash, stand_in_after, passed_from, asked_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, s.RequestSeq, s.Stage, s.RecipientID, s.RecipientSeq, emailHash, s.StandInAfter, s.PassedFrom, millis(s.AskedAt))
	return err
}

// UpdateSeat saves who holds a seat, and what they are asked. Its name and address may have been blanked, but not changed.
func (tx *Tx) UpdateSeat(s *Seat) error {
	return tx.updateSealed(s.secrets(), `UPDATE seats SET slot = ?, sealed = ?, recipient_seq = nullif(?, 0), vacancy = ?, erased_under = ?,
		asked_at = ?, left_at = ?, left_by = ?, deputy_named_at = ?, email_hash = CASE WHEN NOT ? THEN email_hash END WHERE seq = ?`,
		s.RecipientSeq, s.Vacancy, s.ErasedUnder, millis(s.AskedAt), millis(s.LeftAt), s.LeftBy, millis(s.DeputyNamedAt), s.Email == "", s.Seq)
}

const seatsOfRequest = selectSeats + `WHERE request_seq = ? ORDER BY seq`

// Seats returns an approval's seats in the order that they were added.
func (tx *Tx) Seats(requestSeq int64) ([]Seat, error) {
	return all[Seat](tx, seatsOfRequest, requestSeq)
}

// SeatsByEmail returns the seats of all approvals whose address has this hash.
func (tx *Tx) SeatsByEmail(hash []byte) ([]Seat, error) {
	return all[Seat](tx, selectSeats+`WHERE email_hash = ? ORDER BY seq`, hash)
}
