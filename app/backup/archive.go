// Package backup writes a database of either kind to one file, and back. The file is a gzipped tar of secret.key,
// unless that is kept apart, and of sayso.db. So it can be opened without Sayso.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"

	"sayso/app/keyring"
	"sayso/store"
)

// Data is where a database and its secret are.
type Data struct {
	Source     store.Source
	SecretPath string
	// SecretApart says that the secret has a place of its own, and so stays out of backups.
	SecretApart bool
}

// maxSecretBytes is far more than any editor makes of a secret's one line.
const maxSecretBytes = 4096

// label is all that a backup holds besides the database.
type label struct {
	secret []byte // the text of secret.key, or nil
	taken  time.Time
}

// pack writes a backup, in which fill writes a database of so many bytes.
func pack(w io.Writer, l label, size int64, fill func(io.Writer) error) error {
	zipped, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // the level is a valid one
	archive := tar.NewWriter(zipped)
	begin := func(name string, size int64) error {
		return archive.WriteHeader(&tar.Header{Name: name, Size: size, Mode: 0o600, ModTime: l.taken.Truncate(time.Second)})
	}
	if l.secret != nil {
		if err := begin(keyring.FileName, int64(len(l.secret))); err != nil {
			return err
		}
		if _, err := archive.Write(l.secret); err != nil {
			return err
		}
	}
	if err := begin(store.FileName, size); err != nil {
		return err
	}
	if err := fill(archive); err != nil {
		return err
	}
	return errors.Join(archive.Close(), zipped.Close())
}

// read hands the database to take. What take was given is sound only if read succeeds, since gzip's checksum comes last.
func read(r io.Reader, take func(database io.Reader, size int64) error) (l label, err error) {
	defer func() { err = blame(err) }()
	zipped, err := gzip.NewReader(r)
	if err != nil {
		return l, err
	}
	archive := tar.NewReader(zipped)
	header, err := archive.Next()
	if err != nil {
		return l, err
	}
	if header.Name == keyring.FileName {
		l.secret, err = io.ReadAll(io.LimitReader(archive, maxSecretBytes))
		if err != nil {
			return l, err
		}
		header, err = archive.Next()
		if err != nil {
			return l, err
		}
	}
	if header.Name != store.FileName {
		return l, fmt.Errorf("it holds %q in place of %s", header.Name, store.FileName)
	}
	l.taken = header.ModTime
	if err := take(archive, header.Size); err != nil {
		return l, err
	}
	extra, err := archive.Next()
	if err == nil {
		return l, fmt.Errorf("it also holds %q", extra.Name)
	}
	if !errors.Is(err, io.EOF) {
		return l, err
	}
	_, err = io.Copy(io.Discard, zipped) //nolint:gosec // it is the operator's own file, and nothing is kept
	return l, err
}

// blame puts on the file every failure that is not the system's or the operator's.
func blame(err error) error {
	if _, system := errors.AsType[*fs.PathError](err); system || err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("the file is damaged, or is neither a database nor a file that sayso backup wrote: %w", err)
}

// isBackup reports whether a file begins as a backup does.
func isBackup(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	begins := errors.New("enough was read")
	_, err = read(file, func(io.Reader, int64) error { return begins })
	return errors.Is(err, begins)
}
