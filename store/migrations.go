package store

import (
	"embed"
	"io/fs"
	"path"
	"strconv"
	"sync"
)

// A migration's name begins with the version of the format that it leads to. A version has the same tables
// in both databases, so that either can be copied to the other. Once released, a migration is never edited.
//
//go:embed migrations/*.sql migrations/postgres/*.sql
var migrations embed.FS

const (
	sqliteMigrations   = "migrations/*.sql"
	postgresMigrations = "migrations/postgres/*.sql"
)

type migration struct {
	version int
	file    string
}

func (m migration) script() string {
	script, _ := migrations.ReadFile(m.file) // it is embedded
	return string(script)
}

// migrationsAfter returns in order those of one kind that follow a version.
func migrationsAfter(pattern string, version int) (later []migration) {
	files, _ := fs.Glob(migrations, pattern) // the pattern is sound
	for _, file := range files {
		leadsTo, _ := strconv.Atoi(path.Base(file)[:4]) // a test holds the names to this
		if leadsTo > version {
			later = append(later, migration{leadsTo, file})
		}
	}
	return later
}

// currentVersion returns the format of this release.
var currentVersion = sync.OnceValue(func() int { return len(migrationsAfter(sqliteMigrations, 0)) })

// pendingMigrations returns those that a database has yet to go through, or ErrNewer.
func pendingMigrations(s session, pattern string) ([]migration, error) {
	version, err := s.version()
	if err != nil {
		return nil, err
	}
	if version > currentVersion() {
		return nil, ErrNewer
	}
	return migrationsAfter(pattern, version), nil
}
