package store

import (
	"errors"
	"time"
)

// Client is a program that registered itself for OAuth. One whose ID is a URL has a row once it is let in, and no name or URIs there.
type Client struct {
	Seq          int64
	ID, Name     string
	RedirectURIs string // space-separated
	SecretHash   []byte // empty for a public client
	ExpiresAt    time.Time
}

func (c *Client) fields() []any {
	return []any{&c.Seq, &c.ID, &c.Name, &c.RedirectURIs, &c.SecretHash, (*millis)(&c.ExpiresAt)}
}

// InsertClient adds a client, and sets its Seq.
func (tx *Tx) InsertClient(c *Client) (err error) {
	c.Seq, err = tx.insert(`INSERT INTO oauth_clients (id, name, redirect_uris, secret_hash, expires_at) VALUES (?, ?, ?, ?, ?)`,
		c.ID, c.Name, c.RedirectURIs, c.SecretHash, millis(c.ExpiresAt))
	return err
}

// EnsureClient returns the seq of the client with an id, which it adds if there is none.
func (tx *Tx) EnsureClient(id string) (int64, error) {
	seq, err := value[int64](tx, `SELECT seq FROM oauth_clients WHERE id = ?`, id)
	if !errors.Is(err, ErrNotFound) {
		return seq, err
	}
	return tx.insert(`INSERT INTO oauth_clients (id, name, redirect_uris, expires_at) VALUES (?, '', '', 0)`, id)
}

// Client returns a client that has not expired.
func (tx *Tx) Client(id string, now time.Time) (Client, error) {
	return one[Client](tx, `SELECT seq, id, name, redirect_uris, secret_hash, expires_at FROM oauth_clients WHERE id = ? AND expires_at > ?`, id, millis(now))
}

// KeepClient records that a client has been let in, and puts off its expiry.
func (tx *Tx) KeepClient(seq int64, until time.Time) error {
	return tx.exec(`UPDATE oauth_clients SET granted = TRUE, expires_at = ? WHERE seq = ?`, millis(until), seq)
}

// TrimClients deletes all but the newest of the clients that were never let in.
func (tx *Tx) TrimClients(keep int) error {
	return tx.exec(`DELETE FROM oauth_clients WHERE seq IN (SELECT seq FROM oauth_clients WHERE NOT granted ORDER BY seq DESC LIMIT -1 OFFSET ?)`, keep)
}

// DeleteExpiredClients deletes at most so many.
func (tx *Tx) DeleteExpiredClients(now time.Time, limit int) error {
	return tx.exec(`DELETE FROM oauth_clients WHERE seq IN (SELECT seq FROM oauth_clients WHERE expires_at <= ? LIMIT ?)`, millis(now), limit)
}
