package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"sayso/app/disk"
	"sayso/store"
)

// restoration is the part of a restore that depends on where it goes.
type restoration struct {
	to       Data
	progress Progress
	// made are the files and folders to remove if it fails.
	made []string
}

// begin refuses a target that holds data, and returns a new scratch folder.
func (r *restoration) begin(ctx context.Context) (scratch string, err error) {
	if r.to.Source.IsShared() {
		return r.beginOnServer(ctx)
	}
	dir := r.to.Source.Dir
	// A log that has lost its database would be played into the restored one.
	for _, name := range []string{store.FileName, store.FileName + "-wal", store.FileName + "-journal"} {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			return "", fmt.Errorf("%s already holds data (%s): move that away, or restore into another --data-dir", dir, name)
		}
	}
	r.made, err = makeDirs(filepath.Clean(dir))
	if err != nil {
		return "", err
	}
	// Within the data directory, which may be a volume of its own, or all that this user can write to.
	return os.MkdirTemp(dir, ScratchPattern)
}

func (r *restoration) beginOnServer(ctx context.Context) (scratch string, err error) {
	err = store.Inspect(ctx, r.to.Source, func(*store.Inspection) error { return store.ErrNotEmpty })
	if !errors.Is(err, store.ErrEmpty) {
		return "", r.explain(err)
	}
	return temporaryScratch()
}

func (r *restoration) explain(err error) error {
	if errors.Is(err, store.ErrNotEmpty) {
		return fmt.Errorf("%s already holds data: create a new database, and restore into that before any node starts on it", r.to.Source)
	}
	return err
}

// place makes the database in scratch the target's.
func (r *restoration) place(ctx context.Context, scratch string) error {
	if r.to.Source.IsShared() {
		return r.explain(r.progress.wait("Writing to PostgreSQL", func() error { return store.CopyFromFile(ctx, scratch, r.to.Source.URL) }))
	}
	dir := r.to.Source.Dir
	unpacked, placed := filepath.Join(scratch, store.FileName), filepath.Join(dir, store.FileName)
	// Closing a database moves its log into it, and says nothing if that fails.
	if disk.SizeOf(unpacked+"-wal") > 0 {
		return fmt.Errorf("the last changes could not be written to the database: see that there is room in %s", dir)
	}
	// Unlike a rename, a link fails if another process has begun a database here meanwhile.
	if err := os.Link(unpacked, placed); err != nil {
		return err
	}
	r.made = append(r.made, placed)
	return disk.SyncDir(dir)
}

// makeDirs is os.MkdirAll that returns what it has made, the outermost first.
func makeDirs(dir string) (made []string, err error) {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return nil, err
	}
	made, err = makeDirs(filepath.Dir(dir))
	if err == nil {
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
