package storetest

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/hex"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

// SeizePostgres reads the live rows of the database at a URL, which is what a dump would have. The server's own files keep more.
func SeizePostgres(t testing.TB, url string, secret []byte) *Seizure {
	t.Helper()
	conn := must(pgconn.Connect(t.Context(), url))(t)
	defer conn.Close(t.Context())
	run := func(statements string) []*pgconn.Result { return must(conn.Exec(t.Context(), statements).ReadAll())(t) }
	fromHex := func(value []byte) []byte { return must(hex.AppendDecode(nil, value))(t) }
	queries := run(`SELECT string_agg(DISTINCT 'TABLE ' || table_name, ';'),
		string_agg('SELECT key, sealed FROM ' || table_name || ' JOIN slots ON slots.seq = slot', ' UNION ALL ') FILTER (WHERE column_name = 'slot')
		FROM (SELECT relname AS table_name, attname AS column_name FROM pg_class JOIN pg_attribute ON attrelid = oid
			WHERE relkind = 'r' AND relnamespace = CAST(current_schema() AS regnamespace)) c`)[0].Rows[0]
	everyTable, sealedRows := string(queries[0]), string(queries[1])+" UNION ALL "+sealedChunks

	// The escape format shows a text in a bytea as it is.
	run(`BEGIN ISOLATION LEVEL REPEATABLE READ; SET bytea_output = 'escape'; SET jit = off`)
	s := &Seizure{keys: map[string]cipher.Block{}}
	for _, table := range run(everyTable) {
		for _, row := range table.Rows {
			for _, value := range row {
				s.Bytes = append(s.Bytes, value...)
				s.Bytes = append(s.Bytes, 0)
			}
		}
	}
	for _, row := range run(`SELECT encode(key, 'hex'), encode(sealed, 'hex') FROM (` + sealedRows + `) r`)[0].Rows {
		s.Rows = append(s.Rows, Row{fromHex(row[0]), fromHex(row[1])})
	}
	wrapping := wrappingOf(t, secret)
	for _, row := range run(`SELECT encode(key, 'hex') FROM slots`)[0].Rows {
		wrapped := fromHex(row[0])
		key := must(wrapping.Open(nil, nil, wrapped, nil))(t)
		s.keys[string(wrapped)] = must(aes.NewCipher(key))(t)
	}
	return s
}
