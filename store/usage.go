package store

import "time"

// Usage counts the calls of one tool by one client that ended alike.
type Usage struct {
	Client, Tool    string
	Code            string // of the error, or ""
	Calls           int
	Bytes, MaxBytes int
	// Finished counts the requests whose end these calls were the first to see, and FinishedCalls all the calls that those took.
	Finished, FinishedCalls int
}

func (u *Usage) fields() []any {
	return []any{&u.Client, &u.Tool, &u.Code, &u.Calls, &u.Bytes, &u.MaxBytes, &u.Finished, &u.FinishedCalls}
}

// AddUsage adds to a day's counts.
func (tx *Tx) AddUsage(day time.Time, u Usage) error {
	return tx.exec(`INSERT INTO usage (client, tool, code, calls, bytes, max_bytes, finished, finished_calls, day) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (day, client, tool, code) DO UPDATE SET calls = usage.calls + excluded.calls, bytes = usage.bytes + excluded.bytes,
		max_bytes = CASE WHEN usage.max_bytes > excluded.max_bytes THEN usage.max_bytes ELSE excluded.max_bytes END,
		finished = usage.finished + excluded.finished, finished_calls = usage.finished_calls + excluded.finished_calls`, append(u.fields(), millis(day))...)
}

// OtherClients returns how many clients besides one have been counted on a day, or 0 if that one has been too.
func (tx *Tx) OtherClients(day time.Time, client string) (int, error) {
	return value[int](tx, `SELECT CASE WHEN EXISTS (SELECT 1 FROM usage WHERE day = ?1 AND client = ?2) THEN 0
		ELSE (SELECT count(DISTINCT client) FROM usage WHERE day = ?1) END`, millis(day), client)
}

// UsageSince returns the counts from a day on, in the order of client, tool and code.
func (tx *Tx) UsageSince(day time.Time) ([]Usage, error) {
	return all[Usage](tx, `SELECT client, tool, code, CAST(sum(calls) AS bigint), CAST(sum(bytes) AS bigint), max(max_bytes),
		CAST(sum(finished) AS bigint), CAST(sum(finished_calls) AS bigint)
		FROM usage WHERE day >= ? GROUP BY client, tool, code ORDER BY client, tool, code`, millis(day))
}

// DeleteUsage deletes the counts of the days before one.
func (tx *Tx) DeleteUsage(before time.Time) error {
	return tx.exec(`DELETE FROM usage WHERE day < ?`, millis(before))
}

// CountCalls counts calls about a request, and returns how many there have been. Once one
// has seen it finished, or the request is deleted, it returns ErrNotFound.
func (tx *Tx) CountCalls(requestID string, calls int, finished bool) (int, error) {
	return value[int](tx, `INSERT INTO request_calls (request_seq, calls, finished) SELECT seq, ?3, ?2 FROM requests WHERE id = ?1
		ON CONFLICT (request_seq) DO UPDATE SET calls = request_calls.calls + ?3, finished = ?2 WHERE NOT request_calls.finished RETURNING calls`, requestID, finished, calls)
}
