package store

import "time"

// Grant lets a client act as a key, until that is revoked or rotated.
type Grant struct {
	Seq, ClientSeq, KeySeq int64
	KeyRotations           int
	Resource               string
	RedirectURI, Challenge string // of the request that the user agreed to
	ID, ClientName         string
	// VouchedBy is the host whose metadata document named the client, or "".
	VouchedBy string
	// RefreshedAt is when its refresh token was last replaced, or the zero time.
	CreatedAt, RefreshedAt time.Time

	ClientID string // only read
}

const grantColumns = `g.seq, client_seq, key_seq, key_rotations, resource, redirect_uri, challenge, g.id, client_name, vouched_by, created_at, refreshed_at,
	(SELECT id FROM oauth_clients WHERE oauth_clients.seq = client_seq)`

func (g *Grant) fields() []any {
	return []any{
		&g.Seq, &g.ClientSeq, &g.KeySeq, &g.KeyRotations, &g.Resource, &g.RedirectURI, &g.Challenge, &g.ID, &g.ClientName, &g.VouchedBy,
		(*millis)(&g.CreatedAt), (*millis)(&g.RefreshedAt), &g.ClientID,
	}
}

// TokenKind says what a Token is good for.
type TokenKind string

// The kinds.
const (
	AuthorizationCode TokenKind = "code"
	AccessToken       TokenKind = "access"
	RefreshToken      TokenKind = "refresh"
)

// Token is one of a grant's secrets, without the secret.
type Token struct {
	Grant
	Kind      TokenKind
	Spent     bool
	ExpiresAt time.Time
}

func (t *Token) fields() []any {
	return append(t.Grant.fields(), &t.Kind, &t.Spent, (*millis)(&t.ExpiresAt))
}

// InsertGrant adds a grant, and sets its Seq. It lasts as long as the tokens that it is then given.
func (tx *Tx) InsertGrant(g *Grant) (err error) {
	g.Seq, err = tx.insert(`INSERT INTO oauth_grants (client_seq, key_seq, key_rotations, resource, redirect_uri, challenge, id, client_name, vouched_by, created_at, expires_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)`,
		g.ClientSeq, g.KeySeq, g.KeyRotations, g.Resource, g.RedirectURI, g.Challenge, g.ID, g.ClientName, g.VouchedBy, millis(g.CreatedAt))
	return err
}

// GrantsInForce returns those of a key, as it now is, that have been given tokens and have not expired. The newest is first.
func (tx *Tx) GrantsInForce(key Key, now time.Time) ([]Grant, error) {
	return all[Grant](tx, `SELECT `+grantColumns+` FROM oauth_grants g WHERE key_seq = ? AND key_rotations = ?
		AND EXISTS (SELECT 1 FROM oauth_tokens t WHERE grant_seq = g.seq AND kind = ? AND t.expires_at > ?) ORDER BY g.seq DESC`,
		key.Seq, key.Rotations, RefreshToken, millis(now))
}

// NoteRefresh records when a grant's refresh token is replaced, and deletes those that were replaced before.
func (tx *Tx) NoteRefresh(grantSeq int64, now time.Time) error {
	err := tx.exec(`DELETE FROM oauth_tokens WHERE grant_seq = ? AND kind = ? AND spent`, grantSeq, RefreshToken)
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE oauth_grants SET refreshed_at = ? WHERE seq = ?`, millis(now), grantSeq)
}

// DeleteGrant ends a grant and all its tokens.
func (tx *Tx) DeleteGrant(seq int64) error {
	tx.touch(CredentialsTopic())
	return tx.exec(`DELETE FROM oauth_grants WHERE seq = ?`, seq)
}

// InsertToken gives a grant a token whose secret has this hash.
func (tx *Tx) InsertToken(grantSeq int64, kind TokenKind, hash []byte, expiresAt time.Time) error {
	err := tx.exec(`INSERT INTO oauth_tokens (hash, grant_seq, kind, expires_at) VALUES (?, ?, ?, ?)`, hash, grantSeq, kind, millis(expiresAt))
	if err != nil {
		return err
	}
	return tx.exec(`UPDATE oauth_grants SET expires_at = ?1 WHERE seq = ?2 AND expires_at < ?1`, millis(expiresAt), grantSeq)
}

// Token returns the token with this hash, even if it has expired.
func (tx *Tx) Token(hash []byte) (Token, error) {
	return one[Token](tx, `SELECT `+grantColumns+`, kind, spent, t.expires_at
		FROM oauth_tokens t JOIN oauth_grants g ON g.seq = grant_seq WHERE t.hash = ?`, hash)
}

// SpendToken records that a token has been used.
func (tx *Tx) SpendToken(hash []byte) error {
	return tx.exec(`UPDATE oauth_tokens SET spent = TRUE WHERE hash = ?`, hash)
}

// KeepToken puts off a token's expiry, if that would come before a time.
func (tx *Tx) KeepToken(hash []byte, until time.Time) error {
	return tx.exec(`UPDATE oauth_tokens SET expires_at = ?1 WHERE hash = ?2 AND expires_at < ?1`, millis(until), hash)
}

// DeleteExpiredGrants deletes at most so many tokens, and as many grants.
func (tx *Tx) DeleteExpiredGrants(now time.Time, limit int) error {
	err := tx.exec(`DELETE FROM oauth_tokens WHERE hash IN (SELECT hash FROM oauth_tokens WHERE expires_at <= ? LIMIT ?)`, millis(now), limit)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM oauth_grants WHERE seq IN (SELECT seq FROM oauth_grants WHERE expires_at <= ? LIMIT ?)`, millis(now), limit)
}
