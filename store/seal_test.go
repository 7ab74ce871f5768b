package store

import (
	"errors"
	"strings"
	"testing"
)

func TestACiphertextOpensOnlyInItsOwnRow(t *testing.T) {
	const ofTheOther = `(SELECT slot, sealed FROM responses WHERE number = 2)`
	for name, tampering := range map[string]string{
		"another's ciphertext":         `UPDATE responses SET sealed = (SELECT sealed FROM responses WHERE number = 2) WHERE number = 1`,
		"another's ciphertext and key": `UPDATE responses SET (slot, sealed) = ` + ofTheOther + ` WHERE number = 1`,
		"another's number":             `DELETE FROM responses WHERE number = 1; UPDATE responses SET number = 1`,
		"a destroyed key":              `INSERT INTO free_slots SELECT slot FROM responses WHERE number = 1`,
		"a changed byte":               `UPDATE responses SET sealed = unhex(hex(sealed) || '00') WHERE number = 1`,
	} {
		err := open(t, t.TempDir()).Write(t.Context(), func(tx *Tx) error {
			r := &Request{ID: "req", KeySeq: LocalKeySeq, CreatedAt: AtOnce(), ExpiresAt: AtOnce(), DeleteAt: AtOnce()}
			err := tx.InsertRequest(r, RequestHashes{})
			for i, data := range []string{"no", "yes"} {
				err = errors.Join(err, tx.InsertResponse(&Response{RequestSeq: r.Seq, Number: i + 1, SubmittedAt: AtOnce(), Data: data}))
			}
			first, readErr := tx.Response(r.Seq, 1)
			if err := errors.Join(err, readErr, tx.conn.session.(*sqliteSession).script(tampering)); err != nil || first.Data != "no" {
				t.Errorf("%s: got %q, %v", name, first.Data, err)
			}
			_, err = tx.Response(r.Seq, 1)
			return err
		})
		if !errors.Is(err, ErrDamaged) {
			t.Errorf("with %s: got %v", name, err)
		}
	}
}

func TestShortAnswersAreOfOneLength(t *testing.T) {
	length := func(text string) int { return len(secrets{values: []any{&text}}.pack()) }
	if length(`{"comes":true}`) != length(`{"comes":false}`) || length(strings.Repeat("a", 31)) != 32 || length(strings.Repeat("a", 32)) != 64 {
		t.Error("they are not padded to 32 bytes")
	}
}

func TestAnotherSecretIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, source Source) {
		openAt(t, source)
		other := Secret{Key: testSecret.Key, Fingerprint: []byte("another")}
		if _, err := Open(t.Context(), source, other, Options{}); !errors.Is(err, ErrWrongSecret) {
			t.Errorf("got %v", err)
		}
	})
	if _, err := Open(t.Context(), Source{Dir: t.TempDir()}, Secret{}, Options{}); err == nil {
		t.Error("a database was made without a secret")
	}
}

func FuzzPackedValues(f *testing.F) {
	f.Add("Kim", []byte{0, 255})
	f.Add("", []byte{200})
	f.Fuzz(func(t *testing.T, text string, raw []byte) {
		var gotText, added string
		var gotRaw []byte
		got := secrets{values: []any{&gotText, &gotRaw, &added}}
		err := got.unpack(secrets{values: []any{&text, &raw}}.pack())
		if err != nil || gotText != text || string(gotRaw) != string(raw) || added != "" {
			t.Errorf("got %q, %q, %q, %v", gotText, gotRaw, added, err)
		}
		if err := got.unpack(raw); err != nil && !errors.Is(err, ErrDamaged) {
			t.Error(err)
		}
	})
}
