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
	"time"

	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/store"
)

// ScratchPattern matches the folders of work under way. Only a killed command leaves one.
const ScratchPattern = ".sayso-scratch-*"

// temporaryScratch returns a new scratch folder in the system's temporary directory.
func temporaryScratch() (string, error) {
	scratch, err := os.MkdirTemp("", ScratchPattern)
	if err != nil {
		return "", fmt.Errorf("%w\nSet TMPDIR to a directory with room for a copy of the data", err)
	}
	return scratch, nil
}

// ToFile backs up the data. The file appears, or replaces an earlier backup, only once it has been read back.
func ToFile(ctx context.Context, data Data, path string, now time.Time, p Progress) (err error) {
	if err := mayReplace(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	scratch, err := os.MkdirTemp(dir, ScratchPattern)
	if err != nil {
		return fmt.Errorf("%w\nName a file in a directory that this user can write to, or redirect: sayso backup - > FILE", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	draft := filepath.Join(scratch, "backup")
	if err := writeNew(draft, func(w io.Writer) error { return write(ctx, data, scratch, w, now, p) }); err != nil {
		return err
	}
	if err := reread(ctx, draft, p); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return disk.SyncDir(dir)
}

// ToStream backs up the data, and writes nothing until that has been checked. Only for PostgreSQL does it make a temporary file.
func ToStream(ctx context.Context, data Data, w io.Writer, now time.Time, p Progress) (err error) {
	var scratch string
	if data.Source.IsShared() {
		scratch, err = temporaryScratch()
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	}
	if file, ok := w.(*os.File); ok && isRegular(file) { // stdout has been redirected
		w = &syncingWriter{file: file}
	}
	buffered := bufio.NewWriterSize(w, 1<<16)
	if err := write(ctx, data, scratch, buffered, now, p); err != nil {
		return err
	}
	return buffered.Flush()
}

func isRegular(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode().IsRegular()
}

func mayReplace(path string) error {
	switch info, err := os.Lstat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a directory: name a file, such as %s", path, filepath.Join(path, "sayso.tar.gz"))
	// Not even opened if it is a database: closing that would drop this process's locks on it.
	case !info.Mode().IsRegular() || info.Name() == store.FileName || info.Size() > 0 && !isBackup(path):
		return fmt.Errorf("%s exists and is no earlier backup, so it is left as it is: name another file", path)
	}
	return nil
}

// write packs an SQLite file whatever the source, so that any backup can be restored to either kind of database.
// From PostgreSQL it makes that file in scratch.
func write(ctx context.Context, data Data, scratch string, w io.Writer, now time.Time, p Progress) error {
	if !data.Source.IsShared() {
		return packFile(ctx, data, w, now, p)
	}
	if err := p.wait("Reading from PostgreSQL", func() error { return store.CopyToFile(ctx, data.Source.URL, scratch) }); err != nil {
		return err
	}
	data.Source = store.Source{Dir: scratch}
	return packFile(ctx, data, w, now, p)
}

// packFile checks the database and then packs its pages as of one moment.
func packFile(ctx context.Context, data Data, w io.Writer, now time.Time, p Progress) error {
	return store.InspectFile(ctx, data.Source.Dir, func(in *store.FileInspection) (err error) {
		l := label{taken: now}
		if err := matchSecret(in, data.SecretPath); err != nil {
			return err
		}
		if !data.SecretApart {
			l.secret, err = os.ReadFile(data.SecretPath)
		}
		if err != nil {
			return err
		}
		// Two reads, since the WAL grows for as long as one lasts.
		if err := in.AtOneMoment(func() error { return check(ctx, in, p) }); err != nil {
			return err
		}
		return in.AtOneMoment(func() error {
			size, err := in.Bytes()
			if err != nil {
				return err
			}
			return pack(w, l, size, func(database io.Writer) error {
				return p.write(ctx, "Writing the backup", database, size, in.WritePages)
			})
		})
	})
}

// matchSecret also runs where the secret stays out of the backup, which is worth nothing if that has been lost.
func matchSecret(in *store.FileInspection, path string) error {
	keys, err := keyring.Load(path)
	if err != nil {
		return err
	}
	recorded, err := in.Fingerprint()
	if err != nil {
		return err
	}
	return keys.Match(recorded)
}

// check reads all of the database.
func check(ctx context.Context, in *store.FileInspection, p Progress) error {
	return p.wait("Checking the database", func() error { return in.Check(ctx) })
}

func reread(ctx context.Context, path string, p Progress) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = read(file, func(database io.Reader, size int64) error {
		return p.copy(ctx, "Checking the backup", io.Discard, database, size)
	})
	return err
}
