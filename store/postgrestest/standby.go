package postgrestest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// StartStandby makes a server with the same settings that follows this one. Remove it when done.
func (s *Server) StartStandby() (standby *Server, err error) {
	standby = &Server{programs: s.programs, password: s.password, settings: s.settings}
	standby.Address, err = LastingAddress()
	if err != nil {
		return nil, err
	}
	standby.Dir, err = os.MkdirTemp("", "sayso-postgres-")
	if err != nil {
		return nil, err
	}
	err = giveToServer(standby.Dir)
	if err == nil {
		err = standby.Follow(s)
	}
	if err != nil {
		return nil, errors.Join(err, standby.Remove())
	}
	return standby, nil
}

// Follow throws away the data of a server that is not running, and starts it as another's standby.
func (s *Server) Follow(primary *Server) error {
	if err := os.RemoveAll(filepath.Join(s.Dir, "data")); err != nil {
		return err
	}
	out, err := s.command("pg_basebackup", "--no-sync", "--checkpoint=fast", "--write-recovery-conf", "--dbname="+primary.URL("postgres")).CombinedOutput()
	if err != nil {
		return fmt.Errorf("pg_basebackup: %w: %s", err, out)
	}
	return s.Resume()
}

// Promote makes a standby the primary, and returns once it is.
func (s *Server) Promote() error { return Exec(s.URL("postgres"), "SELECT pg_promote()") }
