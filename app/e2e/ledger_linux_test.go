package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync"
	"testing"

	"sayso/app/wire"
	"sayso/delivery/mail/mailtest"
	"sayso/store"
	"sayso/store/postgrestest"
	"sayso/store/storetest"
)

// crowdURL is in a crowd's links. It is never dialled.
const crowdURL = "http://localhost"

// ledger holds what a server has promised, and what its receiver and mail server got.
type ledger struct {
	t       *testing.T
	in      *installation
	server  *server
	hookURL string
	mail    *mailtest.Server

	mu           sync.Mutex
	requests     map[string]string // the address that each must invite, if any
	acknowledged map[string]bool
	refused      map[string]bool   // with the word that nothing was changed
	hooked       map[string]string // each answer's webhook-id
}

func newLedger(in *installation) *ledger {
	l := &ledger{
		t: in.t, in: in, mail: mailtest.Start(in.t, mailtest.Options{}),
		requests: map[string]string{}, acknowledged: map[string]bool{}, refused: map[string]bool{}, hooked: map[string]string{},
	}
	receiver := httptest.NewServer(http.HandlerFunc(l.receive))
	in.t.Cleanup(receiver.Close)
	l.hookURL = receiver.URL
	in.env = append(append(in.env, l.mail.Env()...), allowLoopback, "SAYSO_BASE_URL="+crowdURL)
	// The limits do their counting, and refuse nobody.
	for _, limit := range []string{"PER_KEY", "PER_LINK", "PER_OPEN_LINK", "PER_ADDRESS", "UNSOLVED", "MAILS_PER_KEY", "MAILS_PER_ADDRESS"} {
		in.env = append(in.env, "SAYSO_LIMITS_"+limit+"=1000000/1s")
	}
	l.server = in.serve("crowd")
	l.server.URL = "http://" + l.server.Listen
	return l
}

func (l *ledger) textOf(r *wire.Response) string {
	return decode[map[string]string](l.t, r.Data)["answer"]
}

func (l *ledger) receive(_ http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the sender was killed
	}
	text, id := l.textOf(decode[wire.Event](l.t, body).Data.Response), r.Header.Get("Webhook-Id")
	l.mu.Lock()
	defer l.mu.Unlock()
	if earlier, ok := l.hooked[text]; ok && earlier != id {
		l.t.Errorf("%s came as both %s and %s", text, earlier, id)
	}
	l.hooked[text] = id
}

func (l *ledger) noteRequest(id, address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.requests[id] = address
}

func (l *ledger) noteAnswer(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.acknowledged[text] = true
}

func (l *ledger) noteRefusal(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refused[text] = true
}

func (l *ledger) isHooked(text string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.hooked[text] != ""
}

func (l *ledger) answers() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.acknowledged)
}

// awaitAnswers returns once n more have been acknowledged.
func (l *ledger) awaitAnswers(n int) {
	l.t.Helper()
	wanted := l.answers() + n
	eventually(l.t, func() error { return wantCount(min(l.answers(), wanted), wanted) })
}

// balance checks every promise once the load has ended, and returns how many answers were stored without being acknowledged.
func (l *ledger) balance() (unacknowledged int) {
	l.t.Helper()
	stored := map[string]bool{}
	for id, address := range l.requests {
		l.readRequest(id, stored)
		eventually(l.t, func() error {
			if address != "" && len(l.mail.To(address)) == 0 {
				return fmt.Errorf("no invitation reached %s", address)
			}
			return nil
		})
	}
	for text := range l.acknowledged {
		if !stored[text] {
			l.t.Errorf("%s was acknowledged and is lost", text)
		}
	}
	for text := range l.refused {
		if stored[text] {
			l.t.Errorf("%s is stored, though its sender was told that nothing had changed", text)
		}
	}
	eventually(l.t, func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		for text := range stored {
			if l.hooked[text] == "" {
				return fmt.Errorf("%s did not reach the webhook", text)
			}
		}
		return wantCount(len(l.hooked), len(stored))
	})
	if l.in.databaseURL == "" {
		l.checkSQLite()
	} else {
		l.checkPostgres()
	}
	l.t.Logf("%d requests; %d answers acknowledged, %d stored and at the webhook", len(l.requests), len(l.acknowledged), len(stored))
	return len(stored) - len(l.acknowledged)
}

func (l *ledger) readRequest(id string, stored map[string]bool) {
	before := len(stored)
	status := wire.Status{More: true}
	for status.More {
		status = decode[wire.Status](l.t, l.server.call(http.MethodGet, "/v1/requests/"+id+"/status?cursor="+status.Cursor, ""))
		for _, response := range status.Responses {
			text := l.textOf(&response)
			if stored[text] {
				l.t.Errorf("%s is stored twice", text)
			}
			stored[text] = true
			if response.RecipientID != "" && !bytes.Equal(l.server.call(http.MethodGet, "/v1/files/"+response.Files[0].FileID, ""), scanOf(text)) {
				l.t.Errorf("the file of %s is damaged", text)
			}
		}
	}
	if rows := len(stored) - before; status.Counts.Answered != rows {
		l.t.Errorf("%s counts %d answers and has %d", id, status.Counts.Answered, rows)
	}
}

func (l *ledger) checkSQLite() {
	db := l.in.database()
	for query, sound := range map[string]string{
		`PRAGMA integrity_check`:                        "ok",
		`SELECT count(*) FROM pragma_foreign_key_check`: "0",
		`SELECT (SELECT sum(upload_bytes) FROM keys) - (SELECT sum(length(c.sealed) - 28) FROM chunks c JOIN files ON seq = file_seq)`: "0", // less nonce and tag
	} {
		var got string
		if err := db.QueryRow(query).Scan(&got); err != nil || got != sound {
			l.t.Errorf("%s gives %q, %v", query, got, err)
		}
	}
	eventually(l.t, func() error { // the sweep may be deleting
		var keys int
		must(0, db.QueryRow(`SELECT (SELECT count(*) FROM slots WHERE key != zeroblob(60)) + (SELECT count(*) FROM chunks JOIN files ON seq = file_seq)`).Scan(&keys))
		return wantCount(keys, len(storetest.Rows(l.t, l.in.DataDir)))
	})
}

func (l *ledger) checkPostgres() {
	value := func(query string) string { return must(postgrestest.Value(l.in.databaseURL, query)) }
	slotsInUse := value(`SELECT string_agg(format('SELECT slot FROM %I WHERE slot IS NOT NULL', table_name), ' UNION ALL ')
		FROM information_schema.columns WHERE table_schema = current_schema() AND column_name = 'slot'`)
	for what, query := range map[string]string{
		"keys without a row":      `SELECT count(*) FROM (SELECT seq FROM slots EXCEPT (` + slotsInUse + `)) AS left_over`,
		"rows without a key":      `SELECT count(*) FROM ((` + slotsInUse + `) EXCEPT ALL SELECT seq FROM slots) AS left_over`,
		"upload bytes miscounted": `SELECT (SELECT sum(upload_bytes) FROM keys) - (SELECT coalesce(sum(length(c.sealed) - 28), 0) FROM chunks c JOIN files ON seq = file_seq)`, // less nonce and tag
	} {
		if got := value(query); got != "0" {
			l.t.Errorf("there are %s %s", got, what)
		}
	}
}

// database opens the file as any other program might.
func (in *installation) database() *sql.DB {
	db := must(sql.Open("sqlite", filepath.Join(in.DataDir, store.FileName)+"?_pragma=busy_timeout(10000)&_txlock=immediate"))
	in.t.Cleanup(func() { must(0, db.Close()) })
	return db
}
