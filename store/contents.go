package store

import "errors"

// Content is what a request says. Metadata, Details, Reminders, Sections, Prefill, Schema and Attachments are JSON, or empty.
type Content struct {
	Title, Requester, Locale, Accent     string
	Metadata, Description                string
	Reason, Details                      string
	Reminders, Sections, Prefill, Schema string
	Attachments                          string

	// Verify and AudienceKind are as the agent gave them, for a revision to take over.
	Verify, AudienceKind string
	// Editable is a JSON list of pointers to what a correction may change, or empty for all.
	Editable string
}

// Heading is the part of a request's content that lists and statuses show and searches read. It is stored a second time, away from the schema, which may be large.
type Heading struct{ Title, Requester, Metadata, Attachments string }

type headingRow struct {
	requestSeq int64
	Heading
}

func (h *headingRow) fields() []any { return []any{&h.requestSeq} }

func (h *headingRow) secrets() secrets {
	return secrets{rowName("headings", h.requestSeq), []any{&h.Title, &h.Requester, &h.Metadata, &h.Attachments}}
}

type contentRow struct {
	requestSeq int64
	Content
}

func (c *contentRow) fields() []any { return []any{&c.requestSeq, &c.Locale, &c.Accent} }

func (c *contentRow) secrets() secrets {
	return secrets{rowName("contents", c.requestSeq), []any{
		&c.Title, &c.Requester, &c.Metadata, &c.Description, &c.Reason, &c.Details, &c.Reminders, &c.Sections, &c.Prefill, &c.Schema, &c.Attachments,
		&c.Verify, &c.AudienceKind, &c.Editable,
	}}
}

func rowsOf(requestSeq int64, c Content) (headingRow, contentRow) {
	return headingRow{requestSeq, Heading{c.Title, c.Requester, c.Metadata, c.Attachments}}, contentRow{requestSeq, c}
}

// InsertContent gives a new request its content.
func (tx *Tx) InsertContent(requestSeq int64, c Content) error {
	heading, whole := rowsOf(requestSeq, c)
	return errors.Join(
		tx.execSealed(heading.secrets(), `INSERT INTO headings (slot, sealed, request_seq) VALUES (?, ?, ?)`, requestSeq),
		tx.execSealed(whole.secrets(), `INSERT INTO contents (slot, sealed, request_seq, locale, accent) VALUES (?, ?, ?, ?, ?)`, whole.fields()...),
	)
}

// UpdateContent replaces a request's content.
func (tx *Tx) UpdateContent(requestSeq int64, c Content) error {
	heading, whole := rowsOf(requestSeq, c)
	return errors.Join(
		tx.updateSealed(heading.secrets(), `UPDATE headings SET slot = ?, sealed = ? WHERE request_seq = ?`, requestSeq),
		tx.updateSealed(whole.secrets(), `UPDATE contents SET slot = ?1, sealed = ?2, locale = ?4, accent = ?5 WHERE request_seq = ?3`, whole.fields()...),
		tx.exec(`UPDATE requests SET stamp = random() WHERE seq = ?`, requestSeq),
	)
}

func (tx *Tx) storedContent(requestSeq int64) (Content, error) {
	row, err := one[contentRow](tx, `SELECT request_seq, locale, accent, `+sealedColumns+` FROM contents WHERE request_seq = ?`, requestSeq)
	return row.Content, err
}

// Heading returns a request's heading.
func (tx *Tx) Heading(requestSeq int64) (Heading, error) {
	row, err := one[headingRow](tx, `SELECT request_seq, `+sealedColumns+` FROM headings WHERE request_seq = ?`, requestSeq)
	return row.Heading, err
}
