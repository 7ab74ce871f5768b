package store

import "time"

// AuditEntry is one thing that happened. Only the first four fields are always set.
type AuditEntry struct {
	Seq                   int64
	At                    time.Time
	Actor, Action, Target string

	KeySeq                      int64
	RecipientID, Email          string
	EmailHash                   []byte // only written
	Decision, Verified, Verdict string
	Unverified                  bool
	Cause, ActionSHA256         string

	KeyID, KeyName string // only read
}

const selectAudit = `SELECT a.seq, at, actor, action, target, coalesce(key_seq, 0), recipient_id, email, decision, verified, verdict, unverified,
	cause, action_sha256, coalesce(keys.id, ''), coalesce(keys.name, '') FROM audit a LEFT JOIN keys ON keys.seq = key_seq `

func (e *AuditEntry) fields() []any {
	return []any{
		&e.Seq, (*millis)(&e.At), &e.Actor, &e.Action, &e.Target, &e.KeySeq, &e.RecipientID, &e.Email, &e.Decision, &e.Verified, &e.Verdict, &e.Unverified,
		&e.Cause, &e.ActionSHA256, &e.KeyID, &e.KeyName,
	}
}

// InsertAuditEntry adds to the audit log.
func (tx *Tx) InsertAuditEntry(e AuditEntry) error {
	tx.touch(AuditTopic())
	return tx.exec(`INSERT INTO audit (at, actor, action, target, key_seq, recipient_id, email, email_hash, decision, verified, verdict, unverified, cause, action_sha256)
		VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		millis(e.At), e.Actor, e.Action, e.Target, e.KeySeq, e.RecipientID, e.Email, e.EmailHash, e.Decision, e.Verified, e.Verdict, e.Unverified, e.Cause, e.ActionSHA256)
}

// AuditEntriesBetween returns the entries after one seq and before another, the newest first.
func (tx *Tx) AuditEntriesBetween(after, before int64, limit int) ([]AuditEntry, error) {
	return all[AuditEntry](tx, selectAudit+`WHERE a.seq > ? AND a.seq < ? ORDER BY a.seq DESC LIMIT ?`, after, before, limit)
}

// AuditEntriesAfter returns the entries that follow a seq, the oldest first.
func (tx *Tx) AuditEntriesAfter(after int64, limit int) ([]AuditEntry, error) {
	return all[AuditEntry](tx, selectAudit+`WHERE a.seq > ? ORDER BY a.seq LIMIT ?`, after, limit)
}

// AuditSeqBefore returns the seq that all entries from a time on follow. Where there are none, that is the newest entry's.
func (tx *Tx) AuditSeqBefore(at time.Time) (int64, error) {
	return value[int64](tx, `SELECT coalesce((SELECT min(seq) - 1 FROM audit INDEXED BY audit_by_time WHERE at >= ?), (SELECT max(seq) FROM audit), 0)`, millis(at))
}

// EachAuditEntryOf visits the entries about one target, the newest first, until visit returns false.
func (tx *Tx) EachAuditEntryOf(target string, visit func(AuditEntry) bool) error {
	return each(tx, visit, selectAudit+`WHERE target = ? ORDER BY a.seq DESC`, target)
}

// AuditEntriesByEmail returns the entries whose address has this hash, the oldest first.
func (tx *Tx) AuditEntriesByEmail(hash []byte) ([]AuditEntry, error) {
	return all[AuditEntry](tx, selectAudit+`WHERE email_hash = ? ORDER BY a.seq`, hash)
}

// BlankAuditEntries takes the address with this hash out of some entries, and returns how many.
func (tx *Tx) BlankAuditEntries(emailHash []byte, limit int) (int64, error) {
	return tx.eraseAny(`UPDATE audit SET email = '', email_hash = NULL WHERE seq IN (SELECT seq FROM audit WHERE email_hash = ? LIMIT ?)`, emailHash, limit)
}

// OldestAuditEntry returns the time of the oldest entry, or the zero time.
func (tx *Tx) OldestAuditEntry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(at) FROM audit`)
	return time.Time(at), err
}

// DeleteAuditEntries deletes some of the entries up to a time.
func (tx *Tx) DeleteAuditEntries(until time.Time, limit int) error {
	_, err := tx.eraseAny(`DELETE FROM audit WHERE seq IN (SELECT seq FROM audit WHERE at <= ? LIMIT ?)`, millis(until), limit)
	return err
}
