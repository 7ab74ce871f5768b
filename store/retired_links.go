package store

// RetiredLink is a link that no longer works. Locale is the language of its page, or "".
type RetiredLink struct {
	RequestSeq     int64
	Reason, Locale string
	// SeatSeq is the seat that its holder delegated, or 0.
	SeatSeq int64
}

func (l *RetiredLink) fields() []any { return []any{&l.RequestSeq, &l.Reason, &l.Locale, &l.SeatSeq} }

// InsertRetiredLink records why the link with this hash no longer works.
func (tx *Tx) InsertRetiredLink(l RetiredLink, hash []byte) error {
	return tx.exec(`INSERT INTO retired_links (request_seq, reason, locale, seat_seq, link_hash) VALUES (?, ?, ?, ?, ?)`, append(l.fields(), hash)...)
}

// RetiredLink returns the retired link with this hash.
func (tx *Tx) RetiredLink(hash []byte) (RetiredLink, error) {
	return one[RetiredLink](tx, `SELECT request_seq, reason, locale, seat_seq FROM retired_links WHERE link_hash = ?`, hash)
}

// DeleteRetiredLinks deletes some of a request's retired links, and returns how many.
func (tx *Tx) DeleteRetiredLinks(requestSeq int64, limit int) (int64, error) {
	return tx.count(`DELETE FROM retired_links WHERE link_hash IN (SELECT link_hash FROM retired_links WHERE request_seq = ? LIMIT ?)`, requestSeq, limit)
}
