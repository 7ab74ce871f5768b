package migratedtest

import (
	"sync"
	"testing"

	"sayso/store"
	"sayso/store/postgrestest"
)

// Copying a database and dropping it costs more than most tests do, so one that a test has used is emptied for the next.
var onServer struct {
	sync.Mutex
	template string
	unused   []string
}

// Postgres returns the URL of such a database on PostgreSQL. The package's TestMain must call postgrestest.Main.
func Postgres(t testing.TB) string {
	t.Helper()
	server := postgrestest.Shared(t)
	name, err := take(server)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := giveBack(server, name); err != nil {
			t.Error(err)
		}
	})
	return server.URL(name)
}

func take(server *postgrestest.Server) (name string, err error) {
	onServer.Lock()
	defer onServer.Unlock()
	if len(onServer.unused) > 0 {
		name, onServer.unused = onServer.unused[0], onServer.unused[1:]
		return name, nil
	}
	if onServer.template == "" {
		onServer.template, err = makeTemplate(server)
	}
	if err != nil {
		return "", err
	}
	return server.CreateDatabase(onServer.template)
}

func makeTemplate(server *postgrestest.Server) (string, error) {
	name, err := server.CreateDatabase("template1")
	if err != nil {
		return "", err
	}
	if err := migrate(store.Source{URL: server.URL(name)}); err != nil {
		return "", err
	}
	return name, postgrestest.Exec(server.URL(name), createReset)
}

func giveBack(server *postgrestest.Server, name string) error {
	if postgrestest.Exec(server.URL(name), "CALL tests.reset()") != nil {
		return server.DropDatabase(name)
	}
	onServer.Lock()
	defer onServer.Unlock()
	onServer.unused = append(onServer.unused, name)
	return nil
}

// createReset makes a procedure that puts back the rows that there are now. That fails if a test has changed more than rows,
// or if there are so many dead rows that they would slow the next test down.
const createReset = `
CREATE SCHEMA tests;
CREATE VIEW tests.shape AS SELECT (SELECT count(*) FROM pg_trigger) + (SELECT count(*) FROM pg_constraint) + (SELECT count(*) FROM pg_index)
	+ (SELECT count(*) FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase AND datname = current_database()) AS parts;
CREATE TABLE tests.first_rows AS SELECT CAST(oid AS regclass) AS name, CAST(NULL AS json) AS rows
	FROM pg_class WHERE relkind = 'r' AND relnamespace = CAST('public' AS regnamespace);
CREATE TABLE tests.first_shape AS TABLE tests.shape;
DO $$ DECLARE t regclass; BEGIN
	FOR t IN SELECT name FROM tests.first_rows LOOP
		EXECUTE format('UPDATE tests.first_rows SET rows = (SELECT json_agg(r) FROM %s r) WHERE name = $1', t) USING t;
	END LOOP;
END $$;

CREATE PROCEDURE tests.reset() LANGUAGE plpgsql SET session_replication_role = replica SET lock_timeout = '1s' AS $$ DECLARE t record; BEGIN
	ASSERT (TABLE tests.shape) = (TABLE tests.first_shape);
	PERFORM pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid();
	FOR t IN SELECT *, pg_relation_size(name) AS size FROM tests.first_rows WHERE pg_relation_size(name) > 0 LOOP
		ASSERT t.size < 500000;
		EXECUTE format('DELETE FROM %s', t.name);
		CONTINUE WHEN t.rows IS NULL;
		EXECUTE format('INSERT INTO %1$s SELECT * FROM json_populate_recordset(CAST(NULL AS %1$s), $1)', t.name) USING t.rows;
	END LOOP;
END $$`
