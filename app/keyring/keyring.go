// Package keyring derives from secret.key all that must be produced again, so
// that the database alone yields no credential.
package keyring

import (
	"bytes"
	"crypto/ed25519"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sayso/app/disk"
)

// FileName is the secret's name in the data directory.
const FileName = "secret.key"

const (
	secretBytes = 32
	putBack     = "put back your copy, or set secret_key_file to where it is. A backup holds one (tar xzf BACKUP " + FileName + ") unless it was made with secret_key_file set"
)

// Keyring holds the secret.
type Keyring struct {
	secret []byte
	path   string
}

// Load reads the secret in a file.
func Load(path string) (*Keyring, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no %s at %s, and without it the database cannot be read: %s", FileName, path, putBack)
	} else if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads the text of a secret's file. Errors call the file by its path.
func Parse(path string, text []byte) (*Keyring, error) {
	secret, err := hex.DecodeString(strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff")))
	if err != nil || len(secret) != secretBytes {
		return nil, fmt.Errorf("%s is damaged: %s", path, putBack)
	}
	return &Keyring{secret, path}, nil
}

// NewSecret returns a random secret as its file has it, without the line's end.
func NewSecret() string {
	secret := make([]byte, secretBytes)
	_, _ = rand.Read(secret) // never fails
	return hex.EncodeToString(secret)
}

// Create makes a secret at path, unless there is one. Of several processes that
// try at once, all end up with the same, and none sees half a file.
func Create(path string) error {
	if _, err := os.Stat(path); err == nil { // its folder may be read-only
		return nil
	}
	draft, err := os.CreateTemp(filepath.Dir(path), FileName+".*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = fmt.Fprintln(draft, NewSecret())
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.SyncDir(filepath.Dir(path))
}

func (k *Keyring) derive(length int, purpose, id string, counter int64) []byte {
	key, err := hkdf.Expand(sha256.New, k.secret, fmt.Sprintf("%s\x00%s\x00%d", purpose, id, counter), length)
	if err != nil {
		panic(err) // only for a length of thousands
	}
	return key
}

// Lower case and digits survive being read aloud, and being put in a sentence.
var text = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// LinkToken returns the token of a recipient's link, or of a request's open one.
func (k *Keyring) LinkToken(id string, counter int) string {
	return text.EncodeToString(k.derive(20, "link", id, int64(counter)))
}

// DraftToken returns the token of a saved draft's link.
func (k *Keyring) DraftToken(id string) string {
	return text.EncodeToString(k.derive(20, "draft", id, 0))
}

// FileToken returns the token that lets a file be read until a Unix time.
func (k *Keyring) FileToken(id string, until int64) string {
	return text.EncodeToString(k.derive(20, "file", id, until))
}

// WebhookSecret returns the secret that a key's webhooks are signed with after so many rotations.
func (k *Keyring) WebhookSecret(keyID string, rotations int) string {
	return "whsec_" + base64.StdEncoding.EncodeToString(k.derive(32, "webhook", keyID, int64(rotations)))
}

// DerivedID is shaped like a NewID, but is the same each time for a seed. Whoever has only the seed, or only its Hash, cannot work it out.
func (k *Keyring) DerivedID(prefix, seed string) string {
	return prefix + "_" + text.EncodeToString(k.derive(20, "id "+prefix, seed, 0))[:idLength]
}

// ChallengeSecret returns what a request's bot checks are signed with.
func (k *Keyring) ChallengeSecret(requestID string) string {
	return hex.EncodeToString(k.derive(32, "challenge", requestID, 0))
}

// Code returns the eight digits that confirm a decision.
func (k *Keyring) Code(confirmationID string) string {
	return fmt.Sprintf("%08d", binary.BigEndian.Uint64(k.derive(8, "code", confirmationID, 0))%100_000_000)
}

// ReceiptKey returns the key that receipts are signed with.
func (k *Keyring) ReceiptKey() ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(k.derive(ed25519.SeedSize, "receipt", "", 0))
}

const emailHashBytes = 15

// EmailHash stands for an address. Without the secret, a list of addresses cannot be tried against it.
func (k *Keyring) EmailHash(address string) []byte {
	if address == "" {
		return nil
	}
	return k.derive(emailHashBytes, "email", address, 0)
}

// CallHash stands for a tool call. Without the secret, likely arguments cannot be tried against it.
func (k *Keyring) CallHash(call string) []byte { return k.derive(32, "call", string(Hash(call)), 0) }

// StorageSecret returns what the store derives its own keys from.
func (k *Keyring) StorageSecret() []byte { return k.derive(32, "storage", "", 0) }

// Same compares two secrets in a time that does not tell where they differ.
func Same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// Fingerprint tells this secret from others, and gives nothing of it away.
func (k *Keyring) Fingerprint() []byte { return k.derive(16, "fingerprint", "", 0) }

// Match refuses a database that was made with another secret. A new one has no fingerprint yet.
func (k *Keyring) Match(fingerprint []byte) error {
	if fingerprint != nil && !bytes.Equal(fingerprint, k.Fingerprint()) {
		return k.Mismatch()
	}
	return nil
}

// Mismatch is the error for a database that was made with another secret.
func (k *Keyring) Mismatch() error {
	return fmt.Errorf("%s is not the one that the database was made with: %s", k.path, putBack)
}

// Hash returns what is stored in place of a key or a token. They are too
// random to guess, so a fast hash will do.
func Hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}
