package store

import "time"

// RecipientsAfter returns up to limit of a request's recipients who follow a seq, in the order that they were added.
func (tx *Tx) RecipientsAfter(requestSeq, afterSeq int64, limit int) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE request_seq = ? AND seq > ? ORDER BY seq LIMIT ?`, requestSeq, afterSeq, limit)
}

// EachSilentRecipient visits in order a request's recipients who follow a seq and have not responded, until visit returns false.
func (tx *Tx) EachSilentRecipient(requestSeq, afterSeq int64, visit func(Recipient) bool) error {
	return eachPaged(tx, visit, selectRecipients+`WHERE request_seq = ? AND seq > ?
		AND NOT EXISTS (SELECT 1 FROM responses WHERE recipient_seq = p.seq) ORDER BY seq LIMIT ?`,
		Recipient{Seq: afterSeq}, func(last Recipient) []any { return []any{requestSeq, last.Seq} })
}

// SilentRecipientsAfter is RecipientsAfter for those who have not responded. It reports whether more follow.
func (tx *Tx) SilentRecipientsAfter(requestSeq, afterSeq int64, limit int) (page []Recipient, more bool, err error) {
	err = tx.EachSilentRecipient(requestSeq, afterSeq, func(p Recipient) bool {
		more = len(page) == limit
		if !more {
			page = append(page, p)
		}
		return !more
	})
	return page, more, err
}

// RecipientWithEmail returns the recipient of a request whose address has this hash. It decrypts no other.
func (tx *Tx) RecipientWithEmail(requestSeq int64, hash []byte) (Recipient, error) {
	return one[Recipient](tx, selectRecipients+`INDEXED BY recipients_by_request WHERE request_seq = ? AND email_hash = ?`, requestSeq, hash)
}

// SilentSubjects asks for recipients after a seq who have not responded, and have a job of one kind, purpose and state that is not due before a time.
type SilentSubjects struct {
	RequestSeq, AfterSeq int64
	Kind, Purpose, State string
	DueFrom              time.Time
}

// SomeSilentSubjects returns up to limit of them, those whose jobs were tried most and queued last.
func (tx *Tx) SomeSilentSubjects(q SilentSubjects, limit int) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE seq IN (SELECT subject_seq FROM jobs INDEXED BY jobs_by_request
		WHERE request_seq = ? AND kind = ? AND state = ? AND purpose = ? AND subject_seq > ? AND due_at >= coalesce(?, 0)
		AND NOT EXISTS (SELECT 1 FROM responses WHERE recipient_seq = subject_seq) ORDER BY attempts DESC, seq DESC LIMIT ?)`,
		q.RequestSeq, q.Kind, q.State, q.Purpose, q.AfterSeq, millis(q.DueFrom), limit)
}

// addressee is a recipient of whom only the ids and the sealed values are read, which takes a third of the time.
type addressee struct{ Recipient }

const selectAddressees = `SELECT seq, id, request_seq, ` + sealedColumns + ` FROM recipients `

func (a *addressee) fields() []any { return []any{&a.Seq, &a.ID, &a.RequestSeq} }

// EachAddressee visits in order a request's recipients who follow a seq, until visit returns false. It reads only their ids and sealed values.
func (tx *Tx) EachAddressee(requestSeq, afterSeq int64, visit func(Recipient) bool) error {
	return eachPaged(tx, func(a addressee) bool { return visit(a.Recipient) }, selectAddressees+`WHERE request_seq = ? AND seq > ? ORDER BY seq LIMIT ?`,
		addressee{Recipient{Seq: afterSeq}}, func(last addressee) []any { return []any{requestSeq, last.Seq} })
}

// Roster changes whenever one of a request's people is added or deleted, or gets a new link.
type Roster struct {
	People, RetiredLinks int
	LastSeq              int64
}

// Roster returns a request's. It reads only indexes.
func (tx *Tx) Roster(requestSeq int64) (r Roster, err error) {
	err = tx.scan([]any{&r.People, &r.LastSeq, &r.RetiredLinks},
		`SELECT count(*), coalesce(max(seq), 0), (SELECT count(*) FROM retired_links WHERE request_seq = ?1) FROM recipients WHERE request_seq = ?1`, requestSeq)
	return r, err
}

// DeleteRecipients deletes some of a request's recipients with what they have carried over, and returns their weight.
// Each counts for one row more, since their indexes are of hashes, and no two share a page there.
func (tx *Tx) DeleteRecipients(requestSeq int64, limit int) (int64, error) {
	return tx.deleteWeighed(`SELECT seq, 4096 + coalesce(length(sealed), 0) + coalesce((SELECT length(sealed) FROM carryovers WHERE recipient_seq = p.seq), 0)
		FROM recipients p WHERE request_seq = ? LIMIT ?`, `DELETE FROM recipients WHERE seq = ?2`, requestSeq, limit)
}
