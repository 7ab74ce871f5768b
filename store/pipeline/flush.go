package pipeline

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
)

// flush sends what is held back, and returns the result of the last statement.
func (c *Conn) flush() (*pgconn.Result, error) {
	for {
		batch := c.held
		c.held, c.heldBytes = nil, 0
		last, done, err := c.send(batch)
		if err == nil {
			return last, nil
		}
		if c.pg == nil || done == len(batch) || batch[done].attempt == nil {
			if c.open {
				c.failed = err
			}
			return nil, err
		}
		culprit := batch[done].attempt
		c.undo(culprit, batch[done:], err)
		if culprit == c.attempt {
			return nil, err
		}
	}
}

// send is roundTrip on a connection that works. One that lay idle may have ended unnoticed, as when the server was restarted.
func (c *Conn) send(batch []statement) (last *pgconn.Result, done int, err error) {
	layIdle := c.pg != nil && !c.sent
	last, done, err = c.roundTrip(batch)
	if layIdle && errors.Is(err, ErrConnection) && !pgconn.Timeout(err) {
		last, done, err = c.roundTrip(batch)
	}
	c.sent = c.open
	return last, done, err
}

// roundTrip returns how many of the statements succeeded, and the result of the last.
func (c *Conn) roundTrip(batch []statement) (last *pgconn.Result, done int, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), c.patience)
	defer cancel()
	if err := c.connect(ctx); err != nil {
		return nil, 0, err
	}
	p := c.pg.StartPipeline(ctx)
	toPrepare := c.write(p, batch)
	err = p.Sync()
	for err == nil && done < len(batch) {
		last, err = c.read(p, batch[done], toPrepare)
		if err != nil {
			break
		}
		if answer := batch[done].answer; answer != nil {
			answer.result = last
		}
		done++
	}
	closeErr := p.Close()
	return last, done, c.explain(cmp.Or(err, closeErr))
}

func (c *Conn) connect(ctx context.Context) error {
	if c.pg != nil {
		return nil
	}
	pg, err := c.dial(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrConnection, err)
	}
	c.pg, c.prepared = pg, map[signature]string{}
	return nil
}

// write prepares each new statement just before its first use, so that a failure there belongs to the right attempt. It returns their names.
func (c *Conn) write(p *pgconn.Pipeline, batch []statement) (toPrepare map[signature]string) {
	toPrepare = map[signature]string{}
	for _, s := range batch {
		name := cmp.Or(c.prepared[s.signature], toPrepare[s.signature])
		if name == "" {
			name = "s" + rand.Text()[:12] // behind the wrong kind of pooler, a number would name another client's statement
			toPrepare[s.signature] = name
			p.SendPrepare(name, s.sql, s.typeIDs())
		}
		p.SendQueryPrepared(name, s.values, binaryFormat, binaryFormat)
	}
	return toPrepare
}

func (c *Conn) read(p *pgconn.Pipeline, s statement, toPrepare map[signature]string) (*pgconn.Result, error) {
	if c.prepared[s.signature] == "" {
		if _, err := p.GetResults(); err != nil {
			return nil, err
		}
		c.prepared[s.signature] = toPrepare[s.signature]
	}
	reply, err := p.GetResults()
	if err != nil {
		return nil, err
	}
	rows, ok := reply.(*pgconn.ResultReader)
	if !ok {
		return nil, fmt.Errorf("a statement was answered with %T", reply)
	}
	result := rows.Read()
	return result, result.Err
}

// readOnly is the error of a server that has become a standby. A new connection may find the primary.
const readOnly = "25006"

// explain returns an error as it is if the server has only refused a statement. After any other, it drops the connection.
func (c *Conn) explain(err error) error {
	refusal, refused := errors.AsType[*pgconn.PgError](err)
	if err == nil || refused && refusal.Code != readOnly && !c.pg.IsClosed() {
		return err
	}
	c.Close()
	return fmt.Errorf("%w: %w", ErrConnection, err)
}
