package store

import "time"

// EarlierComment is a revised approval's copy of a response to a request before it.
type EarlierComment struct {
	RequestSeq                   int64
	Number                       int // from 1 within the request
	Stage                        int
	Decision                     string
	ChangesRequested, Unverified bool
	SubmittedAt                  time.Time
	Name, Email, Comment         string
}

const selectEarlierComments = `SELECT request_seq, number, stage, decision, changes_requested, unverified, submitted_at, ` + sealedColumns + ` FROM earlier_comments `

func (c *EarlierComment) fields() []any {
	return []any{&c.RequestSeq, &c.Number, &c.Stage, &c.Decision, &c.ChangesRequested, &c.Unverified, (*millis)(&c.SubmittedAt)}
}

func (c *EarlierComment) secrets() secrets {
	return secrets{rowName("earlier_comments", c.RequestSeq, c.Number), []any{&c.Name, &c.Email, &c.Comment}}
}

// InsertEarlierComment adds one.
func (tx *Tx) InsertEarlierComment(c EarlierComment, emailHash []byte) error {
	return tx.execSealed(c.secrets(), `INSERT INTO earlier_comments
		(slot, sealed, request_seq, number, stage, decision, changes_requested, unverified, submitted_at, email_hash)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(c.fields(), emailHash)...)
}

// EarlierComments returns a request's, the oldest first.
func (tx *Tx) EarlierComments(requestSeq int64) ([]EarlierComment, error) {
	return all[EarlierComment](tx, selectEarlierComments+`WHERE request_seq = ? ORDER BY number`, requestSeq)
}

// EarlierCommentsByEmail returns those of all requests whose address has this hash.
func (tx *Tx) EarlierCommentsByEmail(hash []byte) ([]EarlierComment, error) {
	return all[EarlierComment](tx, selectEarlierComments+`WHERE email_hash = ? ORDER BY request_seq, number`, hash)
}

// DeleteEarlierComments deletes those of a request whose address has this hash.
func (tx *Tx) DeleteEarlierComments(requestSeq int64, emailHash []byte) error {
	return tx.exec(`DELETE FROM earlier_comments WHERE request_seq = ? AND email_hash = ?`, requestSeq, emailHash)
}
