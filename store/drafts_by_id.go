package store

// UnsentDraftByID returns one of a request's drafts that has not become a response. It walks that request's drafts, as it is rare.
func (tx *Tx) UnsentDraftByID(requestSeq int64, id string) (Draft, error) {
	return one[Draft](tx, selectDrafts+`WHERE request_seq = ? AND id = ? AND response_number = 0`, requestSeq, id)
}
