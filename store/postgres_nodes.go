package store

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/pipeline"
)

// nodePrefix and a node's name are the application_name of the connection that holds its locks.
const nodePrefix = "sayso node "

// join holds this node's locks on a connection of its own, so that the server frees them when the node dies or falls silent.
func (e *postgresEngine) join(ctx context.Context, name string, lead func(context.Context)) {
	config := e.server.config.Copy()
	config.RuntimeParams["application_name"] = nodePrefix + name
	connect := func(ctx context.Context) (*pgconn.PgConn, error) {
		return e.server.dialWatched(ctx, config, "SELECT pg_advisory_lock_shared("+e.server.lock(nodeLock)+")")
	}
	lost := false
	for pg := redial(ctx, connect); pg != nil; pg = redial(ctx, connect) {
		if lost {
			e.db.log.InfoContext(ctx, "connected to PostgreSQL again")
		}
		if err := e.contend(ctx, pg, lead); err != nil {
			lost = true
			e.db.log.WarnContext(ctx, "lost the connection to PostgreSQL; this node runs no jobs until it is back", "error", err)
		}
		leave(pg)
	}
}

// leave frees the locks before it hangs up. The server would do so only a moment later, and the node count as serving until then.
func leave(pg *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), heartbeat)
	defer cancel()
	_ = pg.Exec(ctx, "SELECT pg_advisory_unlock_all()").Close() // a lost connection has none left
	pipeline.HangUp(pg)
}

// contend asks for the leader's lock at each heartbeat, and once it has that, leads for as long as the connection answers.
func (e *postgresEngine) contend(ctx context.Context, pg *pgconn.PgConn, lead func(context.Context)) error {
	term, endTerm := context.WithCancel(ctx)
	var leading sync.WaitGroup
	defer leading.Wait()
	defer endTerm()
	leads := false
	return keepAlive(ctx, pg, func(ctx context.Context) error {
		if leads {
			return pg.Ping(ctx)
		}
		won := pg.ExecParams(ctx, "SELECT WHERE pg_try_advisory_lock("+e.server.lock(leaderLock)+")", nil, nil, nil, nil).Read()
		leads = won.Err == nil && len(won.Rows) > 0
		if leads {
			e.db.log.InfoContext(ctx, "this node runs the jobs")
			leading.Go(func() { lead(term) })
		}
		return won.Err
	})
}

func (n *Node) fields() []any { return []any{&n.Name, &n.Leads} }

func (s *postgresSession) nodes() ([]Node, error) {
	return all[Node](keylessTx(s), `SELECT replace(application_name, ?1, ''), bool_or(objid = ?2) `+heldLocks+`
		AND classid = ?4 AND objid IN (?2, ?3) GROUP BY application_name ORDER BY 1`, nodePrefix, leaderLock, nodeLock, s.server.space)
}
