package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"sayso/store/pipeline"
)

// Rows are copied between the two kinds of database as they are stored, so neither way needs the secret.

// ErrNotEmpty is for a PostgreSQL database that cannot be copied into, since it has Sayso's tables already.
var ErrNotEmpty = errors.New("the database already holds Sayso's tables")

// copiedTable is a table that both kinds of database have.
type copiedTable struct {
	name string
	// columns and their types in PostgreSQL are comma-separated.
	columns, types string
}

func (t *copiedTable) fields() []any { return []any{&t.name, &t.columns, &t.types} }

func (t copiedTable) insert() string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", t.name, t.columns, strings.Repeat(", ?", strings.Count(t.columns, ",")))
}

func (t copiedTable) read(scan scanFunc) ([]any, error) {
	values := make([]any, 1+strings.Count(t.columns, ","))
	targets := make([]any, len(values))
	for i := range values {
		targets[i] = &values[i]
	}
	return values, scan(targets...)
}

// sharedTables returns them in the order that they were made, which has each after those that it refers to.
func sharedTables(file *sqliteSession, server *postgresSession) ([]copiedTable, error) {
	tables, err := all[copiedTable](keylessTx(server), `SELECT relname,
		(SELECT string_agg(attname, ',' ORDER BY attnum) `+ownColumns+`), (SELECT string_agg(format_type(atttypid, NULL), ',' ORDER BY attnum) `+ownColumns+`)
		`+ownTables+` ORDER BY oid`)
	if err != nil {
		return nil, err
	}
	var inFile string
	err = scanFirst(file, []any{&inFile}, `SELECT group_concat(name, ' ') FROM sqlite_schema WHERE type = 'table'`)
	return slices.DeleteFunc(tables, func(t copiedTable) bool { return !slices.Contains(strings.Fields(inFile), t.name) }), err
}

const ownColumns = `FROM pg_attribute WHERE attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped`

// CopyToFile makes an SQLite database in dir of the PostgreSQL database at url, as that is at one moment and in the format that it has.
func CopyToFile(ctx context.Context, url, dir string) error {
	server, err := openPostgresData(ctx, url)
	if err != nil {
		return err
	}
	defer server.conn.Close()
	if err := errors.Join(server.beginRead(), createPrivate(filepath.Join(dir, FileName))); err != nil {
		return err
	}
	version, err := server.version()
	if err != nil {
		return classify(err)
	}
	if version > currentVersion() {
		return ErrNewer
	}
	return withFile(dir, func(file *sqliteSession) error {
		// A failed copy is thrown away, so it needs no journal, which would be a second copy.
		if err := file.script("PRAGMA foreign_keys = OFF; PRAGMA journal_mode = OFF; BEGIN"); err != nil {
			return err
		}
		if err := createTables(ctx, file, version); err != nil {
			return err
		}
		if err := withoutTriggers(file, func() error { return copyAllToFile(ctx, server, file) }); err != nil {
			return err
		}
		return file.script("COMMIT")
	})
}

