package store

// RetiredLink is a link that no longer works. Locale is the language of its page, or "".
type RetiredLink struct {
	RequestSeq     int64
	Reason, Locale string
}

func (l *RetiredLink) fields() []any { return []any{&l.RequestSeq, &l.Reason, &l.Locale} }

// InsertRetiredLink records why the link with this hash no longer works.
func (tx *Tx) InsertRetiredLink(l RetiredLink, hash []byte) error {
	return tx.exec(`INSERT INTO retired_links (request_seq, reason, locale, link_hash) VALUES (?, ?, ?, ?)`, append(l.fields(), hash)...)
}

// RetiredLink returns the retired link with this hash.
func (tx *Tx) RetiredLink(hash []byte) (RetiredLink, error) {
	return one[RetiredLink](tx, `SELECT request_seq, reason, locale FROM retired_links WHERE link_hash = ?`, hash)
}

// DeleteRetiredLinks deletes some of a request's retired links, and returns how many.
func (tx *Tx) DeleteRetiredLinks(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM retired_links WHERE link_hash IN (SELECT link_hash FROM retired_links WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
