// Package pipeline talks to PostgreSQL in few round trips. A statement whose result nobody asks for
// is held back, and goes with the next one whose result is needed. It knows none of Sayso's tables.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// At most so much is held back. That bounds the memory, and how long the server sees a transaction as idle.
const (
	mostHeld      = 256
	mostHeldBytes = 1 << 20
)

var (
	// ErrConnection is for a server that could not be reached, or did not answer to the end.
	ErrConnection = errors.New("no connection to PostgreSQL")
	// ErrInDoubt is for a commit whose reply was lost.
	ErrInDoubt = errors.New("the reply to a commit was lost")
)

// Conn is one connection, for one goroutine at a time. It connects when it is first used, and again after it was lost.
type Conn struct {
	dial func(context.Context) (*pgconn.PgConn, error)
	// patience is how long one round trip may take.
	patience time.Duration

	pg       *pgconn.PgConn // nil while there is none
	prepared map[signature]string

	held      []statement
	heldBytes int

	transaction
}

// transaction is how the one under way stands. It is zero between two.
type transaction struct {
	open bool
	// sent says that the server has some of it, so it cannot move to a new connection.
	sent bool
	// failed is returned for every statement until Rollback.
	failed error
	// attempt is the one under way, or nil.
	attempt *attempt
	// expected are the queries whose answers still hold.
	expected []statement
}

// New returns a Conn that has not connected yet.
func New(dial func(context.Context) (*pgconn.PgConn, error), patience time.Duration) *Conn {
	return &Conn{dial: dial, patience: patience}
}

// Begin starts a transaction with a statement such as BEGIN READ ONLY.
func (c *Conn) Begin(sql string) {
	c.transaction = transaction{open: true}
	c.held = append(c.held, command(sql, nil))
}

// Commit ends the transaction. After a failure other than ErrInDoubt nothing of it is kept.
func (c *Conn) Commit() error {
	defer c.Rollback()
	if c.failed != nil {
		return c.failed
	}
	c.held = append(c.held, command("COMMIT", nil))
	c.sent = true // or it might be sent twice
	_, err := c.flush()
	if errors.Is(err, ErrConnection) {
		return fmt.Errorf("%w: %w", ErrInDoubt, err)
	}
	return err
}

// Rollback ends the transaction, if there is one.
func (c *Conn) Rollback() {
	c.transaction = transaction{}
	c.held, c.heldBytes = nil, 0
	if c.pg == nil || c.pg.TxStatus() == 'I' {
		return
	}
	_, _, err := c.roundTrip([]statement{command("ROLLBACK", nil)})
	if err != nil {
		c.Close() // which rolls it back too
	}
}

// Exec holds a statement back. If it fails, a later call says so.
func (c *Conn) Exec(sql string, args ...any) error {
	if err := c.hold(sql, args); err != nil {
		return err
	}
	if len(c.held) < mostHeld && c.heldBytes < mostHeldBytes {
		return nil
	}
	_, err := c.flush()
	return err
}

// Query sends a statement after those that were held back, and returns all its rows.
func (c *Conn) Query(sql string, args ...any) (Result, error) {
	if err := c.hold(sql, args); err != nil {
		return Result{}, err
	}
	last := len(c.held) - 1
	answer := c.answerTo(c.held[last])
	if answer == nil {
		result, err := c.flush()
		return Result{result}, err
	}
	c.held = c.held[:last]
	if answer.result != nil {
		return *answer, nil
	}
	_, err := c.flush()
	return *answer, err
}

// Flush sends what is held back. It connects even if that is nothing.
func (c *Conn) Flush() error {
	_, err := c.Query("SELECT")
	return err
}

func (c *Conn) hold(sql string, args []any) error {
	if c.failed != nil {
		return c.failed
	}
	if c.attempt != nil && c.attempt.failed != nil {
		return c.attempt.failed
	}
	s, err := newStatement(sql, args, c.attempt)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(sql, "SELECT") {
		c.expected = nil
	}
	c.held = append(c.held, s)
	c.heldBytes += s.size()
	return nil
}

// Script runs statements without parameters, for as long as they take.
func (c *Conn) Script(ctx context.Context, sql string) error {
	if err := c.Flush(); err != nil {
		return err
	}
	return c.explain(c.pg.Exec(ctx, sql).Close())
}

// Stream visits a query's rows as they arrive, for as long as that takes. visit must not use the Conn.
func (c *Conn) Stream(ctx context.Context, sql string, visit func(Row) error) error {
	if err := c.Flush(); err != nil {
		return err
	}
	rows := c.pg.ExecParams(ctx, sql, nil, nil, nil, binaryFormat)
	for rows.NextRow() {
		if err := visit(Row{rows.FieldDescriptions(), rows.Values()}); err != nil {
			c.Close() // rather than read the rest
			return err
		}
	}
	_, err := rows.Close()
	return c.explain(err)
}

// Close drops the connection, and with it the transaction under way.
func (c *Conn) Close() {
	if c.pg == nil {
		return
	}
	HangUp(c.pg)
	c.pg = nil
	if c.sent {
		c.failed = ErrConnection
	}
}

// HangUp closes a connection, and does not wait long for a server that has fallen silent.
func HangUp(pg *pgconn.PgConn) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_ = pg.Close(ctx) // the socket is closed either way
}
