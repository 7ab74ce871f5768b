package backup

import (
	"archive/tar"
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

// ToFile backs up dataDir. The file appears, or replaces an earlier backup, only once it has been checked.
func ToFile(ctx context.Context, dataDir, path string, now time.Time, p Progress) error {
	if err := mayReplace(path); err != nil {
		return err
	}
	dir := filepath.Dir(path)
	return take(ctx, dataDir, dir, now, p, func(checked string) error {
		if err := os.Rename(checked, path); err != nil {
			return err
		}
		return disk.SyncDir(dir)
	})
}

// ToStream backs up dataDir, and writes nothing until the backup has been checked.
func ToStream(ctx context.Context, dataDir string, w io.Writer, now time.Time, p Progress) error {
	return take(ctx, dataDir, dataDir, now, p, func(checked string) error {
		file, err := os.Open(checked)
		if err != nil {
			return err
		}
		defer file.Close()
		return p.copy(ctx, "Sending the backup", w, file, disk.SizeOf(checked))
	})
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

// take makes a backup in a scratch folder below workDir, checks it, and hands it to deliver.
func take(ctx context.Context, dataDir, workDir string, now time.Time, p Progress, deliver func(path string) error) (err error) {
	scratch, err := os.MkdirTemp(workDir, ScratchPattern)
	if err != nil {
		return fmt.Errorf("%w\nName a file in a directory that this user can write to, or redirect: sayso backup - > FILE", err)
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if err := snapshot(ctx, dataDir, scratch, p); err != nil {
		return err
	}
	if err := check(ctx, scratch, p); err != nil {
		return err
	}
	path := filepath.Join(scratch, "backup")
	if err := writeNew(path, func(w io.Writer) error { return pack(ctx, p, w, scratch, now) }); err != nil {
		return err
	}
	if err := reread(ctx, path, p); err != nil {
		return err
	}
	return deliver(path)
}

// snapshot copies the members, as of one moment, to another directory.
func snapshot(ctx context.Context, dataDir, to string, p Progress) error {
	return store.Inspect(ctx, dataDir, func(in *store.Inspection) error {
		if err := matchSecret(in, dataDir); err != nil {
			return err
		}
		secret, err := os.ReadFile(filepath.Join(dataDir, keyring.FileName))
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(to, keyring.FileName), secret, 0o600); err != nil { //nolint:gosec // to is our own scratch folder
			return err
		}
		total, err := in.UsedBytes()
		if err != nil {
			return err
		}
		copied := func() int64 { return disk.SizeOf(filepath.Join(to, store.FileName)) }
		return p.watch("Copying the database", copied, total, func() error { return in.CopyTo(ctx, to) })
	})
}

func matchSecret(in *store.Inspection, dir string) error {
	keys, err := keyring.Load(filepath.Join(dir, keyring.FileName))
	if err != nil {
		return err
	}
	recorded, err := in.Fingerprint()
	if err != nil {
		return err
	}
	return keys.Match(recorded)
}

// check reads all of the database in dir.
func check(ctx context.Context, dir string, p Progress) error {
	return store.Inspect(ctx, dir, func(in *store.Inspection) error {
		return p.watch("Checking the database", func() int64 { return 0 }, 0, func() error { return in.Check(ctx) })
	})
}

func reread(ctx context.Context, path string, p Progress) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = read(file, func(member *tar.Header, content io.Reader) error {
		return p.copy(ctx, "Checking the backup", io.Discard, content, member.Size)
	})
	return err
}
