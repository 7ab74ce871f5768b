package store

// ReadAhead says that a request's key is about to be read and, if it is an approval, that one's rows.
// On PostgreSQL they then take one round trip together, which counts while the write lock is held.
func (tx *Tx) ReadAhead(r *Request, isApproval bool) {
	if tx.seen.key.seq != r.KeySeq {
		tx.conn.expect(selectKeyState, r.KeySeq)
	}
	if !isApproval {
		return
	}
	for _, query := range []string{approvalOfRequest, stagesOfRequest, seatsOfRequest, decisionsOfRequest} {
		tx.conn.expect(query, r.Seq)
	}
}
