package store

import (
	"errors"
	"time"
)

// Confirmation is a recipient's decision that waits for its code, and their
// record of codes and wrong tries, which outlasts any one decision.
type Confirmation struct {
	RecipientSeq int64
	Held
	Codes       int // sent since CodesSince
	CodesSince  time.Time
	Tries       int
	Lockouts    int
	LockedUntil time.Time
}

// Held is the decision. Its ID is empty where none is waiting. Changes, Data and Files are JSON, or empty.
type Held struct {
	ID                    string
	Revision, LinkCounter int
	ExpiresAt             time.Time
	Ticket                []byte
	Decision, Comment     string
	Changes, Data, Files  string
}

const confirmationColumns = `recipient_seq, id, revision, link_counter, expires_at, ticket, decision, comment, changes, data, files,
	codes, codes_since, tries, lockouts, locked_until`

func (c *Confirmation) fields() []any {
	return []any{
		&c.RecipientSeq, &c.ID, &c.Revision, &c.LinkCounter, (*millis)(&c.ExpiresAt), &c.Ticket, &c.Decision, &c.Comment, &c.Changes, &c.Data, &c.Files,
		&c.Codes, (*millis)(&c.CodesSince), &c.Tries, &c.Lockouts, (*millis)(&c.LockedUntil),
	}
}

// Confirmation returns a recipient's, which is blank if they never needed a code.
func (tx *Tx) Confirmation(recipientSeq int64) (Confirmation, error) {
	c, err := one[Confirmation](tx, `SELECT `+confirmationColumns+` FROM confirmations WHERE recipient_seq = ?`, recipientSeq)
	if errors.Is(err, ErrNotFound) {
		return Confirmation{RecipientSeq: recipientSeq}, nil
	}
	return c, err
}

// SetConfirmation saves a recipient's.
func (tx *Tx) SetConfirmation(c *Confirmation) error {
	return tx.exec(`INSERT OR REPLACE INTO confirmations (`+confirmationColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, c.fields()...)
}
