package store

// RecipientsAfter returns up to limit of a request's recipients who follow a seq, in the order that they were added.
func (tx *Tx) RecipientsAfter(requestSeq, afterSeq int64, limit int) ([]Recipient, error) {
	return all[Recipient](tx, selectRecipients+`WHERE request_seq = ? AND seq > ? ORDER BY seq LIMIT ?`, requestSeq, afterSeq, limit)
}
