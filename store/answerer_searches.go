package store

// AnswererSearch is how far a large form has been searched for someone who may still answer it.
type AnswererSearch struct {
	RequestSeq int64
	// Under the policy with this hash, everyone up to the recipient AfterSeq has responded or is barred.
	PolicyHash []byte
	AfterSeq   int64
	// Unfinished says that nobody has been found yet, and there are more to look at.
	Unfinished bool
}

func (s *AnswererSearch) fields() []any {
	return []any{&s.RequestSeq, &s.PolicyHash, &s.AfterSeq, &s.Unfinished}
}

// AnswererSearch returns a request's, which is empty if none has begun.
func (tx *Tx) AnswererSearch(requestSeq int64) (AnswererSearch, error) {
	s, err := one[AnswererSearch](tx, `SELECT request_seq, policy_hash, after_seq, unfinished FROM answerer_searches WHERE request_seq = ?`, requestSeq)
	return s, IgnoreMissing(err)
}

// SetAnswererSearch adds or replaces a request's.
func (tx *Tx) SetAnswererSearch(s AnswererSearch) error {
	if s.Unfinished {
		tx.touch(DeadlinesTopic())
	}
	return tx.exec(`INSERT INTO answerer_searches (request_seq, policy_hash, after_seq, unfinished) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT (request_seq) DO UPDATE SET policy_hash = ?2, after_seq = ?3, unfinished = ?4`, s.fields()...)
}

// DeleteAnswererSearch has a request's begin again.
func (tx *Tx) DeleteAnswererSearch(requestSeq int64) error {
	return tx.exec(`DELETE FROM answerer_searches WHERE request_seq = ?`, requestSeq)
}

// RequestWithUnfinishedSearch returns the seq of one. It passes over those whose key's new policy is being enforced, since that searches on.
func (tx *Tx) RequestWithUnfinishedSearch() (int64, error) {
	return value[int64](tx, `SELECT request_seq FROM answerer_searches s WHERE unfinished = TRUE
		AND (SELECT unenforced_since FROM keys WHERE seq = (SELECT key_seq FROM requests WHERE seq = s.request_seq)) IS NULL LIMIT 1`)
}
