package store

import "time"

// Response is one person's answer or refusal.
type Response struct {
	ID            string
	RequestSeq    int64
	Number        int   // from 1 within the request
	RecipientSeq  int64 // 0 on an open link
	Ticket        []byte
	SubmittedAt   time.Time
	Decision      string
	Verified      string
	Comment       string
	Changes, Data string // JSON, or empty

	// The recipient's, if there is one. They are only read.
	RecipientID, Name, Email string
}

const selectResponses = `SELECT r.id, r.request_seq, number, ifnull(recipient_seq, 0), ticket, submitted_at, decision, verified, comment, changes, data,
	ifnull(p.id, ''), ifnull(p.name, ''), ifnull(p.email, '')
	FROM responses r LEFT JOIN recipients p ON p.seq = recipient_seq `

func (r *Response) fields() []any {
	return []any{
		&r.ID, &r.RequestSeq, &r.Number, &r.RecipientSeq, &r.Ticket, (*millis)(&r.SubmittedAt), &r.Decision, &r.Verified,
		&r.Comment, &r.Changes, &r.Data, &r.RecipientID, &r.Name, &r.Email,
	}
}

// InsertResponse adds a response.
func (tx *Tx) InsertResponse(r *Response) error {
	return tx.exec(`INSERT INTO responses (id, request_seq, number, recipient_seq, ticket, submitted_at, decision, verified, comment, changes, data)
		VALUES (?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, r.RequestSeq, r.Number, r.RecipientSeq, r.Ticket, millis(r.SubmittedAt), r.Decision, r.Verified, r.Comment, r.Changes, r.Data)
}

// ResponseByRecipient returns a recipient's response.
func (tx *Tx) ResponseByRecipient(recipientSeq int64) (Response, error) {
	return one[Response](tx, selectResponses+`WHERE recipient_seq = ?`, recipientSeq)
}

// ResponseByTicket returns the response that was sent with a ticket.
func (tx *Tx) ResponseByTicket(requestSeq int64, ticket []byte) (Response, error) {
	return one[Response](tx, selectResponses+`WHERE r.request_seq = ? AND ticket = ?`, requestSeq, ticket)
}

// Response returns a request's response by its number.
func (tx *Tx) Response(requestSeq int64, number int) (Response, error) {
	return one[Response](tx, selectResponses+`WHERE r.request_seq = ? AND number = ?`, requestSeq, number)
}

// EachResponse visits in order the responses that follow a number, until visit returns false.
func (tx *Tx) EachResponse(requestSeq int64, after int, visit func(Response) bool) error {
	return each(tx, visit, selectResponses+`WHERE r.request_seq = ? AND number > ? ORDER BY number`, requestSeq, after)
}

// DeleteResponses deletes some of a request's responses, and returns how many.
func (tx *Tx) DeleteResponses(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM responses WHERE seq IN (SELECT seq FROM responses WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
