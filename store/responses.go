package store

import (
	"errors"
	"strings"
	"time"
)

// Response is one person's answer or refusal.
type Response struct {
	ID               string
	RequestSeq       int64
	Number           int   // from 1 within the request
	RecipientSeq     int64 // 0 on an open link
	Ticket           []byte
	Proof            []byte // only written
	SubmittedAt      time.Time
	Decision         string
	ChangesRequested bool // with an approver's refusal
	Verified         string
	Comment          string
	Changes, Data    string // JSON, or empty
	Zone             string // the person's time zone, or empty

	// The recipient's, if there is one. They are only read.
	RecipientID, Name, Email string
}

const selectResponses = `SELECT id, request_seq, number, coalesce(recipient_seq, 0), ticket, submitted_at, decision, changes_requested, verified, ` + sealedColumns + ` FROM responses r `

func (r *Response) fields() []any {
	return []any{&r.ID, &r.RequestSeq, &r.Number, &r.RecipientSeq, &r.Ticket, (*millis)(&r.SubmittedAt), &r.Decision, &r.ChangesRequested, &r.Verified}
}

func (r *Response) secrets() secrets {
	return secrets{rowName("responses", r.RequestSeq, r.Number, r.ID), []any{&r.Comment, &r.Changes, &r.Data, &r.Zone}}
}

// InsertResponse adds a response.
func (tx *Tx) InsertResponse(r *Response) error {
	_, err := tx.insertSealed(r.secrets(), `INSERT INTO responses (slot, sealed, id, request_seq, number, recipient_seq, ticket, proof, submitted_at, decision, changes_requested, verified)
		VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?)`,
		r.ID, r.RequestSeq, r.Number, r.RecipientSeq, r.Ticket, r.Proof, millis(r.SubmittedAt), r.Decision, r.ChangesRequested, r.Verified)
	return err
}

// addRecipient says whose a response is.
func (tx *Tx) addRecipient(r *Response) error {
	if r.RecipientSeq == 0 {
		return nil
	}
	p, err := one[addressee](tx, selectAddressees+`WHERE seq = ?`, r.RecipientSeq)
	r.RecipientID, r.Name, r.Email = p.ID, p.Name, p.Email
	return err
}

func (tx *Tx) oneResponse(query string, args ...any) (Response, error) {
	r, err := one[Response](tx, query, args...)
	if err != nil {
		return r, err
	}
	err = tx.addRecipient(&r)
	return r, err
}

// ResponseByRecipient returns a recipient's response.
func (tx *Tx) ResponseByRecipient(recipientSeq int64) (Response, error) {
	return tx.oneResponse(selectResponses+`WHERE recipient_seq = ?`, recipientSeq)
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
	return tx.oneResponse(selectResponses+`WHERE r.request_seq = ? AND number = ?`, requestSeq, number)
}

// EachResponse visits in order the responses that follow a number, until visit returns false.
func (tx *Tx) EachResponse(requestSeq int64, after int, visit func(Response) bool) error {
	var recipientErr error
	err := eachPaged(tx, func(r Response) bool {
		recipientErr = tx.addRecipient(&r)
		return recipientErr == nil && visit(r)
	}, selectResponses+`WHERE r.request_seq = ? AND number > ? ORDER BY number LIMIT ?`,
		Response{Number: after}, func(last Response) []any { return []any{requestSeq, last.Number} })
	return errors.Join(err, recipientErr)
}

// ProofUsed reports whether a response to a request came with this proof.
func (tx *Tx) ProofUsed(requestSeq int64, proof []byte) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM responses WHERE request_seq = ? AND proof = ?)`, requestSeq, proof)
}

// OpenResponsesWith returns the responses to open links that have a lower-case
// text in them, of those in a stretch of seqs, and whether any seq lies beyond it.
func (tx *Tx) OpenResponsesWith(text string, after, stretch int64) (found []Response, more bool, err error) {
	err = each(tx, func(r Response) bool {
		if strings.Contains(strings.ToLower(r.Data+r.Comment), text) {
			found = append(found, r)
		}
		return true
	}, selectResponses+`WHERE r.seq > ?1 AND r.seq <= ?1 + ?2 AND recipient_seq IS NULL ORDER BY r.seq`, after, stretch)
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
	return tx.exec(`DELETE FROM responses WHERE request_seq = ? AND number = ?`, requestSeq, number)
}

// DeleteResponses deletes some of a request's responses, and returns their weight.
func (tx *Tx) DeleteResponses(requestSeq int64, limit int) (int64, error) {
	return tx.deleteWeighed(`SELECT seq, coalesce(length(sealed), 0) FROM responses WHERE request_seq = ? LIMIT ?`, `DELETE FROM responses WHERE seq = ?2`, requestSeq, limit)
}

// ResponseNumber returns the number of a request's response. It walks that request's
// responses: it is rare, and an index of ids would slow every answer.
func (tx *Tx) ResponseNumber(requestSeq int64, id string) (int, error) {
	return value[int](tx, `SELECT number FROM responses WHERE request_seq = ? AND id = ?`, requestSeq, id)
}
