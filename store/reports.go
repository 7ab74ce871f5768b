package store

import (
	"slices"
	"time"
)

// Report is a person's word that a request is abusive. It outlives its request,
// which its sender could erase, but then loses its Comment.
type Report struct {
	Seq             int64
	RequestSeq      int64 // 0 once the request is deleted
	RequestID       string
	SenderSeq       int64 // a recipient's, or 0 for an open link; only written
	KeySeq          int64
	At              time.Time
	Reason, Comment string

	KeyName string // only read
}

const selectReports = `SELECT seq, ifnull(request_seq, 0), request_id, key_seq, at, reason,
	(SELECT name FROM keys WHERE keys.seq = key_seq), ` + sealedColumns + ` FROM reports `

func (r *Report) fields() []any {
	return []any{&r.Seq, &r.RequestSeq, &r.RequestID, &r.KeySeq, (*millis)(&r.At), &r.Reason, &r.KeyName}
}

func (r *Report) secrets() secrets {
	return secrets{rowName("reports", r.RequestID, r.At.UnixMilli()), []any{&r.Comment}}
}

// InsertReport adds a report, and sets its Seq.
func (tx *Tx) InsertReport(r *Report) (err error) {
	r.Seq, err = tx.insertSealed(r.secrets(), `INSERT INTO reports (slot, sealed, request_seq, request_id, sender_seq, key_seq, at, reason) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		r.RequestSeq, r.RequestID, r.SenderSeq, r.KeySeq, millis(r.At), r.Reason)
	return err
}

// Report returns a report.
func (tx *Tx) Report(seq int64) (Report, error) {
	return one[Report](tx, selectReports+`WHERE seq = ?`, seq)
}

// Reports returns the reports before a seq, the newest first.
func (tx *Tx) Reports(before int64, limit int) ([]Report, error) {
	return all[Report](tx, selectReports+`WHERE seq < ? ORDER BY seq DESC LIMIT ?`, before, limit)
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
	return tx.exec(`UPDATE reports SET slot = NULL, sealed = NULL WHERE request_seq = ? AND sender_seq = ?`, requestSeq, senderSeq)
}
