package store

import "time"

// Involvement is a request in which an address has, or had, a place.
type Involvement struct {
	RequestSeq int64
	// RecipientSeq is 0 where they passed their seat on, and SeatSeq is 0 otherwise.
	RecipientSeq, SeatSeq int64
	// At is the request's deadline while it waits, and otherwise when they responded or passed it on.
	At time.Time
}

func (i *Involvement) fields() []any {
	return []any{&i.RequestSeq, &i.RecipientSeq, &i.SeatSeq, (*millis)(&i.At)}
}

// KnowsPerson reports whether the address with this hash is in a request, has named a deputy or is one.
func (tx *Tx) KnowsPerson(emailHash []byte) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM recipients WHERE email_hash = ?1) OR EXISTS (SELECT 1 FROM seats WHERE email_hash = ?1)
		OR EXISTS (SELECT 1 FROM absences WHERE email_hash = ?1) OR EXISTS (SELECT 1 FROM absences WHERE deputy_hash = ?1)`, emailHash)
}

// Unanswered returns the open requests that have no response from the address with this hash, the soonest to expire first.
func (tx *Tx) Unanswered(emailHash []byte, now time.Time, limit int) ([]Involvement, error) {
	return all[Involvement](tx, `SELECT r.seq, p.seq, 0, r.expires_at FROM recipients p CROSS JOIN requests r
		WHERE p.email_hash = ? AND r.seq = p.request_seq AND r.ended = '' AND NOT r.preview AND r.expires_at > ?
		AND NOT EXISTS (SELECT 1 FROM responses WHERE recipient_seq = p.seq)
		ORDER BY r.expires_at, r.seq LIMIT ?`, emailHash, millis(now), limit)
}

// Dealt returns the requests that are still kept, and to which the address with this hash responded or which it passed on, the latest first.
func (tx *Tx) Dealt(emailHash []byte, now time.Time, skip, limit int) ([]Involvement, error) {
	return all[Involvement](tx, `SELECT d.request_seq, d.recipient_seq, d.seat_seq, d.at FROM (
			SELECT p.request_seq, p.seq AS recipient_seq, 0 AS seat_seq, submitted_at AS at FROM recipients p CROSS JOIN responses
				WHERE p.email_hash = ?1 AND recipient_seq = p.seq
			UNION ALL
			SELECT request_seq, 0, seq, left_at FROM seats s WHERE email_hash = ?1 AND vacancy = 'delegated'
				AND NOT EXISTS (SELECT 1 FROM seats WHERE request_seq = s.request_seq AND passed_from = s.seq AND vacancy = 'undelivered')
		) d CROSS JOIN requests r WHERE r.seq = d.request_seq AND (r.ended = '' OR r.delete_at > ?2)
		ORDER BY d.at DESC, d.request_seq DESC LIMIT ?3 OFFSET ?4`, emailHash, millis(now), limit, skip)
}
