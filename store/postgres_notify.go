package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgconn"

	"sayso/store/pipeline"
)

// A commit's notification is its writer's id, and then its topics as table:seq, or anyTopic.
const (
	anyTopic = "*"
	// broadcastMark begins a notification that is a broadcast instead.
	broadcastMark = "!"
	// mostNotified is the server's limit on a notification's bytes, less a margin.
	mostNotified = 7900
)

func (e *postgresEngine) announce(changed []Topic) error {
	if len(changed) == 0 {
		return nil
	}
	return e.writing.exec(`SELECT pg_notify(?, ?)`, e.server.channel(), formatNotification(e.writerID.Load(), changed))
}

func formatNotification(writerID int64, changed []Topic) string {
	text := strconv.AppendInt(nil, writerID, 10)
	named := map[Topic]bool{}
	for _, t := range changed {
		if !named[t] {
			named[t] = true
			text = fmt.Appendf(text, " %s:%d", t.table, t.seq)
		}
		if len(text) > mostNotified {
			return fmt.Sprint(writerID, " ", anyTopic)
		}
	}
	return string(text)
}

// parseNotification takes what it cannot read for a change to any topic.
func parseNotification(text string) (writerID int64, changed []Topic, everything bool) {
	id, list, _ := strings.Cut(text, " ")
	writerID, _ = strconv.ParseInt(id, 10, 64) // 0 is nobody's
	for name := range strings.SplitSeq(list, " ") {
		table, number, _ := strings.Cut(name, ":")
		seq, err := strconv.ParseInt(number, 10, 64)
		if err != nil {
			return writerID, nil, true
		}
		changed = append(changed, Topic{table, seq})
	}
	return writerID, changed, false
}

func (e *postgresEngine) broadcast(ctx context.Context, text string) error {
	if len(text) > mostNotified {
		return fmt.Errorf("a broadcast of %d bytes is too long", len(text))
	}
	return e.db.Write(ctx, func(tx *Tx) error { return tx.exec(`SELECT pg_notify(?, ?)`, e.server.channel(), broadcastMark+text) })
}

func (e *postgresEngine) hear(_ *pgconn.PgConn, n *pgconn.Notification) {
	if text, isBroadcast := strings.CutPrefix(n.Payload, broadcastMark); isBroadcast {
		e.db.deliverBroadcast(text)
		return
	}
	writerID, changed, everything := parseNotification(n.Payload)
	switch {
	case writerID == e.writerID.Load(): // the writer has told this process
	case everything:
		e.db.notifyAll()
	default:
		e.db.notify(changed)
	}
}

// listen has this process hear of the others' commits, until stop is called.
func (e *postgresEngine) listen(ctx context.Context) (stop func(), err error) {
	config := e.server.config.Copy()
	config.OnNotification = e.hear
	connect := func(ctx context.Context) (*pgconn.PgConn, error) {
		return e.server.dialWatched(ctx, config, "LISTEN "+e.server.channel())
	}
	pg, err := connect(ctx)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", pipeline.ErrConnection, err)
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var listening sync.WaitGroup
	listening.Go(func() {
		for pg != nil {
			_ = keepAlive(ctx, pg, pg.Ping) // the callers of reads and writes report a server that is away
			pipeline.HangUp(pg)
			pg = redial(ctx, connect)
			e.db.notifyAll() // for the commits that it has missed
		}
	})
	return func() {
		cancel()
		listening.Wait()
	}, nil
}
