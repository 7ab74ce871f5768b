// Package storetest reads a data directory or a PostgreSQL database as someone would who has taken that and secret.key.
// It shares no code with the store, and so also pins the format.
package storetest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"database/sql"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "modernc.org/sqlite" // the driver
)

const nonceBytes, tagBytes, slotBytes = 12, 16, 60

// A chunk is under its file's key.
const sealedChunks = `SELECT key, c.sealed FROM chunks c JOIN files f ON coalesce(f.copy_of, f.seq) = file_seq JOIN slots ON slots.seq = slot`

// Seizure is the data at one moment.
type Seizure struct {
	// Bytes are those of all its files, the WAL included, or of all its rows on PostgreSQL.
	Bytes []byte
	// Rows are the ciphertexts that are in use.
	Rows []Row
	// keys has each key that is anywhere in Bytes, by its wrapped form.
	keys map[string]cipher.Block
}

// Row is a ciphertext, and the wrapped key that it was under.
type Row struct{ wrapped, sealed []byte }

// Seize reads a directory, given the Key of its store.Secret.
func Seize(t testing.TB, dir string, secret []byte) *Seizure {
	t.Helper()
	s := &Seizure{Bytes: AllBytes(t, dir), Rows: Rows(t, dir), keys: map[string]cipher.Block{}}
	wrapping := wrappingOf(t, secret)
	// Every offset is tried, so a key is found in a freed cell or a stale frame too. None has a run of zeros.
	scratch := make([]byte, 0, slotBytes)
	for part := range bytes.SplitSeq(s.Bytes, make([]byte, 8)) {
		part = slices.Concat([]byte{0, 0, 0, 0}, part, []byte{0, 0, 0, 0}) // though one may begin or end with some
		for i := 0; i+slotBytes <= len(part); i++ {
			wrapped := part[i : i+slotBytes]
			if key, err := wrapping.Open(scratch, nil, wrapped, nil); err == nil {
				s.keys[string(wrapped)] = must(aes.NewCipher(key))(t)
			}
		}
	}
	return s
}

func wrappingOf(t testing.TB, secret []byte) cipher.AEAD {
	key := must(hkdf.Expand(sha256.New, secret, "wrapping", 32))(t)
	return must(cipher.NewGCMWithRandomNonce(must(aes.NewCipher(key))(t)))(t)
}

// AllBytes has another process read the files, since closing the database's in this one would drop its locks.
func AllBytes(t testing.TB, dir string) []byte {
	t.Helper()
	if _, err := exec.LookPath("cat"); err != nil {
		t.Skip("this test reads the data directory with cat")
	}
	paths := must(filepath.Glob(dir + "/*"))(t)
	slices.Reverse(paths) // the WAL first, or a page that a server moves into the database meanwhile would be read in neither
	return must(exec.CommandContext(t.Context(), "cat", paths...).Output())(t)
}

// Rows returns the ciphertexts that are in use now. A test that keeps them stands for a thief who finds every stale copy.
func Rows(t testing.TB, dir string) (rows []Row) {
	t.Helper()
	db := must(sql.Open("sqlite", "file:"+filepath.Join(dir, "sayso.db")+"?mode=ro&_pragma=busy_timeout(10000)"))(t)
	defer db.Close()
	var query string
	err := db.QueryRowContext(t.Context(), `SELECT group_concat('SELECT key, sealed FROM ' || s.name || ' JOIN slots ON slots.seq = slot', ' UNION ALL ')
		FROM sqlite_schema s, pragma_table_info(s.name) c WHERE s.type = 'table' AND c.name = 'slot' AND s.name != 'free_slots'`).Scan(&query)
	must(0, err)(t)
	found := must(db.QueryContext(t.Context(), query+" UNION ALL "+sealedChunks))(t)
	defer found.Close()
	for found.Next() {
		var row Row
		must(0, found.Scan(&row.wrapped, &row.sealed))(t)
		rows = append(rows, row)
	}
	must(0, found.Err())(t)
	return rows
}

// Decrypt returns the plain text of those rows whose keys are anywhere in the seizure.
func (s *Seizure) Decrypt(rows []Row) string {
	var plain strings.Builder
	for _, row := range rows {
		key := s.keys[string(row.wrapped)]
		if key == nil {
			continue
		}
		// GCM is counter mode and a tag. A thief does without the tag, and so need not know which row it was.
		counter := slices.Concat(row.sealed[:nonceBytes], []byte{0, 0, 0, 2})
		text := slices.Clone(row.sealed[nonceBytes : len(row.sealed)-tagBytes])
		cipher.NewCTR(key, counter).XORKeyStream(text, text)
		plain.Write(text)
	}
	return plain.String()
}

// DeadKeys counts the keys that no row in use is under. Each could open a copy of something deleted.
func (s *Seizure) DeadKeys() int {
	live := map[string]bool{}
	for _, row := range s.Rows {
		live[string(row.wrapped)] = true
	}
	dead := 0
	for wrapped := range s.keys {
		if !live[wrapped] {
			dead++
		}
	}
	return dead
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}
