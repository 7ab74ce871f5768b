package store

import (
	"errors"
	"fmt"
	"os"
)

// RoomError is for a migration that the disk has no room for.
type RoomError struct {
	// Needed is about how many bytes must be free.
	Needed int64
	cause  error
}

func (e *RoomError) Error() string {
	return fmt.Sprintf("it needs about %d MB of free space: %v", 1+e.Needed/1e6, e.cause)
}

func (e *RoomError) Unwrap() error { return e.cause }

// RoomToMigrate estimates the free space that opening the database needs, or returns 0 if that migrates nothing large.
// The WAL takes all the new data, and then the file grows by what is added: keys, each approval's seats and record, recipients' reaches, and a copy of the jobs.
func (tx *Tx) RoomToMigrate() (int64, error) {
	version, err := tx.conn.version()
	if err != nil || version < firstRelease || version >= sealingVersion {
		return 0, err
	}
	var size, growth int64
	err = tx.scan([]any{&size, &growth}, `SELECT (SELECT page_count * page_size FROM pragma_page_count, pragma_page_size),
		450 * (SELECT count(*) FROM requests)
		+ 130 * ((SELECT count(*) FROM recipients) + (SELECT count(*) FROM responses) + (SELECT count(*) FROM files) + (SELECT count(*) FROM audit))
		+ 180 * (SELECT count(*) FROM jobs) + 100 * (SELECT count(*) FROM recipients)
		+ 1300 * (SELECT coalesce(sum(asked), 0) FROM requests WHERE mode = 'approval')`)
	return size + size/20 + 2*growth + cacheBytes, err
}

// checkRoom comes before the commit. Afterwards there is no way back, and a file that cannot grow would serve neither release.
func (u upgrade) checkRoom() error {
	if u.Free == nil {
		return nil
	}
	free, freeErr := u.Free()
	size, sizeErr := u.tx.Bytes()
	file, fileErr := os.Stat(u.path)
	log, logErr := os.Stat(u.path + "-wal")
	if err := errors.Join(freeErr, sizeErr, fileErr, logErr); err != nil {
		return err
	}
	toCome := size - file.Size() + min(size, cacheBytes) // the cache has yet to reach the WAL
	if free < toCome {
		return &RoomError{Needed: log.Size() + toCome, cause: errors.New("the database could not grow")}
	}
	return nil
}
