package store

import "time"

// Event is something that happened to a request, with the request's state just after it.
type Event struct {
	Seq                       int64
	ID                        string
	KeySeq, RequestSeq        int64
	Type                      string
	At                        time.Time
	ResponseNumber            int // of the response that caused it, or 0
	Status                    string
	Asked, Answered, Declined int
	Stage                     int // 0 unless it has stages or stand-ins
}

const eventColumns = `id, key_seq, request_seq, type, at, response_number, status, asked, answered, declined, stage`

func (e *Event) fields() []any {
	return []any{&e.Seq, &e.ID, &e.KeySeq, &e.RequestSeq, &e.Type, (*millis)(&e.At), &e.ResponseNumber, &e.Status, &e.Asked, &e.Answered, &e.Declined, &e.Stage}
}

// InsertEvent adds an event, and sets its Seq.
func (tx *Tx) InsertEvent(e *Event) (err error) {
	tx.touch(EventsTopic(e.KeySeq))
	e.Seq, err = tx.insert(`INSERT INTO events (`+eventColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		e.ID, e.KeySeq, e.RequestSeq, e.Type, millis(e.At), e.ResponseNumber, e.Status, e.Asked, e.Answered, e.Declined, e.Stage)
	return err
}

// Event returns an event.
func (tx *Tx) Event(seq int64) (Event, error) {
	return one[Event](tx, `SELECT seq, `+eventColumns+` FROM events WHERE seq = ?`, seq)
}

// Events returns in order a key's events that follow a seq.
func (tx *Tx) Events(keySeq, after int64, limit int) ([]Event, error) {
	return all[Event](tx, `SELECT seq, `+eventColumns+` FROM events WHERE key_seq = ? AND seq > ? ORDER BY seq LIMIT ?`, keySeq, after, limit)
}

// LastEvent returns a request's newest.
func (tx *Tx) LastEvent(requestSeq int64) (Event, error) {
	return one[Event](tx, `SELECT seq, `+eventColumns+` FROM events WHERE request_seq = ? ORDER BY seq DESC LIMIT 1`, requestSeq)
}

// DeleteEvents deletes some of a request's events, and returns how many.
func (tx *Tx) DeleteEvents(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM events WHERE seq IN (SELECT seq FROM events WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