func createTables(ctx context.Context, file *sqliteSession, version int) error {
	u := upgrade{file: file, tx: keylessTx(file)}
	for _, m := range migrationsAfter(sqliteMigrations, 0)[:version] {
		if err := u.step(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// withoutTriggers keeps the rows that fill adds from being counted a second time.
func withoutTriggers(file *sqliteSession, fill func() error) error {
	var drop, create string
	err := scanFirst(file, []any{&drop, &create},
		`SELECT group_concat('DROP TRIGGER ' || name, ';'), group_concat(sql, ';') FROM sqlite_schema WHERE type = 'trigger'`)
	if err != nil {
		return err
	}
	if err := file.script(drop); err != nil {
		return err
	}
	if err := fill(); err != nil {
		return err
	}
	return file.script(create)
}

func copyAllToFile(ctx context.Context, server *postgresSession, file *sqliteSession) error {
	tables, err := sharedTables(file, server)
	if err != nil {
		return err
	}
	for _, t := range append(tables, copiedTable{name: "sqlite_sequence", columns: "name,seq"}) {
		if err := file.script("DELETE FROM " + t.name); err != nil {
			return err
		}
		// In the order of the first column, so that slots are only appended, and SQLite leaves no second copy of a key.
		query, insert := inPostgres(fmt.Sprintf("SELECT %s FROM %s ORDER BY 1", t.columns, t.name)), t.insert()
		err := server.conn.Stream(ctx, query, func(row pipeline.Row) error {
			values, err := t.read(row.Scan)
			if err != nil {
				return err
			}
			return file.exec(insert, values...)
		})
		if err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
	}
	return nil
}

// CopyFromFile fills the PostgreSQL database at url, in one transaction, from the SQLite database in dir. That must be in this release's format.
func CopyFromFile(ctx context.Context, dir, url string) error {
	server, err := connectPostgres(ctx, url, "")
	if err != nil {
		return err
	}
	defer server.conn.Close()
	return withFile(dir, func(file *sqliteSession) error {
		if err := server.beginPatiently(ctx); err != nil {
			return err
		}
		version, err := server.version()
		if err != nil {
			return err
		}
		if version != 0 {
			return ErrNotEmpty
		}
		if err := server.migrate(ctx, migrationsAfter(postgresMigrations, 0)); err != nil {
			return err
		}
		if err := copyAllFromFile(ctx, file, server); err != nil {
			return err
		}
		err = server.conn.Commit()
		if errors.Is(err, pipeline.ErrInDoubt) {
			return fmt.Errorf("%w: %w", ErrUncertain, err)
		}
		return err
	})
}

func copyAllFromFile(ctx context.Context, file *sqliteSession, server *postgresSession) error {
	tables, err := sharedTables(file, server)
	if err != nil {
		return err
	}
	for _, t := range tables {
		if err := server.conn.Script(ctx, fmt.Sprintf("ALTER TABLE %[1]s DISABLE TRIGGER USER; DELETE FROM %[1]s", t.name)); err != nil {
			return err
		}
		if err := copyFromFile(ctx, file, server, t); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		if err := server.conn.Script(ctx, fmt.Sprintf("ALTER TABLE %[1]s ENABLE TRIGGER USER; ANALYZE %[1]s", t.name)); err != nil {
			return err
		}
		if err := copyLastSeq(file, server, t); err != nil {
			return err
		}
	}
	return nil
}

func copyFromFile(ctx context.Context, file *sqliteSession, server *postgresSession, t copiedTable) error {
	query := fmt.Sprintf("SELECT %s FROM %s", t.columns, t.name)
	if t.name == "slots" {
		query += " WHERE seq NOT IN free_slots"
	}
	insert, types := t.insert(), strings.Split(t.types, ",")
	return file.query(func(scan scanFunc) (bool, error) {
		values, err := t.read(scan)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return false, err
		}
		for i, value := range values {
			switch {
			case types[i] == "boolean":
				values[i] = value != int64(0)
			case types[i] == "bytea" && value == nil:
				values[i] = []byte(nil)
			}
		}
		return true, server.exec(insert, values...)
	}, query)
}

// copyLastSeq keeps a table from using a seq again. For some tables SQLite records the last, and for others it goes by the rows.
func copyLastSeq(file *sqliteSession, server *postgresSession, t copiedTable) error {
	if !strings.HasPrefix(t.columns, "seq,") {
		return nil
	}
	var seq int64
	err := scanFirst(file, []any{&seq}, fmt.Sprintf(
		"SELECT coalesce(max(seq), 0) FROM (SELECT max(seq) AS seq FROM %s UNION ALL SELECT seq FROM sqlite_sequence WHERE name = ?)", t.name), t.name)
	if err != nil {
		return err
	}
	return server.raiseSeq(t.name, seq)
}
