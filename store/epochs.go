package store

import "time"

// Epoch returns the number from which counting has gone on since the last restore, or 0 if there was none.
func (tx *Tx) Epoch() (int64, error) {
	return value[int64](tx, `SELECT coalesce(max(epoch), 0) FROM epochs`)
}

// HighestSeq returns a number that no epoch, and no table's count of rows, has passed.
func (tx *Tx) HighestSeq() (int64, error) {
	return value[int64](tx, `SELECT coalesce(max(seq), 0) FROM sqlite_sequence`)
}

// BeginEpoch records a restore, and how many responses each open request has. The tables
// whose seqs are held outside the database go on from the epoch, and so have a gap in them.
func (tx *Tx) BeginEpoch(epoch int64) error {
	if err := tx.exec(`INSERT INTO epochs (epoch, last_event) SELECT ?, coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'events'`, epoch); err != nil {
		return err
	}
	for _, table := range []string{"events", "audit", "recipients"} {
		if err := tx.exec(`DELETE FROM sqlite_sequence WHERE name = ?`, table); err != nil {
			return err
		}
		if err := tx.exec(`INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)`, table, epoch); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO restored_requests (request_seq, epoch, responses)
		SELECT seq, ?, answered + declined FROM requests WHERE ended = '' AND NOT preview`, epoch)
}

// NextCount returns the count that follows one. After a restore that is none which the lost time may have reached.
func (tx *Tx) NextCount(count int) (int, error) {
	epoch, err := tx.Epoch()
	return max(count+1, int(epoch)), err
}

// ResponsesKeptSince returns how many of a request's responses have lasted through the restore that ended an epoch.
// It returns ErrNotFound if there was none, or the request was not open at it.
func (tx *Tx) ResponsesKeptSince(requestSeq, epoch int64) (int, error) {
	return value[int](tx, `SELECT responses FROM restored_requests WHERE request_seq = ? AND epoch > ? ORDER BY epoch LIMIT 1`, requestSeq, epoch)
}

// MarkEndedByRestore records that the restore which began this epoch has ended a request.
func (tx *Tx) MarkEndedByRestore(requestSeq int64) error {
	return tx.exec(`UPDATE restored_requests SET ended = TRUE WHERE request_seq = ? AND epoch = (SELECT max(epoch) FROM epochs)`, requestSeq)
}

// EndedByRestore reports whether a restore has ended a request.
func (tx *Tx) EndedByRestore(requestSeq int64) (bool, error) {
	return value[bool](tx, `SELECT EXISTS (SELECT 1 FROM restored_requests WHERE request_seq = ? AND ended)`, requestSeq)
}

// DeleteSignInsAndGrants signs every browser and every OAuth client out.
func (tx *Tx) DeleteSignInsAndGrants() error {
	if _, err := tx.DeleteSignIns(0); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM oauth_grants`)
}

// LastEntry returns the latest time that the data records. It is as new as that, or newer.
func (tx *Tx) LastEntry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT max(at) FROM (
		SELECT max(at) AS at FROM audit
		UNION ALL SELECT at FROM events WHERE seq = (SELECT max(seq) FROM events)
		UNION ALL SELECT created_at FROM requests WHERE seq = (SELECT max(seq) FROM requests)
		UNION ALL SELECT max(created_at) FROM keys) AS latest`)
	return time.Time(at), err
}
