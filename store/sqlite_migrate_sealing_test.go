package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sayso/store/storetest"
)

// plainData has rows that were rewritten and deleted too, as those leave stale copies in pages that are still in use.
const plainData = `
	UPDATE site SET fingerprint = CAST('test' AS BLOB);
	CREATE TEMP TABLE n AS WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 400) SELECT n FROM n;
	INSERT INTO keys (id, name, owner, allow_recipients, webhook_url, created_at) VALUES ('a', 'a', 'qqowner', 'qqallowed', 'qqhook', 1);
	INSERT INTO requests (id, key_seq, mode, preview, revision, policy, needed, verify, sealed, send_email, notify_email, webhook_url,
		asked, created_at, expires_at, retention, delete_at, idempotency_hash, body_hash)
	SELECT 'req' || n, 2, 'approval', 0, 1, 'all', 1, 0, 0, 0, 'off', 'qqhook' || n, 1, 1, 1, 1, 1, CAST('qqonce' || n AS BLOB), CAST('qqbody' AS BLOB) FROM n;
	INSERT INTO contents SELECT n, 'qqtitle' || n, 'qqasker', 'de', '', 'qqmeta', 'qqtext', 'qqreason', 'qqdetails', '', 'qqsections', 'qqprefill', 'qqschema' FROM n;
	INSERT INTO recipients (id, request_seq, link_hash, link_counter, name, email, email_status, locale, time_zone, prefill)
	SELECT 'rcp' || n, n, randomblob(16), 0, 'qqname' || n, 'qqmail' || n, '', '', 'qqzone', 'qqprefill' FROM n;
	INSERT INTO responses (id, request_seq, number, recipient_seq, submitted_at, decision, verified, comment, changes, data)
	SELECT 'rsp' || n, n, 1, n, 1, 'approved', 'link', 'qqcomment', 'qqchanges', 'qqdata' || n FROM n;
	INSERT INTO confirmations SELECT n, '', 1, 0, NULL, NULL, 'approved', 'qqheld', 'qqheld', 'qqheld', 'qqheld', 0, NULL, 0, 0, NULL FROM n;
	INSERT INTO files (id, key_seq, request_seq, response_number, pointer, inline, name, type, sha256, created_at)
	SELECT 'fil' || n, 2, n, 1, 'qqpointer', 0, 'qqfile' || n, 'qqtype', CAST('qqhash' AS BLOB), 1 FROM n;
	INSERT INTO chunks SELECT n, 0, CAST(replace(hex(zeroblob(2000)), '00', 'qqchunk') AS BLOB) FROM n;
	UPDATE files SET size = 14000;
	INSERT INTO reports (request_seq, request_id, sender_seq, key_seq, at, reason, comment) SELECT n, 'req' || n, 0, 2, n, 'spam', 'qqreport' FROM n;
	INSERT INTO feedback (at, key_seq, client, tool, message) SELECT n, 2, '', 'qqtool', 'qqfeedback' FROM n;
	INSERT INTO audit (at, actor, action, target) SELECT n, 'qqadmin', 'sign-out', 'qqtarget' FROM n;
	INSERT INTO sign_ins (hash, spent, actor, created_at, expires_at) VALUES (x'01', 0, 'qqactor', 1, 2);
	UPDATE responses SET data = data || hex(zeroblob(seq % 200)) WHERE seq % 2 = 0;
	DELETE FROM requests WHERE seq % 3 = 1;`

// inspectSQL runs a script on the file as it is, and returns what a query then gives.
func inspectSQL(t *testing.T, dir, script, query string) (result string) {
	t.Helper()
	succeeds(t, InspectFile(t.Context(), dir, func(in *FileInspection) error {
		if err := in.file.script(script); err != nil {
			return err
		}
		found, err := value[any](in.Tx, query)
		result = fmt.Sprint(found)
		return err
	}))
	return result
}

func plainDir(t *testing.T) string {
	skipIfShort(t)
	dir := t.TempDir()
	succeeds(t, createPrivate(filepath.Join(dir, FileName)))
	script := []byte("PRAGMA journal_mode = WAL; BEGIN;")
	succeeds(t, InspectFile(t.Context(), dir, func(in *FileInspection) error {
		all, err := pendingMigrations(in.file, sqliteMigrations)
		for _, m := range all[:firstRelease] {
			script = append(script, m.script()...)
		}
		return err
	}))
	inspectSQL(t, dir, fmt.Sprintf("%s%s PRAGMA user_version = %d; COMMIT", script, plainData, firstRelease), "SELECT 1")
	return dir
}

