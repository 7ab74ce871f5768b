package store

import "time"

// SignIn is an admin's one-time link or, once that is Spent, their browser's cookie.
type SignIn struct {
	Seq   int64
	Spent bool
	// It has the EmailHash of whom it was mailed to, or the Actor whose command made it.
	EmailHash            []byte
	Actor                string
	CreatedAt, ExpiresAt time.Time
}

const selectSignIns = `SELECT seq, spent, email_hash, created_at, expires_at, ` + sealedColumns + ` FROM sign_ins `

func (s *SignIn) fields() []any {
	return []any{&s.Seq, &s.Spent, &s.EmailHash, (*millis)(&s.CreatedAt), (*millis)(&s.ExpiresAt)}
}

func (s *SignIn) secrets() secrets {
	return secrets{rowName("sign_ins", s.CreatedAt.UnixMilli(), s.ExpiresAt.UnixMilli()), []any{&s.Actor}}
}

// InsertSignIn adds a sign-in whose token has this hash, and sets its Seq.
func (tx *Tx) InsertSignIn(s *SignIn, hash []byte) (err error) {
	s.Seq, err = tx.insertSealed(s.secrets(), `INSERT INTO sign_ins (slot, sealed, spent, email_hash, created_at, expires_at, hash) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		s.Spent, s.EmailHash, millis(s.CreatedAt), millis(s.ExpiresAt), hash)
	return err
}

// SignInByHash returns the sign-in whose token has this hash, even if it has expired.
func (tx *Tx) SignInByHash(hash []byte) (SignIn, error) {
	return one[SignIn](tx, selectSignIns+`WHERE hash = ?`, hash)
}

// SignIns returns all sign-ins, the newest first.
func (tx *Tx) SignIns() ([]SignIn, error) { return all[SignIn](tx, selectSignIns+`ORDER BY seq DESC`) }

// DeleteSignIn deletes a sign-in.
func (tx *Tx) DeleteSignIn(seq int64) error {
	tx.touch(CredentialsTopic())
	return tx.exec(`DELETE FROM sign_ins WHERE seq = ?`, seq)
}
