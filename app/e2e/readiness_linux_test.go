package e2e

import (
	"net/http"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFaultAFullDiskIsNotReady(t *testing.T) {
	t.Parallel()
	s := serve(t)
	await := func(status int) {
		t.Helper()
		eventually(t, func() error { return wantCount(s.exchange(http.MethodGet, "/readyz", "", "").status, status) })
	}
	await(http.StatusOK)
	s.limit(unix.RLIMIT_FSIZE, 0)
	await(http.StatusServiceUnavailable)
	s.exchange(http.MethodGet, "/healthz", "", "").want(t, http.StatusOK)
	s.logged("not ready.*disk I/O error")
	s.limit(unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
	await(http.StatusOK)
}
