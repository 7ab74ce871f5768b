package backup

import (
	"bytes"
	"compress/gzip"
	"io"
	"slices"
	"strings"
	"testing"
	"time"
)

// FuzzRead holds that a damaged backup is refused unless what it holds is unharmed,
// and that no archive gets more than one database unpacked.
func FuzzRead(f *testing.F) {
	const secret, database = "the secret", "the database"
	var backup bytes.Buffer
	fill := func(w io.Writer) error {
		_, err := io.WriteString(w, database)
		return err
	}
	if err := pack(&backup, label{[]byte(secret), time.Unix(1_800_000_000, 0)}, int64(len(database)), fill); err != nil {
		f.Fatal(err)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(backup.Bytes()))
	if err != nil {
		f.Fatal(err)
	}
	archive, _ := io.ReadAll(unzipped)
	f.Add(uint16(0), uint8(0), []byte{})
	f.Add(uint16(100), uint8(1), []byte("../"))
	zipper, _ := gzip.NewWriterLevel(nil, gzip.NoCompression)
	f.Fuzz(func(t *testing.T, at uint16, dropped uint8, put []byte) {
		alter := func(file []byte) []byte {
			start := int(at) % (len(file) + 1)
			return slices.Concat(file[:start], put, file[min(start+int(dropped), len(file)):])
		}
		damaged := alter(backup.Bytes())
		l, contents, err := readAll(t, damaged)
		unharmed := string(l.secret) == secret && slices.Equal(contents, []string{database})
		if err == nil && !unharmed || err != nil && bytes.Equal(damaged, backup.Bytes()) {
			t.Fatalf("got %q, %q, %v", l.secret, contents, err)
		}

		// With a right checksum, the change reaches the reader of tar.
		var foreign bytes.Buffer
		zipper.Reset(&foreign)
		if _, err := zipper.Write(alter(archive)); err != nil || zipper.Close() != nil {
			t.Fatal("cannot compress")
		}
		l, contents, err = readAll(t, foreign.Bytes())
		if err == nil && len(contents) != 1 || len(l.secret) > maxSecretBytes {
			t.Fatalf("got %q, %q", l.secret, contents)
		}
	})
}

func readAll(t *testing.T, file []byte) (l label, databases []string, err error) {
	t.Helper()
	l, err = read(bytes.NewReader(file), func(database io.Reader, _ int64) error {
		text, err := io.ReadAll(io.LimitReader(database, 1<<20))
		databases = append(databases, string(text))
		return err
	})
	if err != nil && !strings.Contains(err.Error(), "the file is damaged") {
		t.Fatalf("the file is not blamed: %v", err)
	}
	return l, databases, err
}
