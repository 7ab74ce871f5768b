package store

import (
	"errors"

	"sayso/store/pipeline"
)

// postgresSession is one connection to the server.
type postgresSession struct {
	server *postgresServer
	conn   *pipeline.Conn
	// translated and inserts are by the statement as it is written.
	translated map[string]string
	inserts    map[string]postgresInsert

	// lastSeqs has the seq that each table took last, and raised those that this transaction has taken. The writer reads
	// them under its lock, so a new row's seq costs no round trip, and seqs are in the order of their commits.
	lastSeqs, raised map[string]int64
}

type postgresInsert struct{ table, query string }

func (s *postgresSession) translate(query string) string {
	if s.translated[query] == "" {
		s.translated[query] = inPostgres(query)
	}
	return s.translated[query]
}

func (s *postgresSession) beginRead() error {
	s.conn.Begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
	return nil
}

func (s *postgresSession) endRead() { s.conn.Rollback() }

// errReadOnly is needed because a read ends without sending what it has put off.
var errReadOnly = errors.New("a read cannot write")

func (s *postgresSession) exec(query string, args ...any) error {
	if s.lastSeqs == nil {
		return errReadOnly
	}
	return s.conn.Exec(s.translate(query), args...)
}

func (s *postgresSession) insert(query string, args ...any) (int64, error) {
	if s.lastSeqs == nil {
		return 0, errReadOnly
	}
	insert, known := s.inserts[query]
	if !known {
		insert.table, insert.query = withSeq(inPostgres(query), len(args)+1)
		s.inserts[query] = insert
	}
	seq := s.lastSeqs[insert.table] + 1
	s.lastSeqs[insert.table], s.raised[insert.table] = seq, seq
	return seq, s.conn.Exec(insert.query, append(args, seq)...)
}

func (s *postgresSession) count(query string, args ...any) (int64, error) {
	result, err := s.conn.Query(s.translate(query), args...)
	if err != nil {
		return 0, err
	}
	return result.Changed(), nil
}

func (s *postgresSession) expect(query string, args ...any) {
	s.conn.Expect(s.translate(query), args...)
}

func (s *postgresSession) query(visit func(scanFunc) (bool, error), query string, args ...any) error {
	result, err := s.conn.Query(s.translate(query), args...)
	if err != nil {
		return err
	}
	for _, row := range result.Rows() {
		more, err := visit(row.Scan)
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// fillSlot uses no slot twice. PostgreSQL copies a row that is overwritten, so that would gain nothing.
func (s *postgresSession) fillSlot(wrapped []byte) (int64, error) {
	return s.insert(`INSERT INTO slots (key) VALUES (?)`, wrapped)
}

func (s *postgresSession) freeSlot(slot int64) error {
	return s.exec(`DELETE FROM slots WHERE seq = ?`, slot)
}

func (s *postgresSession) version() (version int, err error) {
	var exists bool
	err = scanFirst(s, []any{&exists}, `SELECT EXISTS (SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'data_format')`)
	if err != nil || !exists {
		return 0, err
	}
	err = scanFirst(s, []any{&version}, `SELECT version FROM data_format`)
	return version, err
}

func (s *postgresSession) bytes() (size int64, err error) {
	err = scanFirst(s, []any{&size}, `SELECT CAST(coalesce(sum(pg_total_relation_size(oid)), 0) AS bigint) `+ownTables)
	return size, err
}

// ownTables ends a query for the tables in Sayso's schema.
const ownTables = `FROM pg_class WHERE relkind = 'r' AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())`

// begin takes the write lock, which lasts until the transaction ends. Under READ COMMITTED each later statement sees all commits before it.
func (s *postgresSession) begin() error {
	s.lastSeqs, s.raised = map[string]int64{}, map[string]int64{}
	s.conn.Begin("BEGIN ISOLATION LEVEL READ COMMITTED")
	return s.exec(`SELECT pg_advisory_xact_lock(` + s.server.lock(writeLock) + `)`)
}

func (s *postgresSession) close() error {
	s.conn.Close()
	return nil
}
