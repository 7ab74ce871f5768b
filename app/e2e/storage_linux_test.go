package e2e

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"sayso/app/fault"
	"sayso/render/pagetest"
)

const whereTo = `{"title":"Where to?","schema":{"properties":{"answer":{"type":"string","title":"Your answer"},"scan":{"type":"string","format":"binary"}}}}`

// wantUnavailable checks what everyone is told while nothing can be written. The page that it returns holds a person's answer.
func wantUnavailable(t *testing.T, r request) *pagetest.Page {
	s := r.server
	post := pagetest.Parse(t, s.exchange(http.MethodGet, r.Link, "", "").want(t, http.StatusOK).body).Fill("Your answer", "12 Rue Oberkampf").Submit()
	fileType, file := fileForm([]byte("scan"))
	var onPage outcome
	inJSON := make([]outcome, 3)
	var calls sync.WaitGroup
	calls.Go(func() { onPage = s.exchange(http.MethodPost, r.Link, formType, post.Encode()) })
	calls.Go(func() { inJSON[0] = s.exchange(http.MethodPost, r.Link, jsonType, hello) })
	calls.Go(func() { inJSON[1] = s.exchange(http.MethodPost, r.Link+"/files", fileType, file) })
	calls.Go(func() { inJSON[2] = s.exchange(http.MethodPost, "/v1/requests", jsonType, `{"title":"a"}`) })
	if status := r.status(); status.Counts.Pending != 1 {
		t.Errorf("the status is %+v", status)
	}
	calls.Wait()
	for _, o := range inJSON {
		o.want(t, http.StatusServiceUnavailable, string(fault.Unavailable), "cannot use its storage", "has changed nothing")
	}
	return pagetest.Parse(t, onPage.want(t, http.StatusServiceUnavailable, "could not be saved just now", "What you typed is kept").body)
}

// wantRecovery sends the page that was refused, as it stands.
func wantRecovery(t *testing.T, r request, kept *pagetest.Page) {
	r.server.exchange(http.MethodPost, r.Link, formType, kept.Submit().Encode()).want(t, http.StatusSeeOther)
	r.wantAnswer(`{"answer":"12 Rue Oberkampf"}`)
}

func TestFaultDiskFull(t *testing.T) {
	t.Parallel()
	c, disperse := gather(install(t), 2*time.Millisecond)
	for range shortOrLong(1, 20) {
		c.awaitAnswers(20)
		r := c.server.create(whereTo)
		// First there is room for part of a commit, then for none.
		log := must(os.Stat(filepath.Join(c.in.DataDir, "sayso.db-wal")))
		c.server.limit(unix.RLIMIT_FSIZE, uint64(log.Size())*3/4+1000) //nolint:gosec // a size is not negative
		c.awaitRefusals(10)
		c.server.limit(unix.RLIMIT_FSIZE, 0)
		kept := wantUnavailable(t, r)
		c.server.limit(unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
		wantRecovery(t, r, kept)
	}
	c.wantUnharmed(disperse, "disk I/O error")
}

func TestFaultDiskFullOnATmpfs(t *testing.T) {
	if !*long {
		t.Skip("it mounts a file system: run it as root with -long")
	}
	t.Parallel()
	in := install(t)
	must(0, os.Mkdir(in.DataDir, 0o700))
	if err := unix.Mount("tmpfs", in.DataDir, "tmpfs", 0, "size=64m,mode=0700"); err != nil {
		t.Skip("cannot mount a tmpfs: ", err)
	}
	t.Cleanup(func() { must(0, unix.Unmount(in.DataDir, unix.MNT_DETACH)) })
	c, disperse := gather(in, 2*time.Millisecond)
	ballast := filepath.Join(in.DataDir, "ballast")
	for range 3 {
		c.awaitAnswers(100)
		if err := os.WriteFile(ballast, make([]byte, 64<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatal("the disk is not full: ", err)
		}
		c.awaitRefusals(200)
		c.server.exchange(http.MethodGet, c.open.Link, "", "").want(t, http.StatusOK)
		must(0, os.Remove(ballast))
	}
	c.wantUnharmed(disperse, "disk is full")
}

func (c *crowd) awaitRefusals(n int) {
	c.t.Helper()
	before := c.unavailable.Load()
	eventually(c.t, func() error { return wantCount(min(int(c.unavailable.Load()-before), n), n) })
}

// wantUnharmed checks that the same process goes on, kept nothing that it refused, and told the operator the cause.
func (c *crowd) wantUnharmed(disperse func(), cause string) {
	c.t.Helper()
	c.awaitAnswers(20)
	disperse()
	if n := c.balance(); n > 0 || c.cut.Load() > 0 {
		c.t.Errorf("%d answers were refused and yet stored, and %d calls got no reply", n, c.cut.Load())
	}
	c.server.logged(cause)
	c.t.Logf("%d calls got 503", c.unavailable.Load())
}
