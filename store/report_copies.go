package store

// ReportCopy is what a request said in a revision that was reported. It goes with the last report that keeps it.
type ReportCopy struct {
	RequestID string
	Revision  int
	Title     string
	Whole     []byte // JSON
}

func (c *ReportCopy) fields() []any { return []any{&c.RequestID, &c.Revision} }

func (c *ReportCopy) secrets() secrets {
	return secrets{rowName("report_copies", c.RequestID, c.Revision), []any{&c.Title, &c.Whole}}
}

// InsertReportCopy adds one, unless that revision has one already.
func (tx *Tx) InsertReportCopy(c ReportCopy) error {
	return tx.updateSealed(c.secrets(), `INSERT INTO report_copies (slot, sealed, request_id, revision) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`, c.fields()...)
}

// ReportCopy returns one.
func (tx *Tx) ReportCopy(requestID string, revision int) (ReportCopy, error) {
	return one[ReportCopy](tx, `SELECT request_id, revision, `+sealedColumns+` FROM report_copies WHERE request_id = ? AND revision = ?`, requestID, revision)
}
