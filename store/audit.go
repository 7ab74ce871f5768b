package store

import (
	"math"
	"strings"
	"time"
)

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
	Changes                     []byte // JSON
	// Mentions are the addresses that Changes refers to, one a line. An entry that has any has no Email.
	Mentions      string
	MentionHashes [][]byte // one for each line; only written

	KeyID, KeyName string // only read
}

const selectAudit = `SELECT seq, at, action, coalesce(key_seq, 0), recipient_id, decision, verified, verdict, unverified,
	coalesce((SELECT id FROM keys WHERE keys.seq = key_seq), ''), coalesce((SELECT name FROM keys WHERE keys.seq = key_seq), ''),
	` + sealedColumns + ` FROM audit a `

func (e *AuditEntry) fields() []any {
	return []any{&e.Seq, (*millis)(&e.At), &e.Action, &e.KeySeq, &e.RecipientID, &e.Decision, &e.Verified, &e.Verdict, &e.Unverified, &e.KeyID, &e.KeyName}
}

// The actor and the target may be an admin's address.
func (e *AuditEntry) secrets() secrets {
	return secrets{rowName("audit", e.At.UnixMilli(), e.Action, e.RecipientID), []any{&e.Actor, &e.Target, &e.Email, &e.Cause, &e.ActionSHA256, &e.Changes, &e.Mentions}}
}

// InsertAuditEntry adds to the audit log.
func (tx *Tx) InsertAuditEntry(e AuditEntry) error {
	tx.touch(AuditTopic())
	seq, err := tx.insertSealed(e.secrets(), `INSERT INTO audit (slot, sealed, at, action, target_hash, key_seq, recipient_id, email_hash, decision, verified, verdict, unverified)
		VALUES (?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?)`,
		millis(e.At), e.Action, tx.conn.master.lookupHash([]byte(e.Target)), e.KeySeq, e.RecipientID, e.EmailHash, e.Decision, e.Verified, e.Verdict, e.Unverified)
	for i := 0; err == nil && i < len(e.MentionHashes); i++ {
		err = tx.exec(`INSERT INTO audit_mentions (audit_seq, email_hash, ordinal) VALUES (?, ?, ?)`, seq, e.MentionHashes[i], i)
	}
	return err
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
	// For a bare min(seq), PostgreSQL would walk from the oldest entry on.
	return value[int64](tx, `SELECT coalesce((SELECT min(seq - 1) FROM audit INDEXED BY audit_by_time WHERE at >= ?), (SELECT max(seq) FROM audit), 0)`, millis(at))
}

// EachAuditEntryOf visits the entries about one target, the newest first, until visit returns false.
func (tx *Tx) EachAuditEntryOf(target string, visit func(AuditEntry) bool) error {
	hash := tx.conn.master.lookupHash([]byte(target))
	return eachPaged(tx, visit, selectAudit+`WHERE target_hash = ? AND a.seq < ? ORDER BY a.seq DESC LIMIT ?`,
		AuditEntry{Seq: math.MaxInt64}, func(last AuditEntry) []any { return []any{hash, last.Seq} })
}

const whereAuditNames = `WHERE a.seq IN (SELECT seq FROM audit WHERE email_hash = ?1 UNION SELECT audit_seq FROM audit_mentions WHERE email_hash = ?1) ORDER BY a.seq`

// AuditEntriesByEmail returns the entries that have the address with this hash, the oldest first. Their other Mentions are blank.
func (tx *Tx) AuditEntriesByEmail(hash []byte) ([]AuditEntry, error) {
	entries, err := all[AuditEntry](tx, selectAudit+whereAuditNames, hash)
	for i := 0; err == nil && i < len(entries); i++ {
		err = tx.blankMentions(&entries[i], hash, func(theirs bool) bool { return !theirs })
	}
	return entries, err
}

// BlankAuditEntries takes the address with this hash out of some entries, and returns how many.
func (tx *Tx) BlankAuditEntries(emailHash []byte, limit int) (int64, error) {
	entries, err := all[AuditEntry](tx, selectAudit+whereAuditNames+` LIMIT ?2`, emailHash, limit)
	if err != nil {
		return 0, err
	}
	for _, e := range entries {
		e.Email = ""
		if err := tx.blankMentions(&e, emailHash, func(theirs bool) bool { return theirs }); err != nil {
			return 0, err
		}
		if err := tx.updateSealed(e.secrets(), `UPDATE audit SET slot = ?, sealed = ?, email_hash = NULL WHERE seq = ?`, e.Seq); err != nil {
			return 0, err
		}
		if err := tx.exec(`DELETE FROM audit_mentions WHERE audit_seq = ? AND email_hash = ?`, e.Seq, emailHash); err != nil {
			return 0, err
		}
	}
	return int64(len(entries)), nil
}

// blankMentions empties some lines of an entry's Mentions, chosen by whether they have the address with a hash. It writes nothing.
func (tx *Tx) blankMentions(e *AuditEntry, hash []byte, chosen func(theirs bool) bool) error {
	if e.Mentions == "" {
		return nil
	}
	ordinal, err := value[int](tx, `SELECT ordinal FROM audit_mentions WHERE audit_seq = ? AND email_hash = ?`, e.Seq, hash)
	if err != nil {
		return err
	}
	lines := strings.Split(e.Mentions, "\n")
	for i := range lines {
		if chosen(i == ordinal) {
			lines[i] = ""
		}
	}
	e.Mentions = strings.Join(lines, "\n")
	return nil
}

// OldestAuditEntry returns the time of the oldest entry, or the zero time.
func (tx *Tx) OldestAuditEntry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(at) FROM audit`)
	return time.Time(at), err
}

// DeleteAuditEntries deletes some of the entries up to a time.
func (tx *Tx) DeleteAuditEntries(until time.Time, limit int) error {
	return tx.exec(`DELETE FROM audit WHERE seq IN (SELECT seq FROM audit WHERE at <= ? LIMIT ?)`, millis(until), limit)
}
