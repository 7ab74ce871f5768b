package store

// Revision is what a request's page showed until it was changed.
type Revision struct {
	Number                                       int
	Title, Description, Reason, Schema, Sections string
	Needed, People                               int
}

func (r *Revision) fields() []any {
	return []any{&r.Number, &r.Title, &r.Description, &r.Reason, &r.Schema, &r.Sections, &r.Needed, &r.People}
}

// InsertRevision adds a revision, and keeps only so many of its request's, the newest.
func (tx *Tx) InsertRevision(requestSeq int64, r Revision, keep int) error {
	err := tx.exec(`INSERT INTO revisions (revision, title, description, reason, schema, sections, needed, people, request_seq) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append(r.fields(), requestSeq)...)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM revisions WHERE request_seq = ?1 AND revision <= (
		SELECT revision FROM revisions WHERE request_seq = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ?2)`, requestSeq, keep)
}

// Revision returns an earlier revision of a request.
func (tx *Tx) Revision(requestSeq int64, number int) (Revision, error) {
	return one[Revision](tx, `SELECT revision, title, description, reason, schema, sections, needed, people FROM revisions WHERE request_seq = ? AND revision = ?`, requestSeq, number)
}
