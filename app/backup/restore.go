package backup

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"sayso/store"
)

// databaseMagic begins every SQLite file.
const databaseMagic = "SQLite format 3\x00"

// Restore fills an empty data directory or PostgreSQL database from a backup or a bare database, or leaves all as it was. It unpacks and
// checks in a scratch folder, and calls prepare on that before the data is given its place. A bare one was taken at the zero time.
func Restore(ctx context.Context, r io.Reader, to Data, p Progress, prepare func(dir string, taken time.Time) error) (err error) {
	restoring := &restoration{to: to, progress: p}
	defer func() {
		if err != nil && !errors.Is(err, store.ErrUncertain) { // data that may be there needs its secret
			err = errors.Join(err, remove(restoring.made))
		}
	}()
	scratch, err := restoring.begin(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	l, err := unpack(ctx, r, filepath.Join(scratch, store.FileName), p)
	if err != nil {
		return err
	}
	fingerprint, err := examine(ctx, scratch, p)
	if err != nil {
		return err
	}
	written, err := provideSecret(to, l.secret, fingerprint)
	if written {
		restoring.made = append(restoring.made, to.SecretPath)
	}
	if err != nil {
		return err
	}
	if err := prepare(scratch, l.taken); err != nil {
		return err
	}
	return restoring.place(ctx, scratch)
}

// unpack writes the database that r is, or holds, to path.
func unpack(ctx context.Context, r io.Reader, path string, p Progress) (label, error) {
	take := func(database io.Reader, size int64) error {
		return writeNew(path, func(w io.Writer) error { return p.copy(ctx, "Unpacking", w, database, size) })
	}
	buffered := bufio.NewReaderSize(r, 1<<16)
	begins, _ := buffered.Peek(len(databaseMagic)) // what is wrong with a shorter file is for read to say
	if string(begins) == databaseMagic {
		return label{}, take(buffered, 0)
	}
	return read(buffered, take)
}

// examine checks the database in dir, and returns its secret's fingerprint.
func examine(ctx context.Context, dir string, p Progress) (fingerprint []byte, err error) {
	err = store.InspectFile(ctx, dir, func(in *store.FileInspection) error {
		if err := check(ctx, in, p); err != nil {
			return err
		}
		if _, err := in.Outdated(); err != nil {
			return err
		}
		fingerprint, err = in.Fingerprint()
		if err != nil {
			return fmt.Errorf("it is no database of Sayso's: %w", err)
		}
		return nil
	})
	return fingerprint, err
}
