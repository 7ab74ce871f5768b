package store

// Recipient is a named person who was asked.
type Recipient struct {
	Seq         int64
	ID          string
	RequestSeq  int64
	LinkCounter int
	Name, Email string
	Locale      string
	TimeZone    string
	Prefill     string // JSON, or empty
	Responded   bool
}

const selectRecipients = `SELECT seq, id, request_seq, link_counter, name, email, locale, time_zone, prefill,
	EXISTS (SELECT 1 FROM responses WHERE recipient_seq = recipients.seq) FROM recipients `

func (r *Recipient) fields() []any {
	return []any{&r.Seq, &r.ID, &r.RequestSeq, &r.LinkCounter, &r.Name, &r.Email, &r.Locale, &r.TimeZone, &r.Prefill, &r.Responded}
}

// InsertRecipient adds a recipient whose link has this hash, and sets their Seq.
func (tx *Tx) InsertRecipient(r *Recipient, linkHash []byte) (err error) {
	r.Seq, err = tx.insert(`INSERT INTO recipients (id, request_seq, link_hash, link_counter, name, email, locale, time_zone, prefill)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, r.ID, r.RequestSeq, linkHash, r.LinkCounter, r.Name, r.Email, r.Locale, r.TimeZone, r.Prefill)
	return err
}

// Reissue saves a recipient's new link and address.
func (tx *Tx) Reissue(r *Recipient, linkHash []byte) error {
	return tx.exec(`UPDATE recipients SET link_hash = ?, link_counter = ?, email = ? WHERE seq = ?`, linkHash, r.LinkCounter, r.Email, r.Seq)
}

// DeleteRecipient deletes a recipient with their link and uploads.
func (tx *Tx) DeleteRecipient(seq int64) error {
	return tx.exec(`DELETE FROM recipients WHERE seq = ?`, seq)
}

// Recipient returns a recipient.
func (tx *Tx) Recipient(seq int64) (Recipient, error) {
	return one[Recipient](tx, selectRecipients+`WHERE seq = ?`, seq)
}

// RecipientByLink returns the recipient whose link has this hash.
func (tx *Tx) RecipientByLink(hash []byte) (Recipient, error) {
	return one[Recipient](tx, selectRecipients+`WHERE link_hash = ?`, hash)
}

// Recipients returns a request's recipients in the order that they were added.
func (tx *Tx) Recipients(requestSeq int64) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE request_seq = ? ORDER BY seq`, requestSeq)
}
