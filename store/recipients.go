package store

// Recipient is a named person who was asked.
type Recipient struct {
	Seq         int64
	ID          string
	RequestSeq  int64
	LinkCounter int
	// ReplacesLink says that this very person had another link before.
	ReplacesLink bool
	Name, Email  string
	Locale       string
	TimeZone     string
	Prefill      string // JSON, or empty

	Reaches Reaches

	// These are only read.
	Responded, OptedOut bool
}

// SameAs reports whether two readings of a recipient agree, but for their Reaches. Their name and address change only with their link.
func (r Recipient) SameAs(other Recipient) bool {
	return r.Seq == other.Seq && r.LinkCounter == other.LinkCounter && r.Responded == other.Responded
}

const selectRecipients = `SELECT seq, id, request_seq, link_counter, replaces_link, reaches,
	EXISTS (SELECT 1 FROM responses WHERE recipient_seq = p.seq),
	EXISTS (SELECT 1 FROM opt_outs o WHERE o.email_hash = p.email_hash AND key_seq = (SELECT key_seq FROM requests WHERE seq = p.request_seq)),
	` + sealedColumns + ` FROM recipients p `

func (r *Recipient) fields() []any {
	return []any{&r.Seq, &r.ID, &r.RequestSeq, &r.LinkCounter, &r.ReplacesLink, &r.Reaches, &r.Responded, &r.OptedOut}
}

func (r *Recipient) secrets() secrets {
	return secrets{rowName("recipients", r.RequestSeq, r.ID), []any{&r.Name, &r.Email, &r.Locale, &r.TimeZone, &r.Prefill}}
}

// RecipientHashes are what a recipient is found by. Email is nil for one without an address.
type RecipientHashes struct{ Link, Email []byte }

// InsertRecipient adds a recipient, and sets their Seq.
func (tx *Tx) InsertRecipient(r *Recipient, h RecipientHashes) (err error) {
	r.Seq, err = tx.insertSealed(r.secrets(), `INSERT INTO recipients (slot, sealed, id, request_seq, link_hash, link_counter, email_hash)
		VALUES (?, ?, ?, ?, ?, ?, ?)`, r.ID, r.RequestSeq, h.Link, r.LinkCounter, h.Email)
	return err
}

// Reissue saves a recipient's new link, name, address and reaches.
func (tx *Tx) Reissue(r *Recipient, h RecipientHashes) error {
	return tx.updateSealed(r.secrets(), `UPDATE recipients SET slot = ?, sealed = ?, link_hash = ?, link_counter = ?, replaces_link = ?, email_hash = ?, reaches = ? WHERE seq = ?`,
		h.Link, r.LinkCounter, r.ReplacesLink, h.Email, r.Reaches, r.Seq)
}

// DeleteRecipient deletes a recipient with their link, uploads and response.
func (tx *Tx) DeleteRecipient(seq int64) error {
	return tx.exec(`DELETE FROM recipients WHERE seq = ?`, seq)
}

// Recipient returns a recipient.
func (tx *Tx) Recipient(seq int64) (Recipient, error) {
	return one[Recipient](tx, selectRecipients+`WHERE seq = ?`, seq)
}

const recipientByLink = selectRecipients + `WHERE link_hash = ?`

// RecipientByLink returns the recipient whose link has this hash.
func (tx *Tx) RecipientByLink(hash []byte) (Recipient, error) {
	return one[Recipient](tx, recipientByLink, hash)
}

// RecipientsByEmail returns the recipients of all requests whose address has this hash.
func (tx *Tx) RecipientsByEmail(hash []byte) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE email_hash = ? ORDER BY seq`, hash)
}

// Recipients returns a request's recipients in the order that they were added.
func (tx *Tx) Recipients(requestSeq int64) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE request_seq = ? ORDER BY seq`, requestSeq)
}

type recipientID struct {
	seq int64
	id  string
}

func (r *recipientID) fields() []any { return []any{&r.seq, &r.id} }

// RecipientSeqs returns those of a request's recipients by their ids, and decrypts nothing.
func (tx *Tx) RecipientSeqs(requestSeq int64) (map[string]int64, error) {
	seqs := map[string]int64{}
	err := each(tx, func(r recipientID) bool {
		seqs[r.id] = r.seq
		return true
	}, `SELECT seq, id FROM recipients WHERE request_seq = ?`, requestSeq)
	return seqs, err
}
