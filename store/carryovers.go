package store

// Carryover is what a recipient of a revision brings along from an earlier request.
type Carryover struct {
	RecipientSeq int64
	// Follows is the recipient that they were, or 0 in a preview.
	Follows int64

	// Of a form: their earlier Answer, the Files in it, and the values Suggested in its place since. All are JSON, or empty.
	Answer, Files, Suggested string

	// Of an approval: the id of the Version that they were last shown, or "", whether they Decided on it, and their own prefill in it.
	Version     string
	Decided     bool
	SeenPrefill string
}

func (c *Carryover) fields() []any { return []any{&c.RecipientSeq, &c.Follows, &c.Version, &c.Decided} }

func (c *Carryover) secrets() secrets {
	return secrets{rowName("carryovers", c.RecipientSeq), []any{&c.Answer, &c.Files, &c.Suggested, &c.SeenPrefill}}
}

// InsertCarryover adds a recipient's.
func (tx *Tx) InsertCarryover(c Carryover) error {
	return tx.execSealed(c.secrets(), `INSERT INTO carryovers (slot, sealed, recipient_seq, follows, version, decided) VALUES (?, ?, ?, ?, ?, ?)`, c.fields()...)
}

// Carryover returns a recipient's, which is empty if they have none.
func (tx *Tx) Carryover(recipientSeq int64) (Carryover, error) {
	c, err := one[Carryover](tx, `SELECT recipient_seq, follows, version, decided, `+sealedColumns+` FROM carryovers WHERE recipient_seq = ?`, recipientSeq)
	return c, IgnoreMissing(err)
}

// DeleteCarryover deletes a recipient's, with the copies of their files.
func (tx *Tx) DeleteCarryover(recipientSeq int64) error {
	if err := tx.exec(`DELETE FROM files WHERE recipient_seq = ? AND response_number IS NULL AND copy_of IS NOT NULL`, recipientSeq); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM carryovers WHERE recipient_seq = ?`, recipientSeq)
}

// published leaves out the carryovers of a revision that is staged, and may come to nothing.
const published = `NOT (SELECT preview FROM requests WHERE seq = (SELECT request_seq FROM recipients WHERE seq = recipient_seq))`

// Follower returns the recipient that one has become in a later request.
func (tx *Tx) Follower(recipientSeq int64) (Recipient, error) {
	return one[Recipient](tx, selectRecipients+`WHERE seq = (SELECT max(recipient_seq) FROM carryovers WHERE follows = ? AND `+published+`)`, recipientSeq)
}

// UnfollowedRecipients returns those of a request's recipients who are in no later one.
func (tx *Tx) UnfollowedRecipients(requestSeq int64) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE request_seq = ? AND NOT EXISTS (SELECT 1 FROM carryovers WHERE follows = p.seq AND `+published+`) ORDER BY seq`, requestSeq)
}
