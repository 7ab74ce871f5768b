package store

import "time"

// SignIn is a one-time link or, once that is Spent, a browser's cookie.
type SignIn struct {
	Seq   int64
	Area  string
	Spent bool
	// It has the EmailHash of whom it signs in, or the Actor whose command made it.
	EmailHash            []byte
	Actor                string
	CreatedAt, ExpiresAt time.Time
	// Email is empty where the settings have the address.
	Email string

	// Of a link that is mailed: the ID that its token is derived from, the mail's language, and the page that follows it.
	ID, Lang, Next string
	// Of a sign-in at the provider. Groups is a JSON list, and ProvedAt is zero if the provider did not say.
	Issuer, Subject, Groups string
	ProvedAt                time.Time
	// LimitRestsAt, of a link that is mailed, is when its address has all of limits.sign_in_mails again, in RFC 3339.
	LimitRestsAt string
}

const selectSignIns = `SELECT seq, area, spent, email_hash, created_at, expires_at, proved_at, ` + sealedColumns + ` FROM sign_ins `

func (s *SignIn) fields() []any {
	return []any{&s.Seq, &s.Area, &s.Spent, &s.EmailHash, (*millis)(&s.CreatedAt), (*millis)(&s.ExpiresAt), (*millis)(&s.ProvedAt)}
}

func (s *SignIn) secrets() secrets {
	return secrets{
		rowName("sign_ins", s.CreatedAt.UnixMilli(), s.ExpiresAt.UnixMilli()),
		[]any{&s.Actor, &s.Email, &s.ID, &s.Lang, &s.Next, &s.Issuer, &s.Subject, &s.Groups, &s.LimitRestsAt},
	}
}

// InsertSignIn adds a sign-in whose token has this hash, and sets its Seq.
func (tx *Tx) InsertSignIn(s *SignIn, hash []byte) (err error) {
	s.Seq, err = tx.insertSealed(s.secrets(), `INSERT INTO sign_ins (slot, sealed, area, spent, email_hash, created_at, expires_at, proved_at, hash)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`, append(s.fields()[1:], hash)...)
	return err
}

// SignIn returns a sign-in, even if it has expired.
func (tx *Tx) SignIn(seq int64) (SignIn, error) {
	return one[SignIn](tx, selectSignIns+`WHERE seq = ?`, seq)
}

// SignInByHash returns the sign-in whose token has this hash, even if it has expired.
func (tx *Tx) SignInByHash(hash []byte) (SignIn, error) {
	return one[SignIn](tx, selectSignIns+`WHERE hash = ?`, hash)
}

// SignInsByEmail returns the links and sign-ins of the address with this hash, the newest first.
func (tx *Tx) SignInsByEmail(hash []byte) ([]SignIn, error) {
	return all[SignIn](tx, selectSignIns+`WHERE email_hash = ? ORDER BY seq DESC`, hash)
}

// NewestSignIns returns some of an area's sign-ins or, without spent, of its links.
func (tx *Tx) NewestSignIns(area string, spent bool, limit int) ([]SignIn, error) {
	return all[SignIn](tx, selectSignIns+`WHERE area = ? AND spent = ? ORDER BY seq DESC LIMIT ?`, area, spent, limit)
}

// FirstSignInExpiry returns when the first link or sign-in runs out, or the zero time.
func (tx *Tx) FirstSignInExpiry() (time.Time, error) {
	at, err := value[millis](tx, `SELECT min(expires_at) FROM sign_ins`)
	return time.Time(at), err
}

// DeleteSignIn deletes a link or a sign-in.
func (tx *Tx) DeleteSignIn(seq int64) error {
	tx.touch(CredentialsTopic())
	return tx.exec(`DELETE FROM sign_ins WHERE seq = ?`, seq)
}

// DeleteExpiredSignIns deletes some of the links and sign-ins that have run out by a time.
func (tx *Tx) DeleteExpiredSignIns(now time.Time, limit int) error {
	return tx.exec(`DELETE FROM sign_ins WHERE seq IN (SELECT seq FROM sign_ins WHERE expires_at <= ? LIMIT ?)`, millis(now), limit)
}

// DeleteSignInsOf deletes the links and sign-ins of the address with this hash, and returns how many.
func (tx *Tx) DeleteSignInsOf(emailHash []byte) (int64, error) {
	tx.touch(CredentialsTopic())
	return tx.count(`DELETE FROM sign_ins WHERE email_hash = ?`, emailHash)
}

// DeleteSignIns deletes every link and sign-in but one, which may be 0, and returns how many.
func (tx *Tx) DeleteSignIns(except int64) (int64, error) {
	tx.touch(CredentialsTopic())
	return tx.count(`DELETE FROM sign_ins WHERE seq != ?`, except)
}