func TestMigratingLeavesNoPlainTextAndLosesNothing(t *testing.T) {
	dir := plainDir(t)
	var shares []int64
	db, err := Open(t.Context(), Source{Dir: dir}, testSecret, Options{Migration: Migration{Progress: func(done, total int64) { shares = append(shares, 100*done/total) }}})
	succeeds(t, err)
	defer db.Close()
	if len(shares) < 3 || !slices.IsSorted(shares) || shares[len(shares)-1] > 100 {
		t.Errorf("the progress went %v", shares)
	}
	seized := storetest.Seize(t, dir, testSecret.Key)
	for _, marker := range regexp.MustCompile(`qq[a-z]+`).FindAllString(plainData, -1) {
		if bytes.Contains(seized.Bytes, []byte(marker)) {
			t.Errorf("%s is still there", marker)
		}
	}

	succeeds(t, db.Write(t.Context(), func(tx *Tx) error {
		var errs []error
		got := func(v any, err error) string {
			errs = append(errs, err)
			return fmt.Sprintf("%v", v)
		}
		for text, want := range map[string]string{
			got(tx.Key(2)): "qqowner qqhook {qqallowed",
			got(tx.RequestByIdempotency(2, []byte("qqonce3"))): "off qqhook3 1 1 0 0 14000",
			got(tx.Content(3)):                "{qqtitle3 qqasker de  qqmeta qqtext qqreason qqdetails  qqsections qqprefill qqschema ",
			got(tx.Recipient(3)):              "qqname3 qqmail3  qqzone qqprefill",
			got(tx.Seats(3)):                  "rcp3 3 qqname3 qqmail3",
			got(tx.Response(3, 1)):            "approved false link qqcomment qqchanges qqdata3  rcp3 qqname3 qqmail3",
			got(tx.Confirmation(3)):           "approved qqheld false qqheld qqheld qqheld",
			got(tx.File("fil3")):              "qqpointer false qqfile3 qqtype 14000 [113 113 104 97 115 104]",
			got(tx.Report(3)):                 "spam qqreport a",
			got(tx.FeedbackOf(2)):             "qqtool qqfeedback",
			got(tx.SignIn(1)):                 "qqactor",
			got(tx.AuditEntriesAfter(0, 500)): "qqadmin sign-out qqtarget",
			got(value[string](tx, `SELECT count(*) || ' broken' FROM pragma_foreign_key_check`)):                          "0 broken",
			got(value[string](tx, `SELECT 'last ' || seq FROM sqlite_sequence WHERE name = 'requests'`)):                  "last 400",
			got(value[string](tx, `SELECT count(*) || ' left' FROM sqlite_schema WHERE sql LIKE '%plain\_%' ESCAPE '\'`)): "0 left",
		} {
			if !strings.Contains(text, want) {
				t.Errorf("got %.300s\nwant %s in it", text, want)
			}
		}
		entries := 0
		errs = append(errs, tx.EachAuditEntryOf("qqtarget", func(AuditEntry) bool {
			entries++
			return true
		}))
		chunk, err := tx.Chunk(3, 0)
		if !bytes.Equal(chunk, bytes.Repeat([]byte("qqchunk"), 2000)) || entries != 400 {
			t.Errorf("got %d bytes of the file, and %d entries", len(chunk), entries)
		}
		return errors.Join(append(errs, err)...)
	}))
}

func TestAMigrationThatIsStoppedLeavesTheDataAsItWas(t *testing.T) {
	dir := plainDir(t)
	const state = `SELECT user_version || (SELECT group_concat(sql) FROM sqlite_schema) || (SELECT group_concat(data) FROM responses) FROM pragma_user_version`
	before := inspectSQL(t, dir, "SELECT 1", state)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Open(ctx, Source{Dir: dir}, testSecret, Options{Migration: Migration{Progress: func(done, total int64) {
		if done > total/2 {
			cancel()
		}
	}}})
	if !errors.Is(err, context.Canceled) || inspectSQL(t, dir, "SELECT 1", state) != before {
		t.Errorf("halfway: got %v, or other data", err)
	}
	refused := errors.New("refused")
	_, err = Open(t.Context(), Source{Dir: dir}, testSecret, Options{Migration: Migration{Permit: func() error { return refused }}})
	if !errors.Is(err, refused) || inspectSQL(t, dir, "SELECT 1", state) != before {
		t.Errorf("without a permit: got %v, or other data", err)
	}
	// The WAL has fitted, and the file could not grow to take it.
	_, err = Open(t.Context(), Source{Dir: dir}, testSecret, Options{Migration: Migration{Free: func() (int64, error) { return 100_000, nil }}})
	if _, tight := errors.AsType[*RoomError](err); !tight || inspectSQL(t, dir, "SELECT 1", state) != before {
		t.Errorf("without room: got %v, or other data", err)
	}
	_, err = Open(t.Context(), Source{Dir: dir}, Secret{Key: testSecret.Key, Fingerprint: []byte("another")}, Options{})
	if !errors.Is(err, ErrWrongSecret) || inspectSQL(t, dir, "SELECT 1", state) != before {
		t.Errorf("with another secret: got %v, or other data", err)
	}
	if got := keyNames(t, open(t, dir)); got != "a local" {
		t.Errorf("got %q", got)
	}
}

// Approvals gain the most, and without their files the plain data is nearly all that.
func TestTheEstimateOfAMigrationsRoomIsEnough(t *testing.T) {
	dir := plainDir(t)
	inspectSQL(t, dir, "DELETE FROM files; DELETE FROM confirmations; DELETE FROM reports; DELETE FROM feedback; VACUUM", "SELECT 1")
	var before, estimate int64
	succeeds(t, InspectFile(t.Context(), dir, func(in *FileInspection) (err error) {
		before, _ = in.Bytes()
		estimate, err = in.RoomToMigrate()
		return err
	}))
	succeeds(t, open(t, dir).Read(t.Context(), func(tx *Tx) error {
		after, err := tx.Bytes()
		// At its most the WAL has every page, and the file has grown to take them.
		const newTables = 450_000 // each takes a page or more, however little data there is
		if needed := after + after - before; needed > estimate-cacheBytes+newTables {
			t.Errorf("%d bytes became %d, which needs %d; the estimate was %d", before, after, needed, estimate-cacheBytes)
		}
		return err
	}))
}
