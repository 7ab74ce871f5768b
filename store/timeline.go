package store

import "time"

// Mailing is notices for one purpose that reached Count of a request's recipients at about one time.
type Mailing struct {
	Purpose string
	At      time.Time
	Count   int
}

func (m *Mailing) fields() []any { return []any{&m.Purpose, (*millis)(&m.At), &m.Count} }

// Mailings returns the notices that a request has sent, by the minute, the newest first. It reads them all.
func (tx *Tx) Mailings(requestSeq int64) ([]Mailing, error) {
	return all[Mailing](tx, `SELECT purpose, min(at), count(DISTINCT subject_seq) FROM jobs INDEXED BY jobs_by_request JOIN attempts ON job_seq = seq
		WHERE request_seq = ? AND `+onAChannel+` AND state = 'done' AND error = '' GROUP BY purpose, at / 60000 ORDER BY 2 DESC`, requestSeq)
}
