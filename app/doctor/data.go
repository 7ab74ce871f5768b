package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"sayso/app/backup"
	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/store"
)

func (p Patient) dataDirectory(ctx context.Context, of func(string) check) {
	if p.directory(of("data directory")) {
		p.fileSystem(of("file system"))
		p.space(of("free space"))
		p.databaseFile(ctx, of)
	}
}

// directory reports whether there is a database to go on with.
func (p Patient) directory(c check) bool {
	dir := p.Config.DataDir
	_, missing := os.Stat(filepath.Join(dir, store.FileName))
	info, err := os.Stat(dir)
	if missing != nil || err != nil {
		c.fail(fmt.Sprintf("there is no Sayso data that this user can read in %s: %v", dir, errors.Unwrap(missing)),
			"Set data_dir to where it is and run this as its owner, or begin with sayso serve.")
		return false
	}
	if probe, err := os.MkdirTemp(dir, backup.ScratchPattern); err != nil || os.Remove(probe) != nil {
		c.fail(fmt.Sprintf("%s cannot be written to: %v", dir, errors.Unwrap(err)), "Run this as its owner, and see that its disk is neither full nor read-only.")
	} else {
		c.ok("%s", dir)
	}
	owner := disk.Owner(info)
	entries, _ := os.ReadDir(dir) // what cannot be listed has failed above
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if scratch, _ := filepath.Match(backup.ScratchPattern, entry.Name()); scratch {
			c.warn(path+" holds a copy of the data", "Delete it, unless a backup is under way.")
		}
		file, err := os.Stat(path)
		if err != nil || !isOurs(entry.Name()) {
			continue
		}
		// Root's own directory is a mounted volume, in which any user may have the files.
		if disk.Owner(file) != owner && owner != 0 {
			c.fail(path+" has another owner than its directory, so the service may be unable to open it", fmt.Sprintf("Run: chown %d %q", owner, path))
		}
		if !disk.IsPrivate(file) && !disk.IsPrivate(info) {
			c.warn(path+" is open to other users", fmt.Sprintf("Run: chmod 600 %q", path))
		}
	}
	return true
}

func isOurs(name string) bool {
	database, _ := filepath.Match(store.FileName+"*", name)
	return database || name == keyring.FileName || filepath.Ext(name) == ".lock"
}

func (p Patient) databaseFile(ctx context.Context, of func(string) check) {
	c := of("database")
	err := store.InspectFile(ctx, p.Source.Dir, func(in *store.FileInspection) error {
		outdated, err := in.Outdated()
		if err == nil {
			err = in.Check(ctx)
		}
		if err != nil {
			return err
		}
		c.ok("every page and index is sound")
		if outdated {
			c.warn("it is of an earlier release, and the next start will migrate it",
				fmt.Sprintf("Run sayso backup FILE, see that about %s is free for migrating, stop every Sayso on this data, and start this one.", disk.Size(p.RoomToMigrate)))
		}
		return p.contents(of, &in.Inspection, outdated)
	})
	switch {
	case errors.Is(err, store.ErrDamaged):
		c.fail(err.Error(), "Stop Sayso, move the data directory away, and run sayso restore on the latest backup.")
	case errors.Is(err, store.ErrNewer):
		c.fail(err.Error(), mendNewer)
	case err != nil:
		c.fail(err.Error(), "Run this as the owner of the data directory, and see that its disk has room.")
	}
}

const mendNewer = "Install that release again, or restore a backup from before it."

// contents runs the checks that are the same for either kind of database.
func (p Patient) contents(of func(string) check, in *store.Inspection, outdated bool) error {
	fingerprint, err := in.Fingerprint()
	if err != nil {
		return err
	}
	p.secret(of("secret"), fingerprint)
	jobs, quotas, clock := of("jobs"), of("uploads"), of("clock")
	if outdated {
		for _, unchecked := range []check{jobs, quotas, clock} {
			unchecked.skip("the database is still to be migrated")
		}
		return nil
	}
	if err := p.jobs(jobs, in); err != nil {
		return err
	}
	return errors.Join(p.quotas(quotas, in), p.clock(clock, in))
}

func (p Patient) secret(c check, fingerprint []byte) {
	keys, err := keyring.Load(p.Config.SecretKeyPath())
	if err == nil {
		err = keys.Match(fingerprint)
	}
	if err != nil {
		c.fail(err.Error(), "Sayso does not start until it can read the "+keyring.FileName+" that was made with this database. No other will do.")
		return
	}
	c.ok("%s belongs with the database", keyring.FileName)
	if p.Source.IsShared() {
		return
	}
	beside := filepath.Join(p.Config.DataDir, keyring.FileName)
	if _, err := os.Stat(beside); err == nil && p.Config.SecretKeyFile != "" && !sameFile(beside, p.Config.SecretKeyFile) {
		c.warn(beside+" is still there, though secret_key_file names another place", "Delete it, or a copy of the data directory can be read.")
	}
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
