package store

import (
	"errors"
	"time"
)

// Confirmation is the decision that a recipient last sent for a code, and their
// record of codes and wrong tries, which outlasts any one decision.
type Confirmation struct {
	RecipientSeq int64
	Held
	Codes       int // sent since CodesSince
	CodesSince  time.Time
	Tries       int
	LastTry     []byte
	Lockouts    int
	LockedUntil time.Time
}

// Held is the decision. Changes, Data and Files are JSON, or empty.
type Held struct {
	// ID is what its code is made from. It is empty once no code confirms it.
	ID                   string
	ExpiresAt            time.Time
	EmailStatus          string // of the code
	Ticket               []byte
	Decision, Comment    string
	ChangesRequested     bool
	Changes, Data, Files string
	// DelegateName and DelegateEmail are those to whom the seat is to go, in place of a decision.
	DelegateName, DelegateEmail string
	// Post is all that its page held, URL-encoded. It is empty where the decision came as JSON.
	Post string
}

const confirmationColumns = `recipient_seq, id, expires_at, email_status, ticket, decision, changes_requested, codes, codes_since, tries, last_try, lockouts, locked_until`

func (c *Confirmation) fields() []any {
	return []any{
		&c.RecipientSeq, &c.ID, (*millis)(&c.ExpiresAt), &c.EmailStatus, &c.Ticket, &c.Decision, &c.ChangesRequested,
		&c.Codes, (*millis)(&c.CodesSince), &c.Tries, &c.LastTry, &c.Lockouts, (*millis)(&c.LockedUntil),
	}
}

func (c *Confirmation) secrets() secrets {
	return secrets{rowName("confirmations", c.RecipientSeq), []any{&c.Comment, &c.Changes, &c.Data, &c.Files, &c.Post, &c.DelegateName, &c.DelegateEmail}}
}

// Confirmation returns a recipient's, which is blank if they never needed a code.
func (tx *Tx) Confirmation(recipientSeq int64) (Confirmation, error) {
	c, err := one[Confirmation](tx, `SELECT `+confirmationColumns+`, `+sealedColumns+` FROM confirmations WHERE recipient_seq = ?`, recipientSeq)
	if errors.Is(err, ErrNotFound) {
		return Confirmation{RecipientSeq: recipientSeq}, nil
	}
	return c, err
}

// SetConfirmation saves a recipient's.
func (tx *Tx) SetConfirmation(c *Confirmation) error {
	// Not INSERT OR REPLACE, which would not fire the trigger that frees the slot.
	if err := tx.exec(`DELETE FROM confirmations WHERE recipient_seq = ?`, c.RecipientSeq); err != nil {
		return err
	}
	return tx.execSealed(c.secrets(), `INSERT INTO confirmations (slot, sealed, `+confirmationColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, c.fields()...)
}

// SetCodeStatus saves what became of the mail with a code, unless there is a newer code.
func (tx *Tx) SetCodeStatus(recipientSeq int64, confirmationID, status string) error {
	return tx.exec(`UPDATE confirmations SET email_status = ? WHERE recipient_seq = ? AND id = ?`, status, recipientSeq, confirmationID)
}

// DeleteConfirmations deletes some of a request's, and returns their weight.
func (tx *Tx) DeleteConfirmations(requestSeq int64, limit int) (int64, error) {
	return tx.deleteWeighed(`SELECT recipient_seq, coalesce(length(sealed), 0) FROM confirmations
		WHERE recipient_seq IN (SELECT seq FROM recipients WHERE request_seq = ?) LIMIT ?`,
		`DELETE FROM confirmations WHERE recipient_seq = ?2`, requestSeq, limit)
}
