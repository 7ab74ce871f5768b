// Package postgrestest runs a PostgreSQL server of its own on loopback, for tests and benchmarks.
package postgrestest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	mathrand "math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrNotInstalled is for a machine without PostgreSQL's server.
var ErrNotInstalled = errors.New("PostgreSQL's initdb is neither on PATH nor in /usr/lib/postgresql")

// Server is a running server in a temporary directory.
type Server struct {
	// Address is where it listens.
	Address string
	// Dir holds its files.
	Dir string

	programs, password string
	settings           []string
	process            *exec.Cmd
}

// Start makes a server, with settings such as "fsync=off". Remove it when done.
func Start(settings ...string) (s *Server, err error) {
	s = &Server{password: rand.Text(), settings: settings}
	s.programs, err = findPrograms()
	if err != nil {
		return nil, err
	}
	s.Address, err = LastingAddress()
	if err != nil {
		return nil, err
	}
	s.Dir, err = os.MkdirTemp("", "sayso-postgres-")
	if err != nil {
		return nil, err
	}
	err = s.initialise()
	if err == nil {
		err = s.Resume()
	}
	if err != nil {
		return nil, errors.Join(err, s.Remove())
	}
	return s, nil
}

func findPrograms() (string, error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // where Debian has it
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	if len(found) == 0 {
		return "", ErrNotInstalled
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1])
	return filepath.Dir(initdb), err
}

// LastingAddress returns a free one on loopback, for a server that stops and comes back.
// Its port is below those that the system hands out, so no other test is given it meanwhile.
func LastingAddress() (address string, err error) {
	const lowest, ports, tries = 12_000, 20_000, 20
	for range tries {
		var listener net.Listener
		address = fmt.Sprint("127.0.0.1:", lowest+mathrand.N(ports)) //nolint:gosec // any port will do
		listener, err = new(net.ListenConfig).Listen(context.Background(), "tcp", address)
		if err == nil {
			return address, listener.Close()
		}
	}
	return "", err
}

func (s *Server) initialise() error {
	passwordFile := filepath.Join(s.Dir, "password")
	if err := errors.Join(os.WriteFile(passwordFile, []byte(s.password), 0o600), giveToServer(s.Dir, passwordFile)); err != nil {
		return err
	}
	out, err := s.command("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--username=sayso", "--auth=password", "--pwfile="+passwordFile).CombinedOutput()
	if err != nil {
		return fmt.Errorf("initdb: %w: %s", err, out)
	}
	return nil
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), filepath.Join(s.programs, program), append([]string{"-D", filepath.Join(s.Dir, "data")}, args...)...)
	cmd.Dir, cmd.SysProcAttr = s.Dir, asServer()
	return cmd
}

// Resume starts a server that was stopped, and returns once it takes connections.
func (s *Server) Resume() error {
	host, port, _ := net.SplitHostPort(s.Address)
	args := []string{"-h", host, "-p", port, "-k", "", "-c", "max_connections=300"}
	for _, setting := range s.settings {
		args = append(args, "-c", setting)
	}
	log, err := os.Create(filepath.Join(s.Dir, "log"))
	if err != nil {
		return err
	}
	defer log.Close()
	process := s.command("postgres", args...)
	process.Stderr = log
	if err := process.Start(); err != nil {
		return err
	}
	s.process = process
	if err := awaitConnection(s.URL("postgres")); err != nil {
		said, _ := os.ReadFile(log.Name()) // without it, the error still shows
		return fmt.Errorf("PostgreSQL did not start: %w\n%s", err, said)
	}
	return nil
}

func awaitConnection(url string) (err error) {
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(20 * time.Millisecond) {
		err = Exec(url, "SELECT")
		if err == nil {
			return nil
		}
	}
	return err
}

// Stop ends the server as its operator would.
func (s *Server) Stop() error { return s.end("fast") }

// Crash ends the server at once, so that it must recover from its WAL.
func (s *Server) Crash() error { return s.end("immediate") }

func (s *Server) end(mode string) error {
	if s.process == nil {
		return nil
	}
	out, err := s.command("pg_ctl", "stop", "--no-wait", "--mode="+mode).CombinedOutput()
	if err != nil {
		return fmt.Errorf("pg_ctl: %w: %s", err, out)
	}
	_ = s.process.Wait() // a crash has no exit code to go by
	s.process = nil
	return nil
}

// Remove ends the server, and deletes its files.
func (s *Server) Remove() error { return errors.Join(s.Crash(), os.RemoveAll(s.Dir)) }

// URL returns that of one of its databases.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://sayso:%s@%s/%s?sslmode=disable", s.password, s.Address, database)
}

// CreateDatabase makes a copy of another, such as the empty template1, and returns its name.
func (s *Server) CreateDatabase(template string) (string, error) {
	name := "sayso_" + strings.ToLower(rand.Text()[:10])
	return name, Exec(s.URL("postgres"), fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s", name, template))
}

// WakeAll tells every process on a database, with its tables in the schema public, that anything may have changed.
func WakeAll(url string) error {
	return Exec(url, fmt.Sprintf("NOTIFY sayso_%d, '0 *'", crc32.ChecksumIEEE([]byte("public"))>>1))
}

// Exec runs statements on a connection of their own.
func Exec(url, statements string) error {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	return errors.Join(conn.Exec(ctx, statements).Close(), conn.Close(ctx))
}

// Value returns, as text, the one value that a query gives.
func Value(url, query string) (string, error) {
	ctx := context.Background()
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	result := conn.ExecParams(ctx, query, nil, nil, nil, nil).Read()
	if err := errors.Join(result.Err, conn.Close(ctx)); err != nil {
		return "", err
	}
	if len(result.Rows) != 1 || len(result.Rows[0]) != 1 {
		return "", fmt.Errorf("%s does not give one value", query)
	}
	return string(result.Rows[0][0]), nil
}
