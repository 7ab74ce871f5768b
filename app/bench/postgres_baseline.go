package main

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/postgrestest"
)

// postgresBaselineVariable makes this program the baseline's server, on the database at the URL that it holds.
const postgresBaselineVariable = "SAYSO_BENCH_POSTGRES_BASELINE"

// servePostgresBaseline stores what is posted, with one round trip and one commit each.
// Its pool has a connection for each of the load's, so that nobody waits for one and the server can share its syncs.
func servePostgresBaseline(ctx context.Context, url string) error {
	err := postgrestest.Exec(url, `CREATE TABLE answers (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, data bytea NOT NULL)`)
	if err != nil {
		return err
	}
	pool := make(chan *pgconn.PgConn, connections)
	for range connections {
		conn, err := pgconn.Connect(ctx, url)
		if err != nil {
			return err
		}
		if _, err := conn.Prepare(ctx, "insert", `INSERT INTO answers (data) VALUES ($1)`, nil); err != nil {
			return err
		}
		pool <- conn
	}
	binaryFormat := []int16{1}
	return servePlainly(ctx, storing(func(answer []byte) error {
		conn := <-pool
		defer func() { pool <- conn }()
		return conn.ExecPrepared(context.Background(), "insert", [][]byte{answer}, binaryFormat, nil).Read().Err
	}))
}
