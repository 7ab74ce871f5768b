package outbox

import (
	"errors"
	"time"

	"sayso/app/keyring"
	"sayso/store"
)

// Ending says why a chat message's link is of no more use. A request's final status is one too.
type Ending string

// The endings that are one person's.
const (
	Responded Ending = "responded"
	Replaced  Ending = "replaced"
	// Unneeded is for someone who was removed, whose place went to another, or whose stage has approved.
	Unneeded Ending = "unneeded"
	// Deleted is for a request or a person, and leaves nothing of either in the message.
	Deleted Ending = "deleted"
)

// EndMessagesOf has a recipient's chat messages changed, so that they do not open a dead link.
func EndMessagesOf(tx *store.Tx, requestSeq, recipientSeq int64, why Ending, now time.Time) error {
	messages, err := tx.MessagesOfRecipient(requestSeq, recipientSeq)
	if err != nil {
		return err
	}
	return EndMessages(tx, messages, why, now)
}

// EndSomeMessages is EndMessagesOf for some of a request's, so that thousands hold nobody up.
func EndSomeMessages(tx *store.Tx, requestSeq int64, why Ending, now time.Time, limit int) error {
	messages, err := tx.MessagesOfRequest(requestSeq, limit)
	if err != nil {
		return err
	}
	return EndMessages(tx, messages, why, now)
}

// EndMessages queues the jobs that change them.
func EndMessages(tx *store.Tx, messages []store.Message, why Ending, now time.Time) error {
	for _, m := range messages {
		job := &store.Job{
			ID: keyring.NewOrderedID("msg", now), Lane: m.Lane, Purpose: Ended,
			RequestSeq: m.RequestSeq, SubjectSeq: m.Seq, CreatedAt: now, DueAt: store.AtOnce(),
		}
		if err := errors.Join(tx.InsertJob(job), tx.MarkMessageEnding(m.Seq, string(why), now)); err != nil {
			return err
		}
	}
	return nil
}

// DetachEndings prepares a request's deletion: the jobs that change its chat messages must outlive it. It returns how many rows it changed.
func DetachEndings(tx *store.Tx, requestSeq int64, now time.Time, limit int) (int64, error) {
	if err := EndSomeMessages(tx, requestSeq, Deleted, now, limit); err != nil {
		return 0, err
	}
	return tx.DetachNotices(requestSeq, Ended, limit)
}

// EndingLife is the longest that a message is kept to be changed, even if its channel is no longer set up.
const EndingLife = 24 * time.Hour

// GiveUpEndings forgets some of the messages that have not been changed within EndingLife.
func GiveUpEndings(tx *store.Tx, now time.Time, limit int) error {
	messages, err := tx.MessagesEndingSince(now.Add(-EndingLife), limit)
	for _, m := range messages {
		if err := errors.Join(tx.DropNotices(m.Seq, Ended), tx.DeleteMessage(m.Seq)); err != nil {
			return err
		}
	}
	return err
}
