package store

import (
	"strings"
	"time"
	"unicode"
)

// LocalKeySeq is that of the key which commands on the data directory act as. The first migration makes it.
const LocalKeySeq = 1

// Key is an API key, without its secret.
type Key struct {
	Seq      int64
	ID, Name string
	// BuiltIn keys have no secret: the local one, and each gate's.
	BuiltIn           bool
	Owner, WebhookURL string
	Policy
	// Edits counts the times that an admin has changed its settings.
	Edits int
	// UnenforcedSince is when its policy changed, until that has been applied to all its open requests.
	UnenforcedSince time.Time
	Rotations       int
	// RotatedAt is when it was last rotated, if that is known. RotationMark tells that rotation from all others.
	RotatedAt    time.Time
	RotationMark string
	// Until OverlapEnds, webhooks are also signed with the secret that it had at RotationsBefore.
	RotationsBefore int
	OverlapEnds     time.Time
	// LeakedAt is when it was last rotated because it had leaked, or the zero time.
	LeakedAt             time.Time
	UploadBytes          int64
	CreatedAt, RevokedAt time.Time
}

// Policy is what the operator lets a key do.
type Policy struct {
	AllowRecipients string // addresses, @domains and groups, comma-separated
	GroupMembers    string // the addresses in those groups, likewise
	AllowEdition    int    // counts the times that those were narrowed
	RequireVerify   bool
	RequireSSO      bool
	MinApprovals    int
	NoOpenLinks     bool
	MinRetention    time.Duration
}

const selectKeys = `SELECT seq, id, name, hash IS NULL, allow_edition, require_verify, require_sso, min_approvals, no_open_links, min_retention, edits,
	unenforced_since, rotations, rotated_at, rotation_mark, rotations_before, overlap_ends, leaked_at, upload_bytes, created_at, revoked_at, ` + sealedColumns + ` FROM keys `

func (k *Key) fields() []any {
	return []any{
		&k.Seq, &k.ID, &k.Name, &k.BuiltIn, &k.AllowEdition, &k.RequireVerify, &k.RequireSSO, &k.MinApprovals, &k.NoOpenLinks, &k.MinRetention, &k.Edits,
		(*millis)(&k.UnenforcedSince), &k.Rotations, (*millis)(&k.RotatedAt), &k.RotationMark, &k.RotationsBefore, (*millis)(&k.OverlapEnds), (*millis)(&k.LeakedAt),
		&k.UploadBytes, (*millis)(&k.CreatedAt), (*millis)(&k.RevokedAt),
	}
}

func (k *Key) secrets() secrets {
	return secrets{rowName("keys", k.ID), []any{&k.Owner, &k.WebhookURL, &k.AllowRecipients, &k.GroupMembers}}
}

// Revoked reports whether the key has been ended.
func (k *Key) Revoked() bool { return !k.RevokedAt.IsZero() }

// OfGate reports whether it is a gate's own key. Its name does not tell, since any key may be named gate:NAME.
func (k Key) OfGate() bool { return k.BuiltIn && k.Seq != LocalKeySeq }

// InsertKey adds a key whose secret has this hash, or a built-in one with none, and sets its Seq. Opt-out links hold that, so it is no lower than the epoch.
func (tx *Tx) InsertKey(k *Key, hash []byte) (err error) {
	k.Seq, err = value[int64](tx, `SELECT max(seq) FROM (SELECT max(seq) + 1 AS seq FROM keys UNION ALL SELECT max(epoch) FROM epochs) AS least`)
	if err != nil {
		return err
	}
	err = tx.exec(`INSERT INTO keys (seq, id, name, hash, created_at) VALUES (?, ?, ?, ?, ?)`, k.Seq, k.ID, k.Name, hash, millis(k.CreatedAt))
	if err != nil {
		return err
	}
	return tx.UpdateKey(k)
}

// UpdateKey saves all that can change about a key, but for its secret.
func (tx *Tx) UpdateKey(k *Key) error {
	tx.touch(CredentialsTopic())
	return tx.updateSealed(k.secrets(), `UPDATE keys SET slot = ?, sealed = ?, stamp = random(), allow_edition = ?, require_verify = ?, require_sso = ?, min_approvals = ?, no_open_links = ?,
		min_retention = ?, edits = ?, unenforced_since = ?, rotations = ?, rotated_at = ?, rotation_mark = ?, rotations_before = ?, overlap_ends = ?, leaked_at = ?, revoked_at = ? WHERE seq = ?`,
		k.AllowEdition, k.RequireVerify, k.RequireSSO, k.MinApprovals, k.NoOpenLinks,
		k.MinRetention, k.Edits, millis(k.UnenforcedSince), k.Rotations, millis(k.RotatedAt), k.RotationMark, k.RotationsBefore, millis(k.OverlapEnds), millis(k.LeakedAt), millis(k.RevokedAt), k.Seq)
}

// SetKeyHash replaces a key's secret.
func (tx *Tx) SetKeyHash(seq int64, hash []byte) error {
	return tx.exec(`UPDATE keys SET hash = ? WHERE seq = ?`, hash, seq)
}

// KeyByID returns a key, even a revoked one.
func (tx *Tx) KeyByID(id string) (Key, error) { return one[Key](tx, selectKeys+`WHERE id = ?`, id) }

// KeyByName returns the key with this id or name, preferring the one in force.
func (tx *Tx) KeyByName(nameOrID string) (Key, error) {
	return one[Key](tx, selectKeys+`WHERE id = ?1 OR lower(name) = ?2 ORDER BY revoked_at IS NULL DESC, seq DESC`, nameOrID, foldKeyName(nameOrID))
}

// SameKeyName reports whether two names are one key's. Only the case of ASCII letters is ignored, so "Ü" and "ü" name two keys.
func SameKeyName(a, b string) bool { return foldKeyName(a) == foldKeyName(b) }

func foldKeyName(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return unicode.ToLower(r)
		}
		return r
	}, name)
}

// Keys returns all keys, the oldest first.
func (tx *Tx) Keys() ([]Key, error) { return all[Key](tx, selectKeys+`ORDER BY seq`) }
