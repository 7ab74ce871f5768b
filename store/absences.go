package store

import "time"

// Absence is a time in which a person's approvals go to their deputy.
type Absence struct {
	Seq                       int64
	Email, Deputy             string
	NamedAt, BeginsAt, EndsAt time.Time
	// DueAt is BeginsAt until the approvals that waited then have been passed on, and afterwards EndsAt.
	DueAt time.Time
	// Zone is the one in which they gave its days, and Lang the language of that page.
	Zone, Lang string
	// Issuer and Subject are set where they had just signed in at the provider.
	Issuer, Subject string
}

const selectAbsences = `SELECT seq, named_at, begins_at, ends_at, due_at, ` + sealedColumns + ` FROM absences `

func (a *Absence) fields() []any {
	return []any{&a.Seq, (*millis)(&a.NamedAt), (*millis)(&a.BeginsAt), (*millis)(&a.EndsAt), (*millis)(&a.DueAt)}
}

func (a *Absence) secrets() secrets {
	return secrets{rowName("absences", a.BeginsAt.UnixMilli(), a.EndsAt.UnixMilli()), []any{&a.Email, &a.Deputy, &a.Zone, &a.Lang, &a.Issuer, &a.Subject}}
}

// InsertAbsence adds the one absence of a person, and sets its Seq.
func (tx *Tx) InsertAbsence(a *Absence, emailHash, deputyHash []byte) (err error) {
	tx.touch(DeadlinesTopic())
	a.Seq, err = tx.insertSealed(a.secrets(), `INSERT INTO absences (slot, sealed, named_at, begins_at, ends_at, due_at, email_hash, deputy_hash)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		append(a.fields()[1:], emailHash, deputyHash)...)
	return err
}

// Absence returns one, even if it is over.
func (tx *Tx) Absence(seq int64) (Absence, error) {
	return one[Absence](tx, selectAbsences+`WHERE seq = ?`, seq)
}

// NewestAbsences returns some of them.
func (tx *Tx) NewestAbsences(limit int) ([]Absence, error) {
	return all[Absence](tx, selectAbsences+`ORDER BY seq DESC LIMIT ?`, limit)
}

// AbsenceOf returns that of the address with this hash, even if it is over.
func (tx *Tx) AbsenceOf(emailHash []byte) (Absence, error) {
	return one[Absence](tx, selectAbsences+`WHERE email_hash = ?`, emailHash)
}

// AbsencesWith returns those in which the address with this hash is away, or is the deputy.
func (tx *Tx) AbsencesWith(emailHash []byte) ([]Absence, error) {
	return all[Absence](tx, selectAbsences+`WHERE email_hash = ?1 OR deputy_hash = ?1`, emailHash)
}

// AbsencesAmongSeats returns those under way at a time, of the people who have been asked for an approval.
func (tx *Tx) AbsencesAmongSeats(requestSeq int64, now time.Time) ([]Absence, error) {
	return all[Absence](tx, selectAbsences+`WHERE email_hash IN (SELECT email_hash FROM seats WHERE request_seq = ?1 AND vacancy = '' AND asked_at IS NOT NULL)
		AND begins_at <= ?2 AND ends_at > ?2`, requestSeq, millis(now))
}

// DueAbsences returns some of those that have begun or ended by a time, and have not been seen to.
func (tx *Tx) DueAbsences(now time.Time, limit int) ([]Absence, error) {
	return all[Absence](tx, selectAbsences+`WHERE due_at <= ? ORDER BY due_at LIMIT ?`, millis(now), limit)
}

// MarkAbsenceBegun notes that the approvals which waited at its beginning have been passed on.
func (tx *Tx) MarkAbsenceBegun(seq int64) error {
	return tx.exec(`UPDATE absences SET due_at = ends_at WHERE seq = ?`, seq)
}

// DeleteAbsence deletes an absence.
func (tx *Tx) DeleteAbsence(seq int64) error {
	return tx.exec(`DELETE FROM absences WHERE seq = ?`, seq)
}

// DeleteAbsences deletes them all, and returns how many.
func (tx *Tx) DeleteAbsences() (int64, error) { return tx.count(`DELETE FROM absences`) }
