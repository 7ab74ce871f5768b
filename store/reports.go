package store

import (
	"slices"
	"time"
)

// Report is a person's word that a request is abusive. It outlives its request, which its sender could erase.
type Report struct {
	Seq        int64
	RequestSeq int64 // 0 once the request is deleted
	RequestID  string
	SenderSeq  int64  // a recipient's, or 0 for an open link; only written
	SenderHash []byte // of their address; only written
	KeySeq     int64
	At         time.Time
	// Revision is that of its ReportCopy. SawEarlier says that its sender had one before them which was no longer known.
	Revision   int
	SawEarlier bool
	// Its Comment and its copy stay until KeepUntil, or with the request if that stays longer. It is zero once they have gone.
	KeepUntil       time.Time
	Reason, Comment string

	KeyName string // only read
}

const selectReports = `SELECT seq, coalesce(request_seq, 0), request_id, key_seq, at, reason, revision, saw_earlier, keep_until,
	(SELECT name FROM keys WHERE keys.seq = key_seq), ` + sealedColumns + ` FROM reports `

func (r *Report) fields() []any {
	return []any{&r.Seq, &r.RequestSeq, &r.RequestID, &r.KeySeq, (*millis)(&r.At), &r.Reason, &r.Revision, &r.SawEarlier, (*millis)(&r.KeepUntil), &r.KeyName}
}

func (r *Report) secrets() secrets {
	return secrets{rowName("reports", r.RequestID, r.At.UnixMilli()), []any{&r.Comment}}
}

// InsertReport adds a report, and sets its Seq.
func (tx *Tx) InsertReport(r *Report) (err error) {
	r.Seq, err = tx.insertSealed(r.secrets(), `INSERT INTO reports (slot, sealed, request_seq, request_id, sender_seq, sender_hash, key_seq, at, reason, revision, saw_earlier, keep_until)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.RequestSeq, r.RequestID, r.SenderSeq, r.SenderHash, r.KeySeq, millis(r.At), r.Reason, r.Revision, r.SawEarlier, millis(r.KeepUntil))
	return err
}

// Report returns a report.
func (tx *Tx) Report(seq int64) (Report, error) {
	return one[Report](tx, selectReports+`WHERE seq = ?`, seq)
}

// Reports returns some keys' reports before a seq, the newest first.
func (tx *Tx) Reports(keys KeyScope, before int64, limit int) ([]Report, error) {
	reports, err := perKey(keys, func(keySeq int64) ([]Report, error) {
		if keySeq == 0 {
			return all[Report](tx, selectReports+`WHERE seq < ? ORDER BY seq DESC LIMIT ?`, before, limit)
		}
		return all[Report](tx, selectReports+`WHERE key_seq = ? AND seq < ? ORDER BY seq DESC LIMIT ?`, keySeq, before, limit)
	})
	return firstBy(reports, limit, func(r *Report) int64 { return -r.Seq }), err
}

// ReportsOf returns the reports before a seq about a request, which may have been deleted, the newest first.
func (tx *Tx) ReportsOf(requestID string, before int64, limit int) ([]Report, error) {
	return all[Report](tx, selectReports+`WHERE request_id = ? AND seq < ? ORDER BY seq DESC LIMIT ?`, requestID, before, limit)
}

// ReportsBySender returns those that came from the address with a hash, the oldest first.
func (tx *Tx) ReportsBySender(hash []byte) ([]Report, error) {
	return all[Report](tx, selectReports+`WHERE sender_hash = ? ORDER BY seq`, hash)
}

// CountReports returns how many reports came through one of a request's links.
func (tx *Tx) CountReports(requestSeq, senderSeq int64) (int, error) {
	return value[int](tx, `SELECT count(*) FROM reports WHERE request_seq = ? AND sender_seq = ?`, requestSeq, senderSeq)
}

// ReportedSince reports whether a report with the same words has come through the same link since a time.
func (tx *Tx) ReportedSince(r Report, since time.Time) (bool, error) {
	recent, err := all[Report](tx, selectReports+`WHERE request_seq = ? AND sender_seq = ? AND reason = ? AND at >= ?`, r.RequestSeq, r.SenderSeq, r.Reason, millis(since))
	return slices.ContainsFunc(recent, func(earlier Report) bool { return earlier.Comment == r.Comment }), err
}

// BlankReports deletes the comments of a recipient's reports.
func (tx *Tx) BlankReports(requestSeq, senderSeq int64) error {
	return tx.exec(`UPDATE reports SET slot = NULL, sealed = NULL, sender_hash = NULL WHERE request_seq = ? AND sender_seq = ?`, requestSeq, senderSeq)
}

// BlankReport deletes a report's comment, and what tells whose it is.
func (tx *Tx) BlankReport(seq int64) error {
	return tx.exec(`UPDATE reports SET slot = NULL, sealed = NULL, sender_hash = NULL WHERE seq = ?`, seq)
}

// ReportsToEmpty returns some of those that have outlived their request and are still kept, the first to be due first.
func (tx *Tx) ReportsToEmpty(limit int) ([]Report, error) {
	return all[Report](tx, selectReports+`INDEXED BY reports_outliving WHERE request_seq IS NULL AND keep_until IS NOT NULL ORDER BY keep_until LIMIT ?`, limit)
}

// EmptyReport is BlankReport, and also deletes the report's copy unless another keeps that.
func (tx *Tx) EmptyReport(r Report) error {
	if err := tx.exec(`UPDATE reports SET slot = NULL, sealed = NULL, sender_hash = NULL, keep_until = NULL WHERE seq = ?`, r.Seq); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM report_copies WHERE request_id = ?1 AND revision = ?2
		AND NOT EXISTS (SELECT 1 FROM reports WHERE request_id = ?1 AND revision = ?2 AND keep_until IS NOT NULL)`, r.RequestID, r.Revision)
}
