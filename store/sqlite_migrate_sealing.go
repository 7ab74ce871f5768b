package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The migration to sealingVersion has renamed each table that held plain text to plain_…, and made its successor. This
// file is the rest of that migration: once released it is never edited, so it uses none of the records.
//
// Rows move a few at a time, so new ones fill the pages that old ones leave. SQLite zeroes each page that it
// frees, and in the end it has freed every page of the plain tables, with whatever stale copies lay in it.
const sealingVersion = 12

// plainTable says how a table's rows are sealed. Every column that its successor has too is copied.
type plainTable struct {
	name string
	// identity and secrets are the columns of a secrets' row and values.
	identity, secrets []string
	// The column hashTo gets the lookupHash of hashFrom.
	hashFrom, hashTo string
}

func plainTables() []plainTable {
	list := strings.Fields
	return []plainTable{
		{name: "keys", identity: list("id"), secrets: list("owner webhook_url allow_recipients")},
		{name: "requests", identity: list("id"), secrets: list("webhook_url body_hash"), hashFrom: "idempotency_hash", hashTo: "idempotency_hash"},
		{name: "headings", identity: list("request_seq"), secrets: list("title requester metadata")},
		{name: "contents", identity: list("request_seq"), secrets: list("title requester metadata description reason details reminders sections prefill schema")},
		{name: "revisions", identity: list("request_seq revision"), secrets: list("title description reason schema sections")},
		{name: "recipients", identity: list("request_seq id"), secrets: list("name email locale time_zone prefill")},
		{name: "responses", identity: list("request_seq number id"), secrets: list("comment changes data zone")},
		{name: "confirmations", identity: list("recipient_seq"), secrets: list("comment changes data files post")},
		{name: "approvals", identity: list("request_seq"), secrets: list("action")},
		{name: "seats", identity: list("request_seq recipient_id"), secrets: list("name email action")},
		{name: "decisions", identity: list("seat_seq choice evidence"), secrets: list("action")},
		{name: "drafts", identity: list("id"), secrets: list("locale time_zone")},
		{name: "draft_versions", identity: list("id"), secrets: list("post")},
		{name: "files", identity: list("id"), secrets: list("name type pointer sha256")},
		{name: "reports", identity: list("request_id at"), secrets: list("comment")},
		{name: "feedback", identity: list("key_seq at"), secrets: list("message tool")},
		{name: "sign_ins", identity: list("created_at expires_at"), secrets: list("actor")},
		{name: "audit", identity: list("at action recipient_id"), secrets: list("actor target email cause action_sha256"), hashFrom: "target", hashTo: "target_hash"},
	}
}

// sealing is the work under way. It counts each row as its bytes and a fixed amount, which is about how their time goes.
type sealing struct {
	upgrade
	done, total int64
}

const sealingRowBytes = 4000

func (u upgrade) sealPlainTables(ctx context.Context) error {
	s := &sealing{upgrade: u}
	if err := s.measure(); err != nil {
		return err
	}
	for _, table := range plainTables() {
		if err := s.sealTable(ctx, table); err != nil {
			return fmt.Errorf("%s: %w", table.name, err)
		}
	}
	return s.drain(ctx, "chunks", []string{"file_seq", "start"}, []string{"data"}, s.sealChunk)
}

func (s *sealing) measure() error {
	for _, table := range append(plainTables(), plainTable{name: "chunks", secrets: []string{"data"}}) {
		query := fmt.Sprintf("SELECT count(*) * ? + coalesce(sum(ifnull(octet_length(%s), 0)), 0) FROM plain_%s",
			strings.Join(table.secrets, "), 0) + ifnull(octet_length("), table.name)
		work, err := value[int64](s.tx, query, sealingRowBytes)
		if err != nil {
			return err
		}
		s.total += work
	}
	return nil
}

