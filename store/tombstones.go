package store

import "time"

// Tombstone is what is left of a deleted request, so that its agent can learn of that. It has the seq and the id of the request's last event.
type Tombstone struct {
	EventSeq                  int64
	EventID                   string
	KeySeq                    int64
	RequestID, Mode           string
	CreatedAt, ExpiresAt      time.Time
	At                        time.Time // of the deletion
	Asked, Answered, Declined int
	// Closed is false if the request had completed or expired before.
	Closed bool
	// WebhookURL is the request's own, for as long as that event waits to go there.
	WebhookURL string
}

const (
	tombstoneColumns = `event_seq, event_id, key_seq, request_id, mode, created_at, expires_at, at, asked, answered, declined, closed`
	selectTombstones = `SELECT ` + tombstoneColumns + `, ` + sealedColumns + ` FROM tombstones `
)

func (t *Tombstone) fields() []any {
	return []any{
		&t.EventSeq, &t.EventID, &t.KeySeq, &t.RequestID, &t.Mode, (*millis)(&t.CreatedAt), (*millis)(&t.ExpiresAt), (*millis)(&t.At),
		&t.Asked, &t.Answered, &t.Declined, &t.Closed,
	}
}

func (t *Tombstone) secrets() secrets {
	return secrets{rowName("tombstones", t.RequestID), []any{&t.WebhookURL}}
}

// InsertTombstone adds one.
func (tx *Tx) InsertTombstone(t Tombstone) error {
	return tx.execSealed(t.secrets(), `INSERT INTO tombstones (slot, sealed, `+tombstoneColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, t.fields()...)
}

// Tombstone returns the one that stands for an event.
func (tx *Tx) Tombstone(eventSeq int64) (Tombstone, error) {
	return one[Tombstone](tx, selectTombstones+`WHERE event_seq = ?`, eventSeq)
}

// TombstoneOf returns a request's.
func (tx *Tx) TombstoneOf(requestID string) (Tombstone, error) {
	return one[Tombstone](tx, selectTombstones+`WHERE request_id = ?`, requestID)
}

// Tombstones returns in order a key's that follow an event's seq.
func (tx *Tx) Tombstones(keySeq, after int64, limit int) ([]Tombstone, error) {
	return all[Tombstone](tx, selectTombstones+`WHERE key_seq = ? AND event_seq > ? ORDER BY event_seq LIMIT ?`, keySeq, after, limit)
}

// DropTombstoneURL deletes the WebhookURL of the one that stands for an event.
func (tx *Tx) DropTombstoneURL(eventSeq int64) error {
	return tx.exec(`UPDATE tombstones SET slot = NULL, sealed = NULL WHERE event_seq = ?`, eventSeq)
}

// OldestTombstone returns the time of the oldest, or the zero time.
func (tx *Tx) OldestTombstone() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(at) FROM tombstones`)
	return time.Time(at), err
}

// DeleteTombstones deletes some of those up to a time.
func (tx *Tx) DeleteTombstones(until time.Time, limit int) error {
	return tx.exec(`DELETE FROM tombstones WHERE event_seq IN (SELECT event_seq FROM tombstones WHERE at <= ? LIMIT ?)`, millis(until), limit)
}
