package e2e

import (
	"bytes"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"sayso/app/disk"
	"sayso/app/keyring"
	"sayso/store"
)

const (
	firstRelease = "../testdata/releases/1"
	plainMarker  = "qq-in-plain-text"
	encrypting   = "encrypting the data of an earlier release"
)

// withFirstRelease gives an installation release 1's data, grown by so many responses and megabytes of uploads.
func (in *installation) withFirstRelease(responses, megabytes int) {
	must(0, os.MkdirAll(in.DataDir, 0o700))
	for _, name := range []string{store.FileName, keyring.FileName} {
		must(0, os.WriteFile(filepath.Join(in.DataDir, name), must(os.ReadFile(filepath.Join(firstRelease, name))), 0o600)) //nolint:gosec // the test's own files
	}
	in.query(fmt.Sprintf(`
		WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n LIMIT %[1]d)
		INSERT INTO responses (id, request_seq, number, submitted_at, decision, verified, comment, changes, data)
		SELECT 'rsp_' || n, (SELECT min(seq) FROM requests WHERE link_hash IS NOT NULL), 1000 + n, 1, 'answered', 'link', '', '', printf('{"a":"%[3]s%%200d"}', n) FROM n;
		WITH RECURSIVE n (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n LIMIT 4 * %[2]d)
		INSERT INTO chunks SELECT (SELECT min(seq) FROM files), 250000 * n, CAST(printf('%[3]s%%249984d', n) AS BLOB) FROM n;
		SELECT 1`, responses, megabytes, plainMarker))
}

// query leaves the database closed, as it is while nothing runs.
func (in *installation) query(script string) (result string) {
	db := must(sql.Open("sqlite", filepath.Join(in.DataDir, store.FileName)))
	defer db.Close()
	must(0, db.QueryRowContext(in.t.Context(), script).Scan(&result))
	return result
}

// wantFirstRelease checks that an upgrade has left no trace, so that release 1 could go on.
func (in *installation) wantFirstRelease(responses int) {
	in.t.Helper()
	got := in.query(`SELECT user_version || ' ' || quick_check || ' ' || (SELECT count(*) FROM responses WHERE data LIKE '%` + plainMarker + `%')
		FROM pragma_user_version, pragma_quick_check`)
	if want := fmt.Sprint("6 ok ", responses); got != want {
		in.t.Fatalf("got %q, want %q", got, want)
	}
}

// holdsMarker reads a block at a time, and may miss a marker that lies across two. There are thousands.
func (in *installation) holdsMarker() bool {
	block := make([]byte, 8<<20)
	for _, path := range must(filepath.Glob(in.DataDir + "/*")) {
		file := must(os.Open(path))
		defer file.Close()
		for n, err := file.Read(block); err == nil; n, err = file.Read(block) {
			if bytes.Contains(block[:n], []byte(plainMarker)) {
				return true
			}
		}
	}
	return false
}

func TestFaultUpgradeKilledAndOnAFullDisk(t *testing.T) {
	t.Parallel()
	in := install(t)
	responses, megabytes := shortOrLong(20_000, 1_000_000), shortOrLong(20, 1000)
	in.withFirstRelease(responses, megabytes)
	database := filepath.Join(in.DataDir, store.FileName)
	before := disk.SizeOf(database)

	// Release 1 would answer everything with 500 from then on. A backup needs no migration.
	serving := flock.New(filepath.Join(in.DataDir, "leader.lock"))
	must(0, serving.Lock())
	if told := in.fails("keys", "list"); !strings.Contains(told, "an earlier release is serving") {
		t.Errorf("beside a server it said %s", told)
	}
	must(0, serving.Close())
	in.run("backup", filepath.Join(t.TempDir(), "before.tar.gz"))
	in.wantFirstRelease(responses)

	// By how far its WAL has come, which is the same on any machine.
	for _, part := range []int64{20, shortOrLong[int64](10, 2)} {
		p := in.start("keys", "list")
		for disk.SizeOf(database+"-wal") < before/part && p.running() {
			<-time.After(time.Millisecond)
		}
		p.stop(syscall.SIGKILL)
		in.wantFirstRelease(responses)
	}

	p := in.start("keys", "list")
	p.limit(unix.RLIMIT_FSIZE, uint64(before/2)) //nolint:gosec // a size is not negative
	if code := p.wait(); code != 1 || !strings.Contains(p.Stderr.String(), "the data is as it was") || !strings.Contains(p.Stderr.String(), "MB of free space") {
		t.Fatalf("on a full disk it ended with %d: %s", code, &p.Stderr)
	}
	if log := disk.SizeOf(database + "-wal"); log > 0 {
		t.Errorf("it left a WAL of %d bytes on the full disk", log)
	}
	in.wantFirstRelease(responses)

	// Whichever is second waits for the first, however long that takes.
	began, first, second := time.Now(), in.start("keys", "list"), in.start("keys", "list")
	memory := mostMemory(first, second)
	if first.wait() != 0 || second.wait() != 0 || !strings.Contains(first.Stderr.String()+second.Stderr.String(), encrypting) {
		t.Fatal("the upgrade failed, or did not show its progress")
	}
	took := time.Since(began)
	if got := in.query(`SELECT count(*) FROM responses WHERE id LIKE 'rsp_%' AND number > 1000`); got != fmt.Sprint(responses) || in.holdsMarker() || memory > 150e6 {
		t.Errorf("%s responses are left, it took %d bytes of memory, and plain text is left: %v", got, memory, in.holdsMarker())
	}
	t.Logf("%s became %s in %s, with %s of memory", disk.Size(before), disk.Size(disk.SizeOf(database)), took.Round(time.Second), disk.Size(memory))
}
