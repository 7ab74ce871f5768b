package store

// Site is how the process that serves the links, or last did, can be reached.
type Site struct {
	Listen, BaseURL string
	CanMail         bool
}

func (s *Site) fields() []any { return []any{&s.Listen, &s.BaseURL, &s.CanMail} }

// Site returns what the last leader recorded. It is empty before there was one.
func (tx *Tx) Site() (Site, error) {
	return one[Site](tx, `SELECT listen, base_url, can_mail FROM site`)
}

// SetSite records a new leader.
func (tx *Tx) SetSite(s Site) error {
	return tx.exec(`UPDATE site SET listen = ?, base_url = ?, can_mail = ?`, s.Listen, s.BaseURL, s.CanMail)
}

// Fingerprint returns that of the secret which the data belongs with, or nil if none is recorded.
func (tx *Tx) Fingerprint() ([]byte, error) {
	return value[[]byte](tx, `SELECT fingerprint FROM site`)
}
