package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

var errPooledByTransaction = errors.New("a pooler shares the server's connections between transactions, so locks and notifications would go astray. " +
	"Set it to session mode (PgBouncer's pool_mode), or connect to PostgreSQL directly")

// refuseTransactionPooler finds one out by two connections that reach the same process of the server.
// Such a pooler hands out the connection that was used last, so only a busy one goes unnoticed.
func refuseTransactionPooler(ctx context.Context, first *pgconn.PgConn, config *pgconn.Config) error {
	ours, err := serverProcess(ctx, first)
	if err != nil || ours == strconv.FormatUint(uint64(first.PID()), 10) { // a pooler makes that number up
		return err
	}
	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer second.Close(ctx)
	theirs, err := serverProcess(ctx, second)
	if err == nil && theirs == ours {
		return errPooledByTransaction
	}
	return err
}

// serverProcess prepares nothing, since a statement would outlast its transaction there.
func serverProcess(ctx context.Context, pg *pgconn.PgConn) (string, error) {
	results, err := pg.Exec(ctx, "SELECT pg_backend_pid()").ReadAll()
	if err != nil {
		return "", err
	}
	return string(results[0].Rows[0][0]), nil
}
