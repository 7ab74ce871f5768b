package backup

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sayso/app/disk"
	"sayso/store"
)

// databaseMagic begins every SQLite file.
const databaseMagic = "SQLite format 3\x00"

// Restore fills an empty data directory from a backup or a bare database, or leaves all as it was. It unpacks and checks in
// a scratch folder, and calls prepare on that before the database is given its place. A bare one was taken at the zero time.
func Restore(ctx context.Context, r io.Reader, to Data, p Progress, prepare func(dir string, taken time.Time) error) (err error) {
	// A log that has lost its database would be played into the restored one.
	for _, name := range []string{store.FileName, store.FileName + "-wal", store.FileName + "-journal"} {
		if _, err := os.Lstat(filepath.Join(to.Dir, name)); err == nil {
			return fmt.Errorf("%s already holds data (%s): move that away, or restore into another --data-dir", to.Dir, name)
		}
	}
	made, err := makeDirs(filepath.Clean(to.Dir))
	defer func() {
		if err != nil {
			err = errors.Join(err, remove(made))
		}
	}()
	if err != nil {
		return err
	}
	// Within the data directory, which may be a volume of its own, or all that this user can write to.
	scratch, err := os.MkdirTemp(to.Dir, ScratchPattern)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	unpacked, placed := filepath.Join(scratch, store.FileName), filepath.Join(to.Dir, store.FileName)
	l, err := unpack(ctx, r, unpacked, p)
	if err != nil {
		return err
	}
	fingerprint, err := examine(ctx, scratch, p)
	if err != nil {
		return err
	}
	written, err := provideSecret(to, l.secret, fingerprint)
	if written {
		made = append(made, to.SecretPath)
	}
	if err != nil {
		return err
	}
	if err := prepare(scratch, l.taken); err != nil {
		return err
	}
	// Closing a database moves its log into it, and says nothing if that fails.
	if disk.SizeOf(unpacked+"-wal") > 0 {
		return fmt.Errorf("the last changes could not be written to the database: see that there is room in %s", to.Dir)
	}
	// Unlike a rename, a link fails if another process has begun a database here meanwhile.
	if err := os.Link(unpacked, placed); err != nil {
		return err
	}
	made = append(made, placed)
	return disk.SyncDir(to.Dir)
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
	err = store.Inspect(ctx, dir, func(in *store.Inspection) error {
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

// makeDirs is os.MkdirAll that returns what it has made, the outermost first.
func makeDirs(dir string) (made []string, err error) {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil, err
	}
	if made, err = makeDirs(filepath.Dir(dir)); err == nil {
		err = os.Mkdir(dir, 0o700)
	}
	if err != nil {
		return made, err
	}
	return append(made, dir), nil
}

func remove(made []string) (err error) {
	for _, path := range slices.Backward(made) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}
