package store

// Mark is a place in the requests and the events. Neither uses a seq twice.
type Mark struct{ request, event int64 }

// Activity is how often one thing happened.
type Activity struct {
	// What is the mode of a new request, or the type of an event.
	What  string
	Count uint64
}

func (a *Activity) fields() []any { return []any{&a.What, &a.Count} }

// settledThrough is the seq before the oldest staged row's. That row may yet become a request, so counting waits there.
const settledThrough = `coalesce((SELECT min(request_seq) - 1 FROM stagings WHERE NOT published), 9223372036854775807)`

// Mark returns the place of the newest rows.
func (tx *Tx) Mark() (m Mark, err error) {
	var settled int64
	err = tx.scan([]any{&m.request, &m.event, &settled}, `SELECT coalesce(max(seq) FILTER (WHERE name = 'requests'), 0),
		coalesce(max(seq) FILTER (WHERE name = 'events'), 0), `+settledThrough+` FROM sqlite_sequence`)
	m.request = min(m.request, settled)
	return m, err
}

// ActivitySince counts what any process has added after a mark, and reads no earlier row.
func (tx *Tx) ActivitySince(m Mark) ([]Activity, error) {
	return all[Activity](tx, `SELECT mode, count(*) FROM requests WHERE seq > ? AND seq <= `+settledThrough+` AND NOT preview GROUP BY mode
		UNION ALL SELECT type, count(*) FROM events WHERE seq > ? GROUP BY type`, m.request, m.event)
}
