package store

import "time"

// Response is one person's answer or refusal.
type Response struct {
	ID            string
	RequestSeq    int64
	Number        int   // from 1 within the request
	RecipientSeq  int64 // 0 on an open link
	Ticket        []byte
	Proof         []byte // only written
	SubmittedAt   time.Time
	Decision      string
	Verified      string
	Comment       string
	Changes, Data string // JSON, or empty
	Zone          string // the person's time zone, or empty

	// The recipient's, if there is one. They are only read.
	RecipientID, Name, Email string
}

const selectResponses = `SELECT r.id, r.request_seq, number, ifnull(recipient_seq, 0), ticket, submitted_at, decision, verified, comment, changes, data, zone,
	ifnull(p.id, ''), ifnull(p.name, ''), ifnull(p.email, '')
	FROM responses r LEFT JOIN recipients p ON p.seq = recipient_seq `

func (r *Response) fields() []any {
	return []any{
		&r.ID, &r.RequestSeq, &r.Number, &r.RecipientSeq, &r.Ticket, (*millis)(&r.SubmittedAt), &r.Decision, &r.Verified,
		&r.Comment, &r.Changes, &r.Data, &r.Zone, &r.RecipientID, &r.Name, &r.Email,
	}
}

// InsertResponse adds a response.
func (tx *Tx) InsertResponse(r *Response) error {
	return tx.exec(`INSERT INTO responses (id, request_seq, number, recipient_seq, ticket, proof, submitted_at, decision, verified, comment, changes, data, zone)
		VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, r.RequestSeq, r.Number, r.RecipientSeq, r.Ticket, r.Proof, millis(r.SubmittedAt), r.Decision, r.Verified, r.Comment, r.Changes, r.Data, r.Zone)
}

// ResponseByRecipient returns a recipient's response.
func (tx *Tx) ResponseByRecipient(recipientSeq int64) (Response, error) {
	return one[Response](tx, selectResponses+`WHERE recipient_seq = ?`, recipientSeq)
}

// ResponseByTicket returns the response that was sent with a ticket.
func (tx *Tx) ResponseByTicket(requestSeq int64, ticket []byte) (Response, error) {
	// Every answer asks, nearly always in vain, and the driver's work goes by the columns even then.
	number, err := value[int](tx, `SELECT number FROM responses WHERE request_seq = ? AND ticket = ?`, requestSeq, ticket)
	if err != nil {
		return Response{}, err
	}
	return tx.Response(requestSeq, number)
}

// Response returns a request's response by its number.
func (tx *Tx) Response(requestSeq int64, number int) (Response, error) {
	return one[Response](tx, selectResponses+`WHERE r.request_seq = ? AND number = ?`, requestSeq, number)
}

// EachResponse visits in order the responses that follow a number, until visit returns false.
func (tx *Tx) EachResponse(requestSeq int64, after int, visit func(Response) bool) error {
	return each(tx, visit, selectResponses+`WHERE r.request_seq = ? AND number > ? ORDER BY number`, requestSeq, after)
}

// ProofUsed reports whether a response to a request came with this proof.
func (tx *Tx) ProofUsed(requestSeq int64, proof []byte) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM responses WHERE request_seq = ? AND proof = ?)`, requestSeq, proof)
}

// OpenResponsesWith returns the responses to open links that have a lower-case
// text in them, of those in a stretch of seqs, and whether any seq lies beyond it.
func (tx *Tx) OpenResponsesWith(text string, after, stretch int64) (found []Response, more bool, err error) {
	found, err = all[Response](tx, selectResponses+`WHERE r.seq > ?1 AND r.seq <= ?1 + ?2 AND recipient_seq IS NULL
		AND instr(fold(data || comment), ?3)`, after, stretch, text)
	if err == nil {
		more, err = value[bool](tx, `SELECT EXISTS (SELECT 1 FROM responses WHERE seq > ?)`, after+stretch)
	}
	return found, more, err
}

// DeleteResponse deletes a response with its files. Its number is not used again.
func (tx *Tx) DeleteResponse(requestSeq int64, number int) error {
	if err := tx.exec(`DELETE FROM files WHERE request_seq = ? AND response_number = ?`, requestSeq, number); err != nil {
		return err
	}
	return tx.erase(`DELETE FROM responses WHERE request_seq = ? AND number = ?`, requestSeq, number)
}

// DeleteResponses deletes some of a request's responses, and returns how many.
func (tx *Tx) DeleteResponses(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM responses WHERE seq IN (SELECT seq FROM responses WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}

// ResponseNumber returns the number of a request's response. It walks that request's
// responses: it is rare, and an index of ids would slow every answer.
func (tx *Tx) ResponseNumber(requestSeq int64, id string) (int, error) {
	return value[int](tx, `SELECT number FROM responses WHERE request_seq = ? AND id = ?`, requestSeq, id)
}
