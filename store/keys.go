package store

import "time"

// LocalKeyID is the key that commands on the data directory act as.
const LocalKeyID = "key_local"

// Key is an API key, without its secret.
type Key struct {
	Seq               int64
	ID, Name          string
	Owner, WebhookURL string
	Policy
	Rotations int
	// Until OverlapEnds, webhooks are also signed with the secret from before the last rotation.
	OverlapEnds          time.Time
	UploadBytes          int64
	CreatedAt, RevokedAt time.Time
}

// Policy is what the operator lets a key do.
type Policy struct {
	AllowRecipients string // addresses and @domains, comma-separated; "" allows all
	RequireVerify   bool
	MinApprovals    int
	NoOpenLinks     bool
}

const selectKeys = `SELECT seq, id, name, owner, webhook_url, allow_recipients, require_verify, min_approvals, no_open_links,
	rotations, overlap_ends, upload_bytes, created_at, revoked_at FROM keys `

func (k *Key) fields() []any {
	return []any{
		&k.Seq, &k.ID, &k.Name, &k.Owner, &k.WebhookURL, &k.AllowRecipients, &k.RequireVerify, &k.MinApprovals, &k.NoOpenLinks,
		&k.Rotations, (*millis)(&k.OverlapEnds),
		&k.UploadBytes, (*millis)(&k.CreatedAt), (*millis)(&k.RevokedAt),
	}
}

// Revoked reports whether the key has been ended.
func (k *Key) Revoked() bool { return !k.RevokedAt.IsZero() }

// InsertKey adds a key whose secret has this hash, and sets its Seq.
func (tx *Tx) InsertKey(k *Key, hash []byte) (err error) {
	k.Seq, err = tx.insert(`INSERT INTO keys (id, name, hash, created_at) VALUES (?, ?, ?, ?)`, k.ID, k.Name, hash, millis(k.CreatedAt))
	if err != nil {
		return err
	}
	return tx.UpdateKey(k)
}

// UpdateKey saves a key's settings.
func (tx *Tx) UpdateKey(k *Key) error {
	return tx.exec(`UPDATE keys SET owner = ?, webhook_url = ?, allow_recipients = ?, require_verify = ?, min_approvals = ?, no_open_links = ?,
		rotations = ?, overlap_ends = ? WHERE seq = ?`,
		k.Owner, k.WebhookURL, k.AllowRecipients, k.RequireVerify, k.MinApprovals, k.NoOpenLinks, k.Rotations, millis(k.OverlapEnds), k.Seq)
}

// SetKeyHash replaces a key's secret.
func (tx *Tx) SetKeyHash(seq int64, hash []byte) error {
	return tx.exec(`UPDATE keys SET hash = ? WHERE seq = ?`, hash, seq)
}

// Key returns a key, even a revoked one.
func (tx *Tx) Key(seq int64) (Key, error) { return one[Key](tx, selectKeys+`WHERE seq = ?`, seq) }

// KeyByHash returns the key in force whose secret has this hash.
func (tx *Tx) KeyByHash(hash []byte) (Key, error) {
	return one[Key](tx, selectKeys+`WHERE hash = ? AND revoked_at IS NULL`, hash)
}

// KeyByName returns the key with this id or name, preferring the one in force.
func (tx *Tx) KeyByName(nameOrID string) (Key, error) {
	return one[Key](tx, selectKeys+`WHERE id = ?1 OR name = ?1 COLLATE NOCASE ORDER BY revoked_at IS NULL DESC, seq DESC`, nameOrID)
}

// Keys returns all keys, the oldest first.
func (tx *Tx) Keys() ([]Key, error) { return all[Key](tx, selectKeys+`ORDER BY seq`) }

// RevokeKey ends a key.
func (tx *Tx) RevokeKey(seq int64, at time.Time) error {
	return tx.exec(`UPDATE keys SET revoked_at = ? WHERE seq = ? AND revoked_at IS NULL`, millis(at), seq)
}
