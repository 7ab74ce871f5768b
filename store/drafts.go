package store

// Draft is a form that its person saved, to finish it later. What they entered is in its versions.
type Draft struct {
	Seq int64
	ID  string
	// OriginHash is that of the request's link through which it was first saved, and Ticket stands for the page.
	OriginHash, Ticket       []byte
	RequestSeq, RecipientSeq int64
	ResponseNumber           int // once it has been sent
	Locale, TimeZone         string
	EmailStatus              string
}

const selectDrafts = `SELECT seq, id, origin_hash, ticket, request_seq, coalesce(recipient_seq, 0), response_number, email_status, ` + sealedColumns + ` FROM drafts `

func (d *Draft) fields() []any {
	return []any{&d.Seq, &d.ID, &d.OriginHash, &d.Ticket, &d.RequestSeq, &d.RecipientSeq, &d.ResponseNumber, &d.EmailStatus}
}

func (d *Draft) secrets() secrets {
	return secrets{rowName("drafts", d.ID), []any{&d.Locale, &d.TimeZone}}
}

// InsertDraft adds a draft, and sets its Seq.
func (tx *Tx) InsertDraft(d *Draft, linkHash []byte) (err error) {
	d.Seq, err = tx.insertSealed(d.secrets(), `INSERT INTO drafts (slot, sealed, id, link_hash, origin_hash, ticket, request_seq, recipient_seq, email_status)
		VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)`, d.ID, linkHash, d.OriginHash, d.Ticket, d.RequestSeq, d.RecipientSeq, d.EmailStatus)
	return err
}

// Draft returns a draft.
func (tx *Tx) Draft(seq int64) (Draft, error) {
	return one[Draft](tx, selectDrafts+`WHERE seq = ?`, seq)
}

// DraftByLink returns the draft whose own link has this hash.
func (tx *Tx) DraftByLink(hash []byte) (Draft, error) {
	return one[Draft](tx, selectDrafts+`WHERE link_hash = ?`, hash)
}

// DraftByTicket returns the unsent draft that a page began through a link.
func (tx *Tx) DraftByTicket(requestSeq int64, originHash, ticket []byte) (Draft, error) {
	return one[Draft](tx, selectDrafts+`WHERE request_seq = ? AND origin_hash = ? AND ticket = ? AND response_number = 0`, requestSeq, originHash, ticket)
}

// UnsentDraftByID returns one of a request's drafts that has not become a response. It walks that request's drafts, as it is rare.
func (tx *Tx) UnsentDraftByID(requestSeq int64, id string) (Draft, error) {
	return one[Draft](tx, selectDrafts+`WHERE request_seq = ? AND id = ? AND response_number = 0`, requestSeq, id)
}

// CountDrafts returns how many drafts a recipient has begun through a link.
func (tx *Tx) CountDrafts(recipientSeq int64, originHash []byte) (int, error) {
	return value[int](tx, `SELECT count(*) FROM drafts WHERE recipient_seq = ? AND origin_hash = ?`, recipientSeq, originHash)
}

// SetDraftEmailStatus saves what became of the mail with a draft's link.
func (tx *Tx) SetDraftEmailStatus(seq int64, status string) error {
	return tx.exec(`UPDATE drafts SET email_status = ? WHERE seq = ?`, status, seq)
}

// MarkDraftSent deletes a draft's versions, and notes the response that it has become.
func (tx *Tx) MarkDraftSent(seq int64, responseNumber int) error {
	if err := tx.exec(`UPDATE drafts SET response_number = ? WHERE seq = ?`, responseNumber, seq); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM draft_versions WHERE draft_seq = ?`, seq)
}

// DeleteDraft deletes a draft with its link, its versions and the unsent files that they refer to.
func (tx *Tx) DeleteDraft(seq int64) error {
	err := tx.exec(`DELETE FROM files WHERE response_number IS NULL AND seq IN (`+filesOfDraft+`)`, seq)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM drafts WHERE seq = ?`, seq)
}

// DeleteDrafts deletes some of a request's drafts, and returns how many.
func (tx *Tx) DeleteDrafts(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM drafts WHERE seq IN (SELECT seq FROM drafts WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
