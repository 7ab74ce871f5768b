package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// A connection that holds a lock or listens gives a sign of life at each heartbeat. The node gives it up when a sign is not
// answered within heartbeatPatience, which is well before the server frees what it holds, after silenceLimit.
const (
	heartbeat         = time.Second
	heartbeatPatience = 3 * time.Second
	silenceLimit      = 6 * time.Second
)

// dialWatched makes such a connection.
func (p *postgresServer) dialWatched(ctx context.Context, config *pgconn.Config, setUp string) (*pgconn.PgConn, error) {
	ctx, cancel := context.WithTimeout(ctx, replyPatience)
	defer cancel()
	return p.dial(ctx, config, fmt.Sprintf("SET idle_session_timeout = %d; %s", silenceLimit.Milliseconds(), setUp))
}

// keepAlive calls beat at each heartbeat, and reads from the connection in between. It returns once that is lost, or ctx ends.
func keepAlive(ctx context.Context, pg *pgconn.PgConn, beat func(context.Context) error) error {
	for ctx.Err() == nil {
		// Not cut short by ctx, which would drop the connection before its owner has stopped what rests on it.
		answering, cancel := context.WithTimeout(context.WithoutCancel(ctx), heartbeatPatience)
		err := beat(answering)
		cancel()
		if err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, heartbeat)
		for err == nil {
			err = pg.WaitForNotification(waiting)
		}
		cancel()
		if pg.IsClosed() {
			return err
		}
	}
	return nil
}

// redial returns nil if ctx ends first.
func redial(ctx context.Context, connect func(context.Context) (*pgconn.PgConn, error)) *pgconn.PgConn {
	for ctx.Err() == nil {
		if pg, err := connect(ctx); err == nil {
			return pg
		}
		select {
		case <-ctx.Done():
		case <-time.After(redialEvery):
		}
	}
	return nil
}
