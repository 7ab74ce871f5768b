package store

// Content is what a request says. Metadata, Details, Reminders, Sections, Prefill and Schema are JSON, or empty.
type Content struct {
	Title, Requester, Locale, Accent     string
	Metadata, Description                string
	Reason, Details                      string
	Reminders, Sections, Prefill, Schema string
}

func (c *Content) fields() []any {
	return []any{&c.Title, &c.Requester, &c.Locale, &c.Accent, &c.Metadata, &c.Description, &c.Reason, &c.Details, &c.Reminders, &c.Sections, &c.Prefill, &c.Schema}
}

const contentColumns = `title, requester, locale, accent, metadata, description, reason, details, reminders, sections, prefill, schema`

// SetContent adds or replaces a request's content.
func (tx *Tx) SetContent(requestSeq int64, c Content) error {
	return tx.exec(`INSERT OR REPLACE INTO contents (request_seq, `+contentColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		append([]any{requestSeq}, c.fields()...)...)
}

// Content returns a request's content.
func (tx *Tx) Content(requestSeq int64) (Content, error) {
	return one[Content](tx, `SELECT `+contentColumns+` FROM contents WHERE request_seq = ?`, requestSeq)
}

// Heading is the part of a request's content that its status repeats.
type Heading struct{ Title, Metadata string }

func (h *Heading) fields() []any { return []any{&h.Title, &h.Metadata} }

// Heading returns a request's title and metadata, without reading its schema.
func (tx *Tx) Heading(requestSeq int64) (Heading, error) {
	return one[Heading](tx, `SELECT title, metadata FROM contents WHERE request_seq = ?`, requestSeq)
}
