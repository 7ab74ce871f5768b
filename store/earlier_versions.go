package store

import "time"

// EarlierVersion is a revised approval's copy of what a request before it said. All but its words are JSON, or empty.
type EarlierVersion struct {
	RequestID                                       string
	CreatedAt                                       time.Time
	Title, Requester, Description, Reason           string
	Details, Schema, Sections, Prefill, Attachments string
}

type earlierVersionRow struct {
	requestSeq int64
	EarlierVersion
}

func (v *earlierVersionRow) fields() []any {
	return []any{&v.requestSeq, &v.RequestID, (*millis)(&v.CreatedAt)}
}

func (v *earlierVersionRow) secrets() secrets {
	return secrets{rowName("earlier_versions", v.requestSeq, v.RequestID), []any{
		&v.Title, &v.Requester, &v.Description, &v.Reason, &v.Details, &v.Schema, &v.Sections, &v.Prefill, &v.Attachments,
	}}
}

// InsertEarlierVersion adds one to a request.
func (tx *Tx) InsertEarlierVersion(requestSeq int64, v EarlierVersion) error {
	row := earlierVersionRow{requestSeq, v}
	return tx.execSealed(row.secrets(), `INSERT INTO earlier_versions (slot, sealed, request_seq, request_id, created_at) VALUES (?, ?, ?, ?, ?)`, row.fields()...)
}

// EarlierVersion returns a request's copy of the one with an id.
func (tx *Tx) EarlierVersion(requestSeq int64, id string) (EarlierVersion, error) {
	row, err := one[earlierVersionRow](tx, `SELECT request_seq, request_id, created_at, `+sealedColumns+`
		FROM earlier_versions WHERE request_seq = ? AND request_id = ?`, requestSeq, id)
	return row.EarlierVersion, err
}

// DeleteEarlierVersions deletes a request's.
func (tx *Tx) DeleteEarlierVersions(requestSeq int64) error {
	return tx.exec(`DELETE FROM earlier_versions WHERE request_seq = ?`, requestSeq)
}
