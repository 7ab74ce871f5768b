package store

import (
	"context"
	"errors"
)

// Inspection is a database as it was found. It is neither created nor migrated, so
// a newer program can look at, or copy, what an older one is still serving.
type Inspection struct{ *Tx }

// Inspect runs fn on a database. Each statement is a read of its own.
func Inspect(ctx context.Context, source Source, fn func(*Inspection) error) error {
	if !source.IsShared() {
		return InspectFile(ctx, source.Dir, func(in *FileInspection) error { return fn(&in.Inspection) })
	}
	s, err := openPostgresData(ctx, source.URL)
	if err != nil {
		return err
	}
	return classify(errors.Join(fn(&Inspection{keylessTx(s)}), s.close()))
}

// Outdated reports whether opening the database would migrate it. It returns ErrNewer if it could not be opened.
func (in *Inspection) Outdated() (bool, error) {
	version, err := in.conn.version()
	if err == nil && version > currentVersion() {
		return false, ErrNewer
	}
	return err == nil && version < currentVersion(), err
}