func (s *sealing) sealTable(ctx context.Context, t plainTable) error {
	copied, err := value[string](s.tx, `SELECT group_concat(name, ', ') FROM pragma_table_info(?1)
		WHERE name != ?2 AND name IN (SELECT name FROM pragma_table_xinfo('plain_' || ?1))`, t.name, t.hashTo)
	if err != nil {
		return err
	}
	into, from := copied, copied
	if t.hashTo != "" {
		into, from = copied+", "+t.hashTo, copied+", ?4"
	}
	insert := fmt.Sprintf("INSERT INTO %[1]s (slot, sealed, %[2]s) SELECT ?1, ?2, %[3]s FROM plain_%[1]s WHERE rowid = ?3", t.name, into, from)
	return s.drain(ctx, t.name, t.identity, t.secrets, func(row plainRow) error {
		args := []any{row.rowid}
		if t.hashTo != "" {
			guessable, err := value[[]byte](s.tx, fmt.Sprintf("SELECT %s FROM plain_%s WHERE rowid = ?", t.hashFrom, t.name), row.rowid)
			if err != nil {
				return err
			}
			args = append(args, s.tx.conn.master.lookupHash(guessable))
		}
		return s.tx.execSealed(row.secrets(t.name), insert, args...)
	})
}

// sealChunk uses the key of the chunk's file, which has been sealed by now.
func (s *sealing) sealChunk(row plainRow) error {
	wrapped, err := value[[]byte](s.tx, `SELECT key FROM slots WHERE seq = (SELECT slot FROM files WHERE seq = ?)`, row.identity[0])
	if err != nil {
		return err
	}
	key, err := s.tx.conn.master.unwrap(wrapped)
	if err != nil {
		return err
	}
	sealed := key.Seal(nil, nil, row.values[0], rowName("chunks", row.identity...))
	return s.tx.exec(`INSERT INTO chunks (file_seq, start, sealed) VALUES (?, ?, ?)`, row.identity[0], row.identity[1], sealed)
}

type plainRow struct {
	rowid    int64
	identity []any
	values   [][]byte
}

func (r *plainRow) fields() []any {
	fields := []any{&r.rowid}
	for i := range r.identity {
		fields = append(fields, &r.identity[i])
	}
	for i := range r.values {
		fields = append(fields, &r.values[i])
	}
	return fields
}

func (r *plainRow) secrets(table string) secrets {
	return secrets{rowName(table, r.identity...), r.fields()[1+len(r.identity):]}
}

// drain has move put each row of a plain table into its successor, and drops the table.
func (s *sealing) drain(ctx context.Context, table string, identity, values []string, move func(plainRow) error) error {
	const between = 2 << 20 // how much is moved between two deletions, and two reports
	next := fmt.Sprintf("SELECT rowid, %s FROM plain_%s WHERE rowid > ? ORDER BY rowid LIMIT 1", strings.Join(slices.Concat(identity, values), ", "), table)
	row := plainRow{identity: make([]any, len(identity)), values: make([][]byte, len(values))}
	for reported := s.done; ctx.Err() == nil; {
		err := s.tx.scan(row.fields(), next, row.rowid)
		if errors.Is(err, ErrNotFound) {
			return s.drop(table)
		}
		if err != nil {
			return err
		}
		if err := move(row); err != nil {
			return err
		}
		s.done += sealingRowBytes
		for _, v := range row.values {
			s.done += int64(len(v))
		}
		if s.done-reported < between {
			continue
		}
		reported = s.done
		if err := s.tx.exec(fmt.Sprintf("DELETE FROM plain_%s WHERE rowid <= ?", table), row.rowid); err != nil {
			return err
		}
		if s.Progress != nil {
			s.Progress(s.done, s.total)
		}
	}
	return ctx.Err()
}

// drop carries over the highest seq that a plain table has ever had, so that none is used twice.
func (s *sealing) drop(table string) error {
	return s.file.script(fmt.Sprintf(`DELETE FROM sqlite_sequence WHERE name = '%[1]s';
		INSERT INTO sqlite_sequence (name, seq) SELECT '%[1]s', seq FROM sqlite_sequence WHERE name = 'plain_%[1]s';
		DROP TABLE plain_%[1]s`, table))
}
