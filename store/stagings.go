package store

// Staging is how far the people of a request that was stored in several writes have been invited.
type Staging struct{ RequestSeq, InvitedThrough, LastRecipient int64 }

func (s *Staging) fields() []any { return []any{&s.RequestSeq, &s.InvitedThrough, &s.LastRecipient} }

const selectStagings = `SELECT request_seq, invited_through, last_recipient FROM stagings `

// InsertStaging notes that a row which passes for a preview's is to become a request.
func (tx *Tx) InsertStaging(requestSeq int64) error {
	return tx.exec(`INSERT INTO stagings (request_seq) VALUES (?)`, requestSeq)
}

// Publish makes a request of a staged row, with its real deadlines and its idempotency key. All its people are yet to be invited.
func (tx *Tx) Publish(r *Request, idempotencyHash []byte, lastRecipient int64) error {
	r.Preview = false
	err := tx.exec(`UPDATE requests SET stamp = random(), preview = FALSE, idempotency_hash = ? WHERE seq = ?`, tx.conn.master.lookupHash(idempotencyHash), r.Seq)
	if err != nil {
		return err
	}
	if err := tx.exec(`UPDATE stagings SET published = TRUE, last_recipient = ? WHERE request_seq = ?`, lastRecipient, r.Seq); err != nil {
		return err
	}
	return tx.UpdateRequest(r)
}

// PublishedStaging returns a request's, if some of its people are yet to be invited.
func (tx *Tx) PublishedStaging(requestSeq int64) (Staging, error) {
	return one[Staging](tx, selectStagings+`WHERE request_seq = ? AND published`, requestSeq)
}

// FirstPublishedStaging returns that of the oldest request with people who are yet to be invited.
func (tx *Tx) FirstPublishedStaging() (Staging, error) {
	return one[Staging](tx, selectStagings+`WHERE published ORDER BY request_seq LIMIT 1`)
}

// UpdateStaging saves how far the invitations have come.
func (tx *Tx) UpdateStaging(s Staging) error {
	return tx.exec(`UPDATE stagings SET invited_through = ? WHERE request_seq = ?`, s.InvitedThrough, s.RequestSeq)
}

// DeleteStaging notes that nothing is left to do for a request.
func (tx *Tx) DeleteStaging(requestSeq int64) error {
	return tx.exec(`DELETE FROM stagings WHERE request_seq = ?`, requestSeq)
}
