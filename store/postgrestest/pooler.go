package postgrestest

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const poolerSettings = `[databases]
* = host=%s port=%s
[pgbouncer]
listen_addr = %s
listen_port = %s
unix_socket_dir =
auth_type = plain
auth_file = %s
pool_mode = %s
`

// BehindPooler returns the URL of one of the server's databases by way of a PgBouncer, which runs in a pool_mode until the test ends.
func (s *Server) BehindPooler(t testing.TB, url, mode string) string {
	t.Helper()
	program, err := exec.LookPath("/usr/sbin/pgbouncer") // where Debian has it
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("PgBouncer is not installed")
	}
	require(t, err)
	address, err := LastingAddress()
	require(t, err)
	serverHost, serverPort, _ := net.SplitHostPort(s.Address)
	host, port, _ := net.SplitHostPort(address)
	users, settings := filepath.Join(s.Dir, "users-"+port), filepath.Join(s.Dir, "pooler-"+port)
	require(t, errors.Join(
		os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", "sayso", s.password), 0o600),
		os.WriteFile(settings, fmt.Appendf(nil, poolerSettings, serverHost, serverPort, host, port, users, mode), 0o600),
		giveToServer(users, settings),
	))
	pooler := exec.CommandContext(t.Context(), program, settings)
	pooler.SysProcAttr = asServer()
	require(t, pooler.Start())
	t.Cleanup(func() { _ = pooler.Wait() }) // it has been killed

	pooled := strings.Replace(url, s.Address, address, 1)
	require(t, awaitConnection(pooled))
	return pooled
}
