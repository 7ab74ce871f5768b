package store

type jobCount struct{ n int }

func (c *jobCount) fields() []any { return []any{&c.n} }

// WaitingByRequest counts a lane's waiting jobs of one purpose, for each open request but one.
func (tx *Tx) WaitingByRequest(lane Lane, purpose string, exceptSeq int64) (counts []int, err error) {
	err = each(tx, func(c jobCount) bool {
		counts = append(counts, c.n)
		return true
	}, `SELECT count(*) FROM jobs INDEXED BY jobs_due WHERE kind = ? AND destination = ? AND state = 'waiting' AND purpose = ? AND request_seq != ?
		GROUP BY request_seq HAVING (SELECT ended = '' FROM requests WHERE seq = request_seq)`, lane.Kind, lane.Destination, purpose, exceptSeq)
	return counts, err
}
