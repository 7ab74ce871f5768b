package store

import (
	"errors"
	"time"
)

// Epoch returns the number from which counting has gone on since the last restore, or 0 if there was none.
func (tx *Tx) Epoch() (int64, error) { return value[int64](tx, `SELECT epoch FROM site`) }

// HighestSeq returns a number that neither the epoch nor any table's count of rows has passed.
func (tx *Tx) HighestSeq() (int64, error) {
	return value[int64](tx, `SELECT max(epoch, (SELECT coalesce(max(seq), 0) FROM sqlite_sequence)) FROM site`)
}

// BeginEpoch records a restore, and how many responses each open request has. The tables
// whose seqs are held outside the database go on from the epoch, and so have a gap in them.
func (tx *Tx) BeginEpoch(epoch int64) error {
	for _, table := range []string{"events", "audit", "recipients"} {
		if err := tx.exec(`DELETE FROM sqlite_sequence WHERE name = ?`, table); err != nil {
			return err
		}
		if err := tx.exec(`INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)`, table, epoch); err != nil {
			return err
		}
	}
	return errors.Join(
		tx.exec(`UPDATE site SET epoch = ?`, epoch),
		tx.exec(`INSERT INTO restored_requests (request_seq, epoch, responses)
			SELECT seq, ?, answered + declined FROM requests WHERE ended = '' AND NOT preview`, epoch),
	)
}

// NextCount returns the count that follows one. After a restore that is none which the lost time may have reached.
func (tx *Tx) NextCount(count int) (int, error) {
	epoch, err := tx.Epoch()
	return max(count+1, int(epoch)), err
}

// EpochOfResponse returns the epoch that the last restore before a response began, or 0 if its request had been through none.
func (tx *Tx) EpochOfResponse(requestSeq int64, number int) (int64, error) {
	return value[int64](tx, `SELECT coalesce(max(epoch), 0) FROM restored_requests WHERE request_seq = ? AND responses < ?`, requestSeq, number)
}

// ResponsesKeptSince returns how many of a request's responses have lasted through every restore since an epoch
// that is not the present one. It returns ErrNotFound if the request was not open at any of them.
func (tx *Tx) ResponsesKeptSince(requestSeq, epoch int64) (int, error) {
	// The last restore always counts: a clock that was wrong may have given an abandoned epoch a higher number.
	return value[int](tx, `SELECT responses FROM restored_requests
		WHERE request_seq = ? AND (epoch > ? OR epoch = (SELECT epoch FROM site)) ORDER BY epoch LIMIT 1`, requestSeq, epoch)
}

// LastEventSeq returns the highest seq that an event has had here, or the epoch if that is higher.
func (tx *Tx) LastEventSeq() (int64, error) {
	return value[int64](tx, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'events'`)
}

// MarkEndedByRestore records that the restore which began this epoch has ended a request.
func (tx *Tx) MarkEndedByRestore(requestSeq int64) error {
	return tx.exec(`UPDATE restored_requests SET ended = 1 WHERE request_seq = ? AND epoch = (SELECT epoch FROM site)`, requestSeq)
}

// EndedByRestore reports whether a restore has ended a request.
func (tx *Tx) EndedByRestore(requestSeq int64) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM restored_requests WHERE request_seq = ? AND ended)`, requestSeq)
}

// DeleteSignInsAndGrants signs every admin and every OAuth client out.
func (tx *Tx) DeleteSignInsAndGrants() error {
	signIns, err := tx.SignIns()
	if err != nil {
		return err
	}
	for _, s := range signIns {
		if err := tx.DeleteSignIn(s.Seq); err != nil {
			return err
		}
	}
	return tx.exec(`DELETE FROM oauth_grants`)
}

// LastEntry returns the latest time that the data records. It is as new as that, or newer.
func (tx *Tx) LastEntry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT max(
		coalesce((SELECT max(at) FROM audit), 0),
		coalesce((SELECT at FROM events WHERE seq = (SELECT max(seq) FROM events)), 0),
		coalesce((SELECT created_at FROM requests WHERE seq = (SELECT max(seq) FROM requests)), 0),
		(SELECT max(created_at) FROM keys))`)
	return time.Time(at), err
}
