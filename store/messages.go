package store

import "time"

// Message is one with a link that stands in a chat, and can be changed there.
type Message struct {
	Seq int64
	ID  string
	// Lane is where the job that ends it goes.
	Lane
	// RequestSeq is 0 once it is ending, and Ending then says why.
	RequestSeq int64
	Ending     string
	// RecipientSeq is 0 once the recipient has become another person.
	RecipientSeq int64
	// Revision is the request's when the message was sent.
	Revision int

	// Handle is how its channel finds it. The others outlast the request, to say what has ended.
	Handle, Lang, RequestID, RecipientID string
}

const selectMessages = `SELECT seq, id, channel, destination, coalesce(request_seq, 0), recipient_seq, revision, ending, ` + sealedColumns + ` FROM messages `

func (m *Message) fields() []any {
	return []any{&m.Seq, &m.ID, &m.Kind, &m.Destination, &m.RequestSeq, &m.RecipientSeq, &m.Revision, &m.Ending}
}

func (m *Message) secrets() secrets {
	return secrets{rowName("messages", m.ID), []any{&m.Handle, &m.Lang, &m.RequestID, &m.RecipientID}}
}

// InsertMessage adds one, and sets its Seq.
func (tx *Tx) InsertMessage(m *Message) (err error) {
	tx.withoutMessages = 0
	m.Seq, err = tx.insertSealed(m.secrets(), `INSERT INTO messages (slot, sealed, id, channel, destination, request_seq, recipient_seq, revision)
		VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?)`, m.ID, m.Kind, m.Destination, m.RequestSeq, m.RecipientSeq, m.Revision)
	return err
}

// Message returns one.
func (tx *Tx) Message(seq int64) (Message, error) {
	return one[Message](tx, selectMessages+`WHERE seq = ?`, seq)
}

// MessagesOfRequest returns some of a request's that are not ending yet.
func (tx *Tx) MessagesOfRequest(requestSeq int64, limit int) ([]Message, error) {
	if tx.withoutMessages == requestSeq {
		return nil, nil
	}
	return all[Message](tx, selectMessages+`WHERE request_seq = ? LIMIT ?`, requestSeq, limit)
}

// MessagesOfRecipient returns those of a recipient that are not ending yet.
func (tx *Tx) MessagesOfRecipient(requestSeq, recipientSeq int64) ([]Message, error) {
	// Most requests have none, and the answer that ends one would ask a second time.
	hasAny, err := value[bool](tx, `SELECT EXISTS (SELECT 1 FROM messages WHERE request_seq = ?)`, requestSeq)
	if err != nil {
		return nil, err
	}
	if !hasAny {
		tx.withoutMessages = requestSeq
		return nil, nil
	}
	return all[Message](tx, selectMessages+`WHERE request_seq = ? AND recipient_seq = ? ORDER BY seq`, requestSeq, recipientSeq)
}

// MarkMessageEnding notes why a message is to be changed, and parts it from its request.
func (tx *Tx) MarkMessageEnding(seq int64, why string, now time.Time) error {
	return tx.exec(`UPDATE messages SET request_seq = NULL, ending = ?, ending_since = ? WHERE seq = ?`, why, millis(now), seq)
}

// PartEndingMessages parts from a recipient those of their messages that are ending.
func (tx *Tx) PartEndingMessages(recipientSeq int64) error {
	return tx.exec(`UPDATE messages INDEXED BY messages_ending SET recipient_seq = 0 WHERE ending_since IS NOT NULL AND recipient_seq = ?`, recipientSeq)
}

// DeleteMessage forgets one.
func (tx *Tx) DeleteMessage(seq int64) error {
	return tx.exec(`DELETE FROM messages WHERE seq = ?`, seq)
}

// FirstEnding returns since when the message has been ending that has been so the longest, or the zero time.
func (tx *Tx) FirstEnding() (time.Time, error) {
	since, err := value[millis](tx, `SELECT min(ending_since) FROM messages WHERE ending_since IS NOT NULL`)
	return time.Time(since), err
}

// MessagesEndingSince returns some of those that began to end by a time.
func (tx *Tx) MessagesEndingSince(by time.Time, limit int) ([]Message, error) {
	return all[Message](tx, selectMessages+`WHERE ending_since <= ? LIMIT ?`, millis(by), limit)
}
