package store

// Revision is what a request's page showed until it was changed.
type Revision struct {
	Number                                       int
	Title, Description, Reason, Schema, Sections string
	Needed, People                               int
}

type revisionRow struct {
	requestSeq int64
	Revision
}

func (r *revisionRow) fields() []any { return []any{&r.requestSeq, &r.Number, &r.Needed, &r.People} }

func (r *revisionRow) secrets() secrets {
	return secrets{rowName("revisions", r.requestSeq, r.Number), []any{&r.Title, &r.Description, &r.Reason, &r.Schema, &r.Sections}}
}

// InsertRevision adds a revision, and keeps only so many of its request's, the newest.
func (tx *Tx) InsertRevision(requestSeq int64, r Revision, keep int) error {
	row := revisionRow{requestSeq, r}
	err := tx.execSealed(row.secrets(), `INSERT INTO revisions (slot, sealed, request_seq, revision, needed, people) VALUES (?, ?, ?, ?, ?, ?)`, row.fields()...)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM revisions WHERE request_seq = ?1 AND revision <= (
		SELECT revision FROM revisions WHERE request_seq = ?1 ORDER BY revision DESC LIMIT 1 OFFSET ?2)`, requestSeq, keep)
}

// Revision returns an earlier revision of a request.
func (tx *Tx) Revision(requestSeq int64, number int) (Revision, error) {
	row, err := one[revisionRow](tx, `SELECT request_seq, revision, needed, people, `+sealedColumns+` FROM revisions WHERE request_seq = ? AND revision = ?`, requestSeq, number)
	return row.Revision, err
}
